#include "discover/sources.h"

#include "base/files.h"
#include "discover/layouts.h"
#include "discover/places.h"
#include "discover/product_copies.h"
#include "discover/product_places.h"

namespace cudaredist {
namespace {

struct NamedRoots {
  std::string variable;
  Strings paths;
};

/// The CUDARedist_<c>_ROOT of any of the package's components.
NamedRoots own_roots(const Context& context, const Package& package) {
  for (const auto& [name, value] : context.component_roots) {
    const Component* component = find_component(component_in_root_variable(name));
    if (component != nullptr && component->package_name == package.name)
      return {name, context.path_list(value)};
  }
  return {};
}

Prefixes own_environment(const Inventory& inventory, const Package& package) {
  Prefixes prefixes;
  for (const auto& prefix : inventory.toolkit().prefixes) {
    if (has(inventory.toolkit().tools_only, prefix)) continue;
    prefixes.push_back(prefix);
    if (prefix->layout == Layout::Wheels) {
      add_wheel_prefixes(inventory.context(), prefix->records_dir, package, inventory.cuda_major(),
                         prefixes);
    }
  }
  return prefixes;
}

Strings other_places(const Inventory& inventory) {
  const Context& context = inventory.context();
  Strings paths;
  if (inventory.toolkit().main->layout == Layout::Conda)
    paths.push_back(inventory.toolkit().main->root);
  append(paths, context.path_list(context.variables.get("CMAKE_PREFIX_PATH")));
  for (const char* name : {"CMAKE_PREFIX_PATH", "VIRTUAL_ENV", "CONDA_PREFIX"}) {
    append(paths, context.path_list(context.environment.get(name)));
  }
  if (!context.searches("CMAKE_FIND_USE_CMAKE_SYSTEM_PATH")) return paths;
  const std::string top = context.system_roots()[0];
  append(paths, {top + "/usr/local", top + "/usr"});
  const std::string installed =
      clean_path(context.environment.get("ProgramFiles")) + "/NVIDIA/CUDNN";
  Strings versions = list_folder(installed);
  std::sort(versions.begin(), versions.end(),
            [](const std::string& left, const std::string& right) {
              return Version::leading(right.substr(1)) < Version::leading(left.substr(1));
            });
  for (const std::string& version : versions) paths.push_back(join_path(installed, version));
  return paths;
}

Source find_product(Inventory& inventory, const Package& package, bool wanted) {
  Context& context = inventory.context();
  Prefixes prefixes;
  const auto add_places = [&](const Strings& paths) {
    for (const std::string& path : paths)
      append(prefixes, prefixes_at(context, path, package, inventory.cuda_major()));
  };
  for (const std::string& variable : package.root_variables()) {
    // The override points these at its own links, which must not feed back.
    const Strings paths = context.path_list(context.input(variable));
    if (paths.empty() || !is_inside(paths[0], context.variables.get("state_dir")))
      add_places(paths);
  }
  append(prefixes, own_environment(inventory, package));
  Source source = choose_copy(inventory, prefixes, package, wanted);
  if (!source.prefixes.empty() || !wanted) return source;

  prefixes.clear();
  for (const std::string& path : other_places(inventory)) {
    if (may_hold_copy(context, path, package)) add_places({path});
  }
  // Another toolkit's folders would bring its libraries into the RPATH. The system's never get
  // there.
  const auto is_other_toolkit = [&](const std::shared_ptr<Prefix>& prefix) {
    return std::any_of(prefix->include_dirs.begin(), prefix->include_dirs.end(),
                       [&](const std::string& folder) {
                         return !context.is_system_folder(folder) &&
                                is_file(join_path(folder, runtime_header_name));
                       });
  };
  prefixes.erase(std::remove_if(prefixes.begin(), prefixes.end(), is_other_toolkit),
                 prefixes.end());
  Source elsewhere = choose_copy(inventory, prefixes, package, wanted);
  return elsewhere.prefixes.empty() && !source.refusal.empty() ? source : elsewhere;
}

Source find_rooted(Inventory& inventory, const Package& package, const NamedRoots& roots) {
  Context& context = inventory.context();
  Source source;
  for (const std::string& path : roots.paths) {
    if (!package.is_product()) append(source.prefixes, read_root(context, path).prefixes);
    append(source.prefixes, prefixes_at(context, path, package, inventory.cuda_major()));
    if (package.role == Package::Role::Profiler && !source.prefixes.empty()) {
      add_folder(source.prefixes.back()->tool_dirs, path);
    }
  }
  if (package.is_product()) source = choose_copy(inventory, source.prefixes, package, true);
  source.rooted = true;
  if (source.refusal.empty()) {
    source.refusal = fmt::format("is not in {} ({})", join(roots.paths, ", "), roots.variable);
  }
  return source;
}

}  // namespace

Source find_source(Inventory& inventory, const Package& package, bool wanted) {
  const Context& context = inventory.context();
  NamedRoots roots = own_roots(context, package);
  if (roots.paths.empty() && package.name == "nvvm")
    roots = own_roots(context, package_named("nvcc"));
  if (!roots.paths.empty()) return find_rooted(inventory, package, roots);
  if (package.is_product()) return find_product(inventory, package, wanted);

  Source source{inventory.toolkit().prefixes, {}};
  if (package.name == "nvcc" || package.name == "nvvm") {
    // Tools show no version, so those that came with nvcc beat any that merely come first.
    const Prefix* home = prefix_with_nvcc(source.prefixes);
    std::stable_partition(source.prefixes.begin(), source.prefixes.end(),
                          [home](const auto& prefix) { return prefix.get() == home; });
  }
  if (package.role == Package::Role::Profiler && wanted) {
    source.prefixes.push_back(new_prefix(context, "PATH", Layout::Archives));
    source.prefixes.back()->tool_dirs = context.environment.folders("PATH");
  }
  return source;
}

}  // namespace cudaredist
