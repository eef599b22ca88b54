#include "discover/sources.h"

#include "base/files.h"
#include "discover/layouts.h"
#include "discover/places.h"
#include "discover/product_copies.h"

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

/// Any folder as a prefix, whether or not it has a toolkit's files.
std::shared_ptr<Prefix> plain_prefix(const Context& context, const std::string& path) {
  const Folder folder(real_path(path));
  auto prefix = new_prefix(context, folder.path,
                           folder.holds("conda-meta") ? Layout::Conda : Layout::Archives);
  if (prefix->layout == Layout::Conda) prefix->records_dir = folder / "conda-meta";
  add_usual_folders(context, folder.holds("Library") ? Folder(folder / "Library") : folder,
                    *prefix);
  if (folder.holds("include")) {
    add_folder(prefix->include_dirs,
               join_path(folder / "include", context.target.platform().triplet));
  }
  return prefix;
}

/// The folders that a product's wheels unpack into.
void add_wheel_prefixes(const Context& context, const std::string& site, const Package& package,
                        int cuda_major, Prefixes& prefixes) {
  const std::string name(package.name);
  for (const std::string& folder :
       {"nvidia/" + name, name, fmt::format("nvidia/cu{}", cuda_major)}) {
    if (!is_folder(join_path(site, folder))) continue;
    prefixes.push_back(plain_prefix(context, join_path(site, folder)));
    prefixes.back()->layout = Layout::Wheels;
    prefixes.back()->records_dir = site;
  }
}

/// What a user can mean by a product's root: its prefix, its lib or include, or an environment.
Prefixes prefixes_at(const Context& context, const std::string& path, const Package& package,
                     int cuda_major) {
  Prefixes found;
  const std::string real = real_path(path);
  if (!is_folder(real)) return found;
  Strings sites = site_packages_of(real);
  append(sites, {real, parent_path(real), parent_path(real, 2)});
  for (const std::string& site : sites) {
    Prefixes wheels;
    add_wheel_prefixes(context, site, package, cuda_major, wheels);
    for (const auto& wheel : wheels) {
      const bool has_records =
          is_folder(join_path(site, "nvidia")) || !site_packages_of(parent_path(site, 3)).empty();
      if (has_records && is_inside(wheel->root, real)) found.push_back(wheel);
    }
  }
  found.push_back(plain_prefix(context, real));
  if (has(Strings{"lib", "lib64", "include", "bin"}, file_name(real))) {
    found.push_back(plain_prefix(context, parent_path(real)));
  }
  return found;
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

int cuda_major_of_copy(Inventory& inventory, const Package& package, const std::string& file) {
  Context& context = inventory.context();
  const std::string real = real_path(file);
  const std::string folder = parent_path(real);
  if (const int shown = cuda_major_shown_by(read_binary(real))) return shown;
  if (const int named = variant_of(file_name(folder), package).major_part()) return named;

  // In /usr/lib/<triplet>, the prefix is one level further up.
  const std::string root = parent_path(folder, ends_with(folder, "-linux-gnu") ? 2 : 1);
  for (const auto& prefix : prefixes_at(context, root, package, inventory.cuda_major())) {
    const std::vector<int> majors = cuda_majors_of(inventory, *prefix, package);
    if (!majors.empty()) return majors[0];
  }
  // People copy a product into the toolkit that it is for. /usr holds whatever was installed.
  if (context.is_system_folder(folder)) return 0;
  for (const auto& prefix : read_root(context, folder).prefixes) {
    if (prefix->owns_library(real)) return prefix->cuda.major_part();
  }
  return 0;
}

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
