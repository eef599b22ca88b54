#include "discover/products.h"

#include "base/files.h"
#include "base/macros.h"
#include "catalog/releases.h"
#include "discover/layouts.h"
#include "discover/places.h"

namespace cudaredist {
namespace {

const Component& lead_component(const Package& package) {
  return *std::find_if(
      all_components().begin(), all_components().end(),
      [&](const Component& component) { return component.package_name == package.name; });
}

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

/// The subfolders that are named for a CUDA version: lib/12, include/12.9, libcutensor/12,
/// nvshmem_12.
std::map<std::string, Strings> variant_folders(const Strings& folders, const Package& package) {
  const std::string name(lead_component(package).name);
  std::map<std::string, Strings> variants;
  for (const std::string& folder : folders) {
    for (const std::string& inner :
         {folder, join_path(folder, "lib" + name), join_path(folder, name)}) {
      for (const std::string& entry : list_folder(inner)) {
        const Version cuda =
            Version::parse(starts_with(entry, name + "_") ? entry.substr(name.size() + 1) : entry);
        if (cuda.major_part() >= 10 && cuda.parts.size() <= 2)
          add_folder(variants[cuda.text()], join_path(inner, entry));
      }
    }
  }
  return variants;
}

bool has_library(Prefix& prefix, const Package& package) {
  return std::any_of(
      all_components().begin(), all_components().end(), [&](const Component& component) {
        return component.package_name == package.name && !prefix.library_files(component).empty();
      });
}

/// One installed copy of a product.
struct Copy {
  std::shared_ptr<Prefix> prefix;
  /// The CUDA majors that it is built for; none if nothing tells.
  std::vector<int> cuda_majors;
};

/// A copy that keeps its builds in folders named for their CUDA version, narrowed to ours.
Copy copy_in_variants(const Context& context, const Prefix& whole, const Package& package,
                      const Version& cuda) {
  Copy copy;
  auto libraries = variant_folders(whole.library_dirs, package);
  const auto narrowed = [&](const std::string& chosen) {
    auto prefix = new_prefix(context, whole.root, whole.layout);
    prefix->include_dirs = variant_folders(whole.include_dirs, package)[chosen];
    append(prefix->include_dirs, whole.include_dirs);
    const auto with_platform = [&](const Strings& folders) {
      Strings found;
      for (const std::string& folder : folders) {
        add_folder(found, join_path(folder, prefix->platform->folder));
        add_folder(found, folder);
      }
      return found;
    };
    prefix->library_dirs = with_platform(libraries[chosen]);
    prefix->dll_dirs = with_platform(variant_folders(whole.dll_dirs, package)[chosen]);
    return prefix;
  };
  std::vector<Version> offered;
  for (const auto& entry : libraries) {
    if (!has_library(*narrowed(entry.first), package)) continue;
    offered.push_back(Version::parse(entry.first));
    add_unique(copy.cuda_majors, offered.back().major_part());
  }
  const Version best = best_variant(offered, cuda);
  if (!offered.empty()) copy.prefix = narrowed((best.known() ? best : offered[0]).text());
  return copy;
}

/// What the dependencies of its libraries, or else its package's records, say.
std::vector<int> cuda_majors_of(Inventory& inventory, Prefix& prefix, const Package& package) {
  for (const Component& component : all_components()) {
    if (component.package_name != package.name || component.kind != Component::Kind::Shared)
      continue;
    const Strings& files = prefix.library_files(component);
    const int shown = files.empty() ? 0 : cuda_major_shown_by(read_binary(files[0]));
    if (shown != 0) return {shown};
  }
  // Wheels for two majors overwrite each other, and the header tells whose files are left.
  const Version version =
      package_header_version(package, prefix.include_dir_of(lead_component(package)));
  const std::vector<PackageRecord> records = inventory.records().of(prefix, package);
  std::vector<int> majors;
  for (const PackageRecord& record : records) {
    if (record.cuda_major != 0 &&
        (records.size() == 1 || record.version.first(3) == version.first(3))) {
      add_unique(majors, record.cuda_major);
    }
  }
  if (majors.empty() && ends_with(prefix.root, "/usr")) {
    for (int major = 11; major <= inventory.cuda_major() + 2; ++major) {
      if (is_file(fmt::format("{}/var/lib/dpkg/info/lib{}{}-cuda-{}.list", parent_path(prefix.root),
                              package.name, version.major_part(), major))) {
        majors.push_back(major);
      }
    }
  }
  return majors.size() == 1 ? majors : std::vector<int>();
}

Copy copy_in(Inventory& inventory, const std::shared_ptr<Prefix>& prefix, const Package& package,
             bool wanted) {
  const Component& lead = lead_component(package);
  if (!wanted && prefix->include_dir_of(lead).empty()) return {};
  if (wanted || !has_library(*prefix, package)) {
    Copy copy = copy_in_variants(inventory.context(), *prefix, package, inventory.toolkit().cuda());
    if (copy.prefix && !copy.prefix->include_dir_of(lead).empty()) return copy;
  }
  if (prefix->include_dir_of(lead).empty() || !has_library(*prefix, package)) return {};
  return {prefix, cuda_majors_of(inventory, *prefix, package)};
}

/// Nix splits one package over several prefixes, whose names tell that they belong together.
Prefixes with_outputs_joined(const Context& context, const Prefixes& prefixes,
                             const Package& package) {
  std::map<std::string, std::shared_ptr<Prefix>> by_build;
  Prefixes joined;
  for (const auto& prefix : prefixes) {
    const auto [named, record] = record_in_name(prefix->root);
    if (named != &package) {
      joined.push_back(prefix);
      continue;
    }
    auto& whole = by_build[fmt::format("{} {}", record.version.text(), record.cuda_major)];
    if (!whole) joined.push_back(whole = new_prefix(context, prefix->root, prefix->layout));
    append(whole->include_dirs, prefix->include_dirs);
    append(whole->library_dirs, prefix->library_dirs);
    append(whole->dll_dirs, prefix->dll_dirs);
  }
  return joined;
}

/// The first copy that is for the toolkit's CUDA major and the target's platform.
Source choose_copy(Inventory& inventory, const Prefixes& prefixes, const Package& package,
                   bool wanted) {
  Source source;
  for (const auto& prefix : with_outputs_joined(inventory.context(), prefixes, package)) {
    const Copy copy = copy_in(inventory, prefix, package, wanted);
    if (!copy.prefix) continue;
    const Strings& files = copy.prefix->library_files(lead_component(package));
    const Binary binary = files.empty() ? Binary() : read_binary(files[0]);
    std::string built_for;
    if (!inventory.context().target.platform().admits(binary)) {
      built_for = binary.built_for();
    } else if (copy.cuda_majors.empty() || has(copy.cuda_majors, inventory.cuda_major())) {
      return {{copy.prefix}, {}, false, !copy.cuda_majors.empty()};
    } else {
      Strings majors;
      for (const int major : copy.cuda_majors) majors.push_back(std::to_string(major));
      built_for = "CUDA " + enumerate(majors);
    }
    if (source.refusal.empty()) {
      source.refusal = fmt::format("is found, but built for {} ({})", built_for, prefix->root);
    }
  }
  return source;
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
  add_places(other_places(inventory));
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
  if (package.role == Package::Role::Profiler && wanted) {
    source.prefixes.push_back(new_prefix(context, "PATH", Layout::Archives));
    source.prefixes.back()->tool_dirs = context.environment.folders("PATH");
  }
  return source;
}

Version package_header_version(const Package& package, const std::string& include_dir) {
  Strings macros = split(package.version_macros, " ");
  if (macros.empty() || include_dir.empty()) return {};
  const std::string header = macros[0];
  macros.erase(macros.begin());
  Version version = header_version(join_path(include_dir, header), macros);
  // Older releases keep the macros in the main header.
  const Strings main = split(lead_component(package).headers, " ");
  if (version.known() || main.empty()) return version;
  return header_version(join_path(include_dir, main[0]), macros);
}

}  // namespace cudaredist
