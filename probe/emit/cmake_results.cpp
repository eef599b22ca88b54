#include "emit/cmake_results.h"

#include "base/files.h"
#include "check/architectures.h"
#include "emit/cmake_targets.h"

namespace cudaredist {
namespace {

void emit_version(CMakeScript& script, const std::string& name, const Version& version) {
  script.set(name, version.text());
  size_t index = 0;
  for (const char* part : {"_MAJOR", "_MINOR", "_PATCH"})
    script.set(name + part, std::to_string(version.part(index++)));
}

/// Finders name the usual places outright, and would take another toolkit's cuDNN and headers from
/// them.
void emit_ignored_toolkits(CMakeScript& script, const Inventory& inventory) {
  const Context& context = inventory.context();
  const std::string own = inventory.toolkit().main->runtime_header();
  Strings ignored;
  for (const char* usual : {"/usr/local/cuda", "/opt/cuda"}) {
    const std::string root = context.system_root + usual;
    const std::string header = fmt::format("{}/include/{}", root, runtime_header_name);
    if (!is_file(header) || same_file(header, own)) continue;
    for (const char* folder : {"", "/bin", "/include", "/lib", "/lib64"})
      ignored.push_back(root + folder);
    for (const char* folder : {"/usr/local/lib", "/usr/local/lib64"}) {
      if (is_inside(real_path(context.system_root + folder), real_path(root)))
        ignored.push_back(context.system_root + folder);
    }
  }
  const std::string& present = context.variables.get("CMAKE_SYSTEM_IGNORE_PATH");
  if (present != context.variables.get("_cudaredist_kept_ignored") || present == join(ignored, ";"))
    return;
  for (const char* name : {"CMAKE_SYSTEM_IGNORE_PATH", "_cudaredist_kept_ignored"})
    script.set_cached(name, join(ignored, ";"));
}

}  // namespace

void emit_results(CMakeScript& script, const View& view, const Components& wanted) {
  Inventory& inventory = view.inventory();
  emit_version(script, "CUDARedist_VERSION", inventory.version());
  script.set("CUDARedist_LAYOUT", layout_name(inventory.toolkit().layout()));
  script.set("CUDARedist_ROOT_DIR", inventory.toolkit().main->root);
  script.set("CUDARedist_ROOT_DIRS", inventory.toolkit().roots());
  script.set("CUDARedist_INCLUDE_DIRS", view.include_dirs(wanted));
  script.set("CUDARedist_LIBRARY_DIRS", view.library_dirs(wanted));
  script.set("CUDARedist_RUNTIME_LIBRARY_DIRS", view.runtime_library_dirs(wanted));
  script.set("CUDARedist_VIEW_DIR", view.folder());
  script.set("CUDARedist_SUPPORTED_ARCHITECTURES", supported_architectures(inventory));
  for (const Item* item : inventory.items()) {
    const Component& component = *item->component;
    if (component.is(Component::Internal)) continue;
    const std::string name = fmt::format("CUDARedist_{}", component.name);
    script.line(fmt::format("set({}_FOUND TRUE)", name));
    script.set(name + "_VERSION", inventory.version_of(*item).text());
    if (component.kind == Component::Kind::Tool) {
      script.set("CUDARedist_" + component.executable_variable(), view.file_of(*item));
    } else if (component.kind != Component::Kind::Headers) {
      script.set(name + "_LIBRARY", view.file_of(*item));
    }
  }
}

void emit_toolkit_results(CMakeScript& script, const View& view) {
  Inventory& inventory = view.inventory();
  emit_version(script, "CUDAToolkit_VERSION", inventory.version());
  for (const char* name :
       {"CUDAToolkit_ROOT_DIR", "CUDAToolkit_TARGET_DIR", "CUDAToolkit_LIBRARY_ROOT"})
    script.set(name, view.folder());
  script.set("CUDAToolkit_INCLUDE_DIRS", view.include_dirs());
  script.set("CUDAToolkit_LIBRARY_DIR", view.library_folder());
  Strings search_dirs{view.library_folder()};
  for (const std::string& folder : view.library_dirs()) add_unique(search_dirs, folder);
  script.set("CUDAToolkit_LIBRARY_SEARCH_DIRS", search_dirs);

  // These are cached, and projects read them in any directory. They are rewritten only when they
  // change.
  CMakeScript cached;
  const auto cache = [&cached](const std::string& name, const std::string& value) {
    cached.set_cached(name, value.empty() ? name + "-NOTFOUND" : value);
  };
  cache("CUDAToolkit_BIN_DIR", join_path(view.folder(), "bin"));
  cache("CUDAToolkit_NVCC_EXECUTABLE", view.compiler());
  const Item* bin2c = inventory.find("bin2c");
  cache("CUDA_bin2c_EXECUTABLE", bin2c != nullptr ? bin2c->file : "");
  const Item* cupti = inventory.find("cupti");
  cache("CUDAToolkit_CUPTI_INCLUDE_DIR", cupti != nullptr ? cupti->include_dir : "");
  for (const Component& component : all_components()) {
    if (!component.is_library() || !is_stock_target(component)) continue;
    const Item* item = inventory.find(component);
    const std::string file = item != nullptr ? view.file_to_link(*item) : "";
    cache(fmt::format("CUDA_{}_LIBRARY", component.name), file);
    if (component.name == "cudart") cache("CUDA_CUDART", file);
  }
  const std::string identity = fingerprint(cached.text());
  if (inventory.context().variables.get("_cudaredist_kept_libraries") == identity) return;
  script.line(cached.text());
  script.set_cached("_cudaredist_kept_libraries", identity);
}

void emit_legacy_inputs(CMakeScript& script, const View& view) {
  Inventory& inventory = view.inventory();
  script.call("set", "CUDA_TOOLKIT_ROOT_DIR", view.folder(),
              " CACHE PATH \"Toolkit location.\" FORCE");
  script.set_cached("_cudaredist_kept_legacy_root", view.folder());
  script.set("CUDA_TOOLKIT_ROOT_DIR", view.folder());
  script.set("CUDA_TOOLKIT_ROOT", view.folder());
  script.set("CUDA_NVCC_EXECUTABLE", view.compiler());
  script.set("CUDA_TOOLKIT_INCLUDE", view.is_linked() ? join_path(view.folder(), "include")
                                                      : inventory.toolkit().main->runtime_dir);
  for (const Component& component : all_components()) {
    if (!component.is_library() || component.package().is_product()) continue;
    // An empty value, unlike NOTFOUND, stops it from searching the system for what the toolkit
    // lacks.
    const Item* item = inventory.find(component);
    std::string name(component.name);
    if (name == "cudart") name = "CUDART";
    if (name == "cuda_driver") name = "CUDA";
    script.set(fmt::format("CUDA_{}_LIBRARY", name),
               item != nullptr ? view.file_to_link(*item) : "");
  }
}

void emit_finder_hints(CMakeScript& script, const View& view) {
  const Context& context = view.inventory().context();
  emit_ignored_toolkits(script, view.inventory());
  view.update_finder_prefix();
  const std::string folder = view.update_products();
  for (const char* name : {"cudnn", "nccl"}) {
    const bool found = view.inventory().find(name) != nullptr;
    for (const char* suffix : {"_ROOT", "_ROOT_DIR"}) {
      const std::string variable = upper_case(name) + suffix;
      const std::string& value = context.variables.get(variable);
      if (found && value.empty())
        script.call("set", variable, folder, " CACHE PATH \"Set by CUDARedist\" FORCE");
      if (!found && value == folder) script.unset(variable + " CACHE");
    }
  }
}

Strings version_files(Inventory& inventory) {
  const Prefix& main = *inventory.toolkit().main;
  Strings files{main.runtime_header()};
  // Package managers keep a file's old time, but replacing it changes its folder's.
  if (!inventory.context().is_system_folder(main.runtime_dir)) files.push_back(main.runtime_dir);
  if (!inventory.nvcc_path().empty()) files.push_back(inventory.nvcc_path());
  for (const Item* item : inventory.items()) {
    const std::string_view macros = item->component->package().version_macros;
    if (macros.empty() || item->include_dir.empty()) continue;
    const std::string header = join_path(item->include_dir, macros.substr(0, macros.find(' ')));
    if (!has(files, header) && is_file(header)) files.push_back(header);
  }
  return files;
}

}  // namespace cudaredist
