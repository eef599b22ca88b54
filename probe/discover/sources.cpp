#include "discover/sources.h"

#include "base/files.h"
#include "discover/layouts.h"
#include "discover/places.h"
#include "discover/product_copies.h"
#include "discover/product_places.h"
#include "discover/python.h"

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
      return {name, context.paths.list(value)};
  }
  return {};
}

Prefixes own_environment(const Inventory& inventory, const Package& package) {
  Prefixes prefixes;
  for (const auto& prefix : inventory.toolkit().prefixes) {
    if (has(inventory.toolkit().tools_only, prefix)) continue;
    prefixes.push_back(prefix);
    if (prefix->manager() == Manager::Pip) {
      add_wheel_prefixes(inventory.context(), prefix->records_dir, package, inventory.cuda_major(),
                         prefixes);
    }
  }
  return prefixes;
}

Strings other_places(const Inventory& inventory) {
  const Context& context = inventory.context();
  Strings paths;
  if (inventory.toolkit().main->manager() == Manager::Conda)
    paths.push_back(inventory.toolkit().main->root);
  append(paths, context.paths.list(context.inputs.prefix_path));
  // Conan and environment modules name the include and lib folders, not the prefix.
  Strings folders = context.inputs.include_and_library_path;
  for (const char* name : {"CPATH", "LIBRARY_PATH"})
    append(folders, context.environment.folders(name));
  for (const std::string& folder : folders) add_unique(paths, parent_path(clean_path(folder)));
  for (const char* name : {"CMAKE_PREFIX_PATH", "VIRTUAL_ENV", "CONDA_PREFIX"}) {
    append(paths, context.paths.list(context.environment.get(name)));
  }
  if (context.inputs.skips_standard_places) return paths;
  const std::string top = context.system.roots()[0];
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
    std::string value = context.environment.get(variable);
    for (const auto& [name, given] : context.inputs.component_roots) {
      if (name == variable && !given.empty()) value = given;
    }
    // Other finders are pointed at our own links through these, which must not feed back.
    for (const std::string& path : context.paths.list(value)) {
      if (!is_file(join_path(parent_path(path), staging_record_name))) add_places({path});
    }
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
    return any(prefix->include_dirs, [&](const std::string& folder) {
      return !context.system.holds(folder) && is_file(join_path(folder, runtime_header_name));
    });
  };
  remove_where(prefixes, is_other_toolkit);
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
  if (roots.paths.empty() && &package == &known().nvvm->package())
    roots = own_roots(context, known().nvcc->package());
  if (!roots.paths.empty()) return find_rooted(inventory, package, roots);
  if (package.is_product()) return find_product(inventory, package, wanted);

  Source source{inventory.toolkit().prefixes, {}};
  if (&package == &known().nvcc->package() || &package == &known().nvvm->package()) {
    // Tools show no version, so those that came with nvcc beat any that merely come first.
    const Prefix* home = prefix_with_nvcc(source.prefixes);
    std::stable_partition(source.prefixes.begin(), source.prefixes.end(),
                          [home](const auto& prefix) { return prefix.get() == home; });
  }
  if (package.role == Package::Role::Profiler && wanted) {
    source.prefixes.push_back(new_prefix(context, "PATH", Layout::Redist));
    Strings& folders = source.prefixes.back()->tool_dirs = context.environment.folders("PATH");
    for (const std::string& site : active_site_packages(context))
      add_folder(folders, fmt::format("{}/nvidia/{}/bin", site, package.archives));
  }
  return source;
}

}  // namespace cudaredist
