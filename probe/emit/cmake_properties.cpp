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

/// `option` and `value` as two words, under a generator expression's `condition`.
std::string option_if(const char* condition, const char* option, const std::string& value) {
  return fmt::format(R"($<{}:SHELL:{} "{}">)", condition, option,
                     replace_all(replace_all(value, ">", "$<ANGLE-R>"), ",", "$<COMMA>"));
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

}  // namespace

void emit_project_properties(CMakeScript& script, const View& view, const Project& project,
                             bool compiling) {
  Inventory& inventory = view.inventory();
  const Context& context = inventory.context();
  append_to(script, project.binaries, "BUILD_RPATH", missing_rpath(view, compiling));

  // Below some CMakeFiles, CMake forgets nvcc's folder, and would link another cudart.
  const bool forgets = compiling && contains(view.folder(), "/CMakeFiles/");
  if (forgets || links_by_name(project))
    append_to(script, project.linking, "LINK_DIRECTORIES", view.link_dirs());
  if (context.target.windows()) return;

  // Our targets bring this option themselves; a library's path or name does not.
  if (std::any_of(project.libraries.begin(), project.libraries.end(), [&](const Setting& link) {
        const Item* item = inventory.find(*component_linked_by(link.value));
        return item != nullptr && link_needs(inventory, *item).inherited_rpath;
      })) {
    append_to(script, project.linking, "LINK_OPTIONS", {inherited_rpath_option});
  }

  // A program that reaches the driver through a shared library needs a libcuda.so.1 to link.
  if (std::any_of(
          project.components.begin(), project.components.end(), [](const Component* linked) {
            return linked->kind == Component::Kind::Driver || linked->package_name == "nvshmem";
          })) {
    append_to(script, project.programs, "LINK_OPTIONS",
              {option_if("HOST_LINK", "-Xlinker", "-rpath-link=" + view.indirect_stubs_folder())});
  }

  // Options come after every include directory, so a copy that the project brings still wins.
  const std::string fence = project.compiling.empty() ? "" : update_fence(view);
  if (!fence.empty()) {
    append_to(script, project.compiling, "COMPILE_OPTIONS",
              {option_if("$<COMPILE_LANGUAGE:C,CXX,CUDA>", "-isystem", fence)});
  }
}

void emit_clang_headers(CMakeScript& script, const View& view, const Project& project) {
  for (const std::string& folder : view.update_clang_headers()) {
    append_to(script, project.compiling, "COMPILE_OPTIONS",
              {option_if("$<COMPILE_LANGUAGE:CUDA>", "-isystem", folder)});
  }
}

}  // namespace cudaredist
