#include "discover/product_places.h"

#include "base/files.h"
#include "discover/layouts.h"

namespace cudaredist {
namespace {

/// Any folder as a prefix, whether or not it has a toolkit's files.
std::shared_ptr<Prefix> plain_prefix(const Context& context, const std::string& path) {
  const Folder folder(real_path(path));
  auto prefix =
      new_prefix(context, folder.path, folder.holds("conda-meta") ? Layout::Conda : Layout::Redist);
  if (prefix->layout == Layout::Conda) prefix->records_dir = folder / "conda-meta";
  add_usual_folders(context, folder.holds("Library") ? Folder(folder / "Library") : folder,
                    *prefix);
  // MathDx brings the CUTLASS that it includes.
  if (folder.holds("external"))
    add_folder(prefix->include_dirs, folder / "external/cutlass/include");
  if (folder.holds("include")) {
    add_folder(prefix->include_dirs,
               join_path(folder / "include", context.target.platform().triplet));
  }
  return prefix;
}

}  // namespace

void add_wheel_prefixes(const Context& context, const std::string& site, const Package& package,
                        int cuda_major, Prefixes& prefixes) {
  const std::string name(package.name);
  const std::string major = fmt::format("cu{}", cuda_major);
  const std::string own =
      package.wheel_folder.empty() ? "nvidia/" + name : std::string(package.wheel_folder);
  for (const std::string& folder : {own, name, "nvidia/" + major}) {
    const std::string path = join_path(site, folder);
    if (!is_folder(path)) continue;
    Prefix& prefix = *prefixes.emplace_back(plain_prefix(context, path));
    // Some wheels have their files, or only their libraries, in a folder for the CUDA major.
    if (is_folder(join_path(path, major)))
      add_usual_folders(context, Folder(join_path(prefix.root, major)), prefix);
    prefix.layout = Layout::Wheels;
    prefix.records_dir = site;
  }
}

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

}  // namespace cudaredist
