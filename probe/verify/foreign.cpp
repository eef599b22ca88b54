#include "verify/foreign.h"

#include "base/files.h"
#include "base/sections.h"
#include "catalog/headers.h"
#include "check/driver.h"
#include "discover/places.h"
#include "discover/product_copies.h"
#include "select/advice.h"

namespace cudaredist {
namespace {

/// A project can bring copies of headers and libraries, but no compiler or package records.
bool is_installed(const Build& build, Prefix& prefix) {
  if (!prefix.nvcc.empty() || prefix.manager() != Manager::None ||
      record_in_name(prefix.root).first != nullptr)
    return true;
  if (ends_with(prefix.root, "/usr") || ends_with(prefix.root, "/usr/local")) return true;
  if (is_inside(prefix.root, build.record.source_dir) ||
      is_inside(prefix.root, build.record.binary_dir))
    return false;
  return prefix.holds_cudart();
}

/// The release of the toolkit that has `folder`, if that is installed and is not ours.
Version other_release_in(Build& build, const Component& component, const std::string& folder) {
  Inventory& inventory = build.inventory();
  const auto is_allowed = [&](const auto& prefix) {
    return has(prefix->include_dirs, folder) || has(prefix->library_dirs, folder);
  };
  if (any(inventory.source_of(component.package()).prefixes, is_allowed)) return {};
  const auto prefix = prefix_owning(inventory.context(), folder);
  const bool system = ends_with(folder, "/usr/include") || ends_with(folder, "/usr/local/include");
  if (!system && (!prefix || !is_installed(build, *prefix))) return {};
  const Version release =
      prefix ? release_of(inventory.context(), *prefix) : runtime_version_in(folder);
  return release.agrees_with(build.record.cuda) ? Version() : release;
}

/// The flag or variable that names `file`, or `folder`, which it was found in.
struct Route {
  std::string flag;
  std::string variable;
};

Route route_to(const Context& context, const std::string& file, const std::string& folder,
               const Strings& words) {
  for (const std::string option :
       {"-I", "-isystem", "-L", "/I", "-imsvc", "-external:I", "-LIBPATH:"}) {
    for (const std::string& value : option_values(words, option)) {
      if (same_file(value, folder)) return {fmt::format("{} {}", option, value), {}};
    }
  }
  if (has(words, file)) return {file, {}};
  for (const char* variable : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH",
                               "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"}) {
    if (contains(context.environment.get(variable), folder)) return {{}, variable};
  }
  return {};
}

/// Has the project's finders search again, if CMake's cache names `file` or `folder`.
Fix uncache_advice(const Build& build, const std::string& file, const std::string& folder) {
  Strings command{"cmake"};
  for (const std::string& line :
       split(read_file(build.record.binary_dir + "/CMakeCache.txt"), "\n")) {
    const std::string value(text_after(line, "="));
    if (is_absolute(value) && (same_file(value, file) || same_file(value, folder)))
      command.push_back("-U" + line.substr(0, line.find(':')));
  }
  if (command.size() == 1) return {};
  command.push_back(build.record.binary_dir);
  return "; if a finder has only cached it: " + Fix::command(command);
}

Finding foreign_file(Build& build, const Component& component, const std::string& file,
                     const std::string& folder, const Version& release, const Strings& words) {
  Inventory& inventory = build.inventory();
  const bool header = cuda_header(file).component != nullptr;
  const Route route = route_to(inventory.context(), file, folder, words);
  const std::string& cause = route.flag.empty() ? route.variable : route.flag;
  Finding finding{header ? "other-toolkit-on-include-path" : "other-toolkit-linked",
                  Severity::Error,
                  fmt::format("{} is {} CUDA {}, but this build uses CUDA {} in {}.", file,
                              component.package().is_product() ? "for" : "from", release.text(),
                              inventory.version().text(), inventory.toolkit().main->root),
                  {}};
  if (!cause.empty() && cause != file)
    finding.message += fmt::format(" It was found through {}.", cause);

  if (const Components missing = inventory.missing({&component}); !missing.empty()) {
    finding.fix = install_advice(inventory, missing);
  } else if (!route.variable.empty()) {
    finding.fix = removal_advice(inventory.context(), folder, route.variable);
  } else if (!route.flag.empty()) {
    finding.fix = fmt::format("remove {} from the target or the flags", route.flag) +
                  uncache_advice(build, file, folder);
  } else {
    finding.fix =
        "link the target to CUDA::toolkit or CUDARedist::toolkit, and name no other toolkit's file "
        "in it";
  }
  return finding;
}

}  // namespace

const Component* linked_component(std::string_view name) {
  const std::string file =
      replace_all(file_name(name.substr(starts_with(name, ":") ? 1 : 0)), ".stub", ".so");
  const std::string_view stem = library_stem(file);
  const Components* named = components_with_library(stem.empty() ? file : stem);
  if (named == nullptr) return nullptr;
  const Component* component = ends_with(file, ".a") ? named->back() : named->front();
  return component->is(Component::CommonName) && component->kind != Component::Kind::Driver
             ? nullptr
             : component;
}

Version foreign_release(Build& build, const Component& component, const std::string& file) {
  if (component.is(Component::AnyRelease)) return {};
  Inventory& inventory = build.inventory();
  const std::string folder = parent_path(real_path(file));
  if (!component.package().is_product()) {
    return owns_library(inventory.source_of(component.package()).prefixes, file)
               ? Version()
               : other_release_in(build, component, folder);
  }
  if (const Item* own = inventory.find(component); own != nullptr && same_file(own->file, file))
    return {};
  int major = cuda_major_of_copy(inventory, component.package(), file);
  // People copy a product into the toolkit that it is for. /usr holds whatever was installed.
  const auto around = major == 0 && !inventory.context().system.holds(folder)
                          ? prefix_owning(inventory.context(), folder)
                          : nullptr;
  if (around) major = around->cuda.major_part();
  return major == 0 || major == inventory.cuda_major() ? Version() : Version{{major}};
}

Findings judge_header(Build& build, const std::string& file, const Strings& words) {
  const CudaHeader found = cuda_header(file);
  const Component* component = found.component;
  if (component == nullptr || component->is(Component::AnyRelease) ||
      component->package().is_product())
    return {};
  // /usr/local/include may be a folder of links, and CUDA 13 has CCCL one folder further down.
  std::string folder = cuda_header(real_path(file)).folder;
  if (file_name(folder) == known().cccl->name) folder = parent_path(folder);
  const Version release = folder.empty() ? Version() : other_release_in(build, *component, folder);
  if (!release.known()) return {};
  return {foreign_file(build, *component, file, found.folder, release, words)};
}

Findings judge_headers(Build& build, const Strings& files, const Strings& words) {
  Findings first;
  for (const std::string& file : files) {
    Findings findings = judge_header(build, file, words);
    if (findings.empty()) continue;
    if (build.inventory().find(*cuda_header(file).component) == nullptr) return findings;
    if (first.empty()) first = findings;
  }
  return first;
}

Findings judge_library(Build& build, const std::string& file, const Strings& words) {
  const Component* component = linked_component(file);
  if (component == nullptr) return {};
  const Version release = foreign_release(build, *component, file);
  if (!release.known()) return {};
  return {foreign_file(build, *component, file, parent_path(file), release, words)};
}

Findings judge_rpath(Build& build, const std::string& binary) {
  const Binary made = read_binary(binary);
  for (const std::string& name : made.needed) {
    const Component* component = linked_component(name);
    if (component == nullptr) continue;
    for (const std::string& folder : made.search_folders(parent_path(real_path(binary)))) {
      const std::string file = join_path(folder, name);
      if (!is_file(file)) continue;
      const Version release = foreign_release(build, *component, file);
      if (!release.known() && !is_stub(file)) break;
      return {{"rpath-unusable", Severity::Error,
               fmt::format("{} would load {}, which is {}. This build uses CUDA {}.", binary, file,
                           release.known() ? "from CUDA " + release.text() : "a stub",
                           build.inventory().version().text()),
               fmt::format("remove {} from the link directories, the linker flags, BUILD_RPATH and "
                           "INSTALL_RPATH",
                           folder)}};
    }
  }
  return {};
}

Findings judge_device_code(Build& build, const std::string& object) {
  for (const Version& release : read_device_code(object).releases) {
    if (release.agrees_with(build.record.cuda)) continue;
    const std::string nvcc = build.view().compiler();
    return {{"other-toolkit-compiled", Severity::Error,
             fmt::format("{} was compiled by CUDA {}, but this build uses CUDA {} in {}.", object,
                         release.text(), build.inventory().version().text(),
                         build.inventory().toolkit().main->root),
             nvcc.empty()
                 ? install_advice(build.inventory(), build.inventory().missing({known().nvcc}))
                 : fmt::format("compile it with {}, or give Clang --cuda-path={}", nvcc,
                               build.view().folder)}};
  }
  return {};
}

}  // namespace cudaredist
