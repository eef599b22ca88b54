#include "check/project_use.h"

#include "base/files.h"
#include "check/environment.h"
#include "discover/places.h"
#include "discover/product_copies.h"
#include "select/advice.h"
#include "select/shadow.h"

namespace cudaredist {
namespace {

/// Any release's driver links alike, and other software has libraries of the common names.
bool must_match(const Component& component) {
  return component.kind != Component::Kind::Driver && !component.is(Component::CommonName);
}

bool is_of_toolkit(const LinkedLibrary& link) {
  return must_match(*link.component) && !link.component->package().is_product();
}

/// FindCUDAToolkit also gives it to shared libraries, which take nothing from it.
bool needs_culibos(const Project& project) {
  return std::any_of(project.components.begin(), project.components.end(),
                     [](const Component* linked) { return contains(linked->needs, "culibos"); });
}

/// As a project stages it beside its programs. A build's hash lies in the first bytes.
bool is_copy_of(const Item* item, const std::string& file) {
  constexpr size_t compared = 65536;
  return item != nullptr && file_status(item->file).size == file_status(file).size &&
         read_file(item->file, compared) == read_file(file, compared);
}

/// The first file that the linker finds for the name or -l option `item`; empty if none.
std::string file_named(const Context& context, const std::string& item, const Strings& folders) {
  const std::string name = without_link_option(item);
  const Strings files = library_stem(name).empty()
                            ? Strings{"lib" + name + ".so", "lib" + name + ".a", name + ".lib"}
                            : Strings{name};
  for (const std::string& folder : folders) {
    for (const std::string& file : files) {
      std::string path = join_path(context.absolute(folder), file);
      if (is_file(path)) return path;
    }
  }
  return {};
}

/// Where the linker looks after the project's own folders.
Strings linkers_own_folders(const Context& context) {
  Strings folders = context.implicit_folders("LINK");
  for (const char* folder : {"/usr/local/lib64", "/usr/local/lib"})
    folders.push_back(context.system_roots()[0] + folder);
  return folders;
}

/// For the targets of CMake's own FindCUDAToolkit, which the project cannot edit.
std::string stock_fix(const Context& context, const std::string& view_folder) {
  // Under the override, this is a project that has replaced its module path.
  const std::string option =
      is_on(context.variables.get("overriding"))
          ? "-DCUDAToolkit_ROOT=" + view_folder
          : fmt::format("-DCMAKE_PROJECT_TOP_LEVEL_INCLUDES={}/CUDARedistOverride.cmake",
                        context.variables.get("module_dir"));
  return "give FindCUDAToolkit this toolkit too: cmake --fresh " + shell_word(option);
}

std::string fix_for(Inventory& inventory, const LinkedLibrary& link) {
  const Component& component = *link.component;
  if (inventory.find(component) == nullptr)
    return install_advice(inventory, inventory.missing({&component})) + ", then cmake --fresh";
  return fmt::format("have {} link {}", link.target, inventory.find(component)->file);
}

/// People copy a product into the toolkit that it is for. /usr holds whatever was installed.
int cuda_major_around(Context& context, const std::string& file) {
  const std::string folder = parent_path(real_path(file));
  if (context.is_system_folder(folder)) return 0;
  for (const auto& prefix : read_root(context, folder).prefixes) {
    if (prefix->owns_library(file)) return prefix->cuda.major_part();
  }
  return 0;
}

/// Why `file` cannot be linked with this toolkit; empty if it can.
std::string objection_to(Inventory& inventory, const Component& component,
                         const std::string& file) {
  const Package& package = component.package();
  if (package.is_product()) {
    int major = cuda_major_of_copy(inventory, package, file);
    if (major == 0) major = cuda_major_around(inventory.context(), file);
    return major == 0 || major == inventory.cuda_major() ? ""
                                                         : fmt::format("is for CUDA {}", major);
  }
  return owns_library(inventory.source_of(package).prefixes, file) ||
                 is_copy_of(inventory.find(component), file)
             ? ""
             : "is another toolkit's";
}

Findings check_libraries(Inventory& inventory, const Project& project, const Strings& link_dirs,
                         const std::string& view_folder) {
  const Context& context = inventory.context();
  for (const LinkedLibrary& link : project.libraries) {
    const Component& component = *link.component;
    if (!must_match(component) || (component.name == "culibos" && !needs_culibos(project)))
      continue;
    std::string file =
        is_absolute(link.value) ? link.value : file_named(context, link.value, link_dirs);
    // The toolkit's folders come next.
    if (file.empty() && (component.package().is_product() || inventory.find(component) == nullptr))
      file = file_named(context, link.value, linkers_own_folders(context));
    const std::string objection = is_file(file) ? objection_to(inventory, component, file) : "";
    if (objection.empty()) continue;
    return {
        {"other-toolkit-linked", Severity::Error,
         fmt::format("{} links {}, which {}. This build uses CUDA {} in {}.", link.target, file,
                     objection, inventory.version().text(), inventory.toolkit().main->root),
         is_stock_name(link.target) ? stock_fix(context, view_folder) : fix_for(inventory, link)}};
  }
  return {};
}

Findings check_runtime_folders(Inventory& inventory, const Strings& link_dirs) {
  for (const char* name : {"libcudart_static.a", "libcudart.so"}) {
    const std::string file = file_named(inventory.context(), name, link_dirs);
    if (file.empty() || owns_library(inventory.toolkit().prefixes, file)) continue;
    const std::string folder = parent_path(file);
    return {{"other-toolkit-on-link-path", Severity::Error,
             fmt::format(
                 "The linker is given {}, so .cu files would be linked with another toolkit's {}.",
                 folder, name),
             fmt::format("remove {} from LDFLAGS, the linker flags and the link directories, then "
                         "cmake --fresh",
                         folder)}};
  }
  return {};
}

/// An -rpath of the project's own that comes first, or a folder that CMake cannot put in an RPATH.
Findings check_rpath_flags(Inventory& inventory, const std::string& flags,
                           const Components& components) {
  const std::string words =
      replace_all(replace_all(replace_all(flags, "-Xlinker", ""), "-Wl,", ""), ",", " ");
  const Strings folders =
      split(join(option_values(replace_all(words, "-rpath-link", "-"), "-rpath"), ":"), ":");
  for (const Component* component : components) {
    const Item* item =
        component->kind == Component::Kind::Shared ? inventory.find(*component) : nullptr;
    if (item == nullptr || item->binary.soname.empty()) continue;
    if (contains(item->file, ",") &&
        !is_on(inventory.context().variables.get("CMAKE_SKIP_RPATH"))) {
      return {{"rpath-unusable", Severity::Error,
               fmt::format("{} has a comma in its path, which CMake cannot carry in an RPATH.",
                           item->file),
               "move or rename that folder"}};
    }
    for (const std::string& folder : folders) {
      const std::string file = join_path(folder, item->binary.soname);
      if (is_copy_of(item, file)) break;
      if (!is_file(file)) continue;
      return {{"rpath-unusable", Severity::Error,
               fmt::format("The linker flags put {} first in the RPATH, so programs would load its "
                           "{} and not the toolkit's.",
                           folder, item->binary.soname),
               fmt::format(
                   "remove {} from BUILD_RPATH, LDFLAGS and the linker flags, then cmake --fresh",
                   folder)}};
    }
  }
  return {};
}

}  // namespace

bool links_toolkit_files(const Project& project) {
  return std::any_of(project.libraries.begin(), project.libraries.end(), is_of_toolkit);
}

Components linked_by_name(const Project& project) {
  Components components;
  for (const LinkedLibrary& link : project.libraries) {
    if (!is_absolute(link.value) && is_of_toolkit(link)) add_unique(components, link.component);
  }
  return components;
}

Findings check_project(Inventory& inventory, const Project& project, bool compiling,
                       const std::string& view_folder) {
  const Context& context = inventory.context();
  const std::string flags = join(project.link_options, " ");
  Strings link_dirs = option_values(flags, "-L");
  append(link_dirs, project.link_dirs);
  link_dirs = context.without_system_folders(link_dirs);

  // A library from elsewhere usually comes with its headers, and says more about the cause.
  Findings findings = check_libraries(inventory, project, link_dirs, view_folder);
  if (const auto shadow = findings.empty() ? find_shadow(inventory, project) : std::nullopt) {
    findings.push_back(
        {"other-toolkit-on-include-path", Severity::Error,
         fmt::format("The {} headers in {} would come before those of CUDA {}.", shadow->version,
                     shadow->folder, inventory.version().text()),
         is_stock_name(shadow->target) ? stock_fix(context, view_folder) : shadow->fix});
  }
  const Components linked = with_needs(project.components, inventory.cuda_major(), true);
  append(findings, check_loader_path(inventory, linked));
  append(findings, check_rpath_flags(inventory, flags, linked));
  if (compiling) append(findings, check_runtime_folders(inventory, link_dirs));
  return findings;
}

}  // namespace cudaredist
