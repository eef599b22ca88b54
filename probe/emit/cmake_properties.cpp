#include "emit/cmake_properties.h"

#include "base/files.h"
#include "check/project_use.h"
#include "emit/cmake_targets.h"
#include "emit/fence.h"
#include "emit/link_line.h"

namespace cudaredist {
namespace {

void append_to(CMakeScript& script, const Strings& targets, const char* property,
               const Strings& values) {
  if (targets.empty() || values.empty()) return;
  Strings words;
  for (const std::string& target : targets) words.push_back(cmake_word(target));
  script.call("set_property",
              fmt::format("TARGET {} APPEND PROPERTY {}", join(words, " "), property),
              join(values, ";"));
}

/// `text` as a generator expression's value.
std::string literal(const std::string& text) {
  return replace_all(replace_all(text, ">", "$<ANGLE-R>"), ",", "$<COMMA>");
}

/// CMake leaves out of an RPATH what the compiler links from by itself: nvcc's folders, and those
/// on LIBRARY_PATH. The loader knows neither, and would take the system's libraries.
Strings missing_rpath(const View& view, bool compiling) {
  const Context& context = view.inventory().context();
  const Strings products = split(context.variables.get("product_dirs"), ";");
  Strings folders = view.rpath();
  bool needed = compiling || view.has_overlays();
  for (const std::string& implicit : context.implicit_folders("LINK")) {
    const std::string folder = real_path(implicit);
    if (has(products, folder)) add_unique(folders, folder);
    needed = needed || has(folders, folder);
  }
  Strings carried;
  for (const std::string& folder : folders) {
    if (needed && !contains(folder, ",")) carried.push_back(folder);
  }
  return carried;
}

/// The folders in which the linker finds the libraries that the project links by name.
Strings folders_for_names(const View& view, const Project& project) {
  Strings folders;
  for (const Component* component : linked_by_name(project)) {
    if (const Item* item = view.inventory().find(*component))
      add_unique(folders, view.is_linked() ? view.library_folder() : parent_path(item->file));
  }
  return view.inventory().context().without_system_folders(folders);
}

/// Through a target that is linked last, so that every include directory of the project comes
/// first.
void add_last_includes(CMakeScript& script, const View& view, const Project& project, bool clang) {
  if (project.compiled.empty()) return;
  Strings folders;
  for (const std::string& folder : clang ? view.update_clang_headers() : Strings())
    folders.push_back(fmt::format("$<$<COMPILE_LANGUAGE:CUDA>:{}>", literal(folder)));
  Strings in_options;
  for (const Setting& line : project.compile_options) {
    for (const std::string& folder : option_values(line.value, "-isystem")) {
      if (!is_file(join_path(folder, runtime_header_name))) add_unique(in_options, folder);
    }
  }
  const std::string fence = update_fence(view, in_options);
  if (!fence.empty()) folders.push_back(fence);
  if (folders.empty()) return;
  script.line("add_library(CUDARedist::_last_includes INTERFACE IMPORTED GLOBAL)");
  append_to(script, {"CUDARedist::_last_includes"}, "INTERFACE_INCLUDE_DIRECTORIES", folders);
  append_to(script, project.compiled, "LINK_LIBRARIES",
            {"$<BUILD_INTERFACE:CUDARedist::_last_includes>"});
}

}  // namespace

void emit_project_properties(CMakeScript& script, const View& view, const Project& project,
                             const Memory& memory) {
  const bool compiling = memory.language_enabled;
  Inventory& inventory = view.inventory();
  const Context& context = inventory.context();
  append_to(script, project.binaries, "BUILD_RPATH", missing_rpath(view, compiling));

  // A Clang that we set up has its folders among its flags.
  add_last_includes(script, view, project, memory.cached.is_clang && memory.our_compiler.empty());

  Strings link_dirs = folders_for_names(view, project);
  // Below some CMakeFiles, CMake forgets nvcc's folder, and would link another cudart.
  if (compiling && contains(view.folder(), "/CMakeFiles/"))
    add_unique(link_dirs, view.library_folder());
  append_to(script, project.linking, "LINK_DIRECTORIES", link_dirs);
  if (context.target.windows()) return;

  // Our targets bring this option themselves; a library's path or name does not.
  if (std::any_of(project.libraries.begin(), project.libraries.end(),
                  [&](const LinkedLibrary& link) {
                    const Item* item = inventory.find(*link.component);
                    return item != nullptr && link_needs(inventory, *item).inherited_rpath;
                  })) {
    append_to(script, project.linking, "LINK_OPTIONS", {inherited_rpath_option});
  }

  // A program that reaches the driver through a shared library needs a libcuda.so.1 to link.
  if (std::any_of(
          project.components.begin(), project.components.end(), [](const Component* linked) {
            return linked->kind == Component::Kind::Driver || linked->package_name == "nvshmem";
          })) {
    // LINKER: would split the path at a comma.
    append_to(script, project.programs, "LINK_OPTIONS",
              {fmt::format(R"($<HOST_LINK:SHELL:-Xlinker "-rpath-link={}">)",
                           literal(view.indirect_stubs_folder()))});
  }
}

}  // namespace cudaredist
