#include "base/files.h"
#include "discover/layouts.h"

namespace cudaredist {
namespace {

/// The CUDA major of "cu13"; 0 for any other name.
int shared_folder_major(const std::string& name) {
  return starts_with(name, "cu") ? Version::parse(name.substr(2)).major_part() : 0;
}

Prefixes read_generation(const Context& context, const Folder& nvidia, Strings names) {
  std::shared_ptr<Prefix> prefix;
  append(names, {"nsight_systems", "nsight_compute"});
  for (const std::string& name : names) {
    if (!nvidia.holds(name) || (!prefix && starts_with(name, "nsight"))) continue;
    const Folder folder(real_path(nvidia / name));
    if (!prefix) prefix = new_prefix(context, nvidia / name, Layout::Wheels);
    add_usual_folders(context, folder, *prefix);
  }
  if (!prefix) return {};
  prefix->records_dir = parent_path(nvidia.path);
  return finish_prefix(context, prefix);
}

/// Every generation, the newest first, or only the one that the folder `only` is a part of.
Prefixes read_nvidia_folder(const Context& context, const Folder& nvidia, const std::string& only) {
  std::map<int, Strings, std::greater<>> generations{{12, separate_wheel_folders()}};
  for (const std::string& name : nvidia.names) {
    if (shared_folder_major(name) > 12) generations[shared_folder_major(name)] = {name};
  }
  Prefixes found;
  for (const auto& [major, names] : generations) {
    if (only.empty() || has(names, only)) append(found, read_generation(context, nvidia, names));
  }
  return found;
}

}  // namespace

Prefixes read_wheels(const Context& context, const Folder& folder) {
  if (folder.holds("nvidia")) return read_nvidia_folder(context, Folder(folder / "nvidia"), "");
  // "nvidia" is a Python package, so here the name is a part of the layout.
  if (file_name(folder.path) == "nvidia") return read_nvidia_folder(context, folder, "");
  const std::string parent = parent_path(folder.path);
  if (file_name(parent) != "nvidia") return {};
  return read_nvidia_folder(context, Folder(parent), file_name(folder.path));
}

Strings site_packages_of(const std::string& prefix, const std::string& python) {
  Strings found;
  add_folder(found, join_path(prefix, "Lib/site-packages"));
  for (const char* lib : {"lib", "lib64", "local/lib"}) {
    const std::string folder = join_path(prefix, lib);
    Strings pythons;
    for (const std::string& name : list_folder(folder)) {
      const bool wanted = python.empty() || starts_with(python, name);
      if (wanted && (starts_with(name, "python") || starts_with(name, "pypy")))
        pythons.push_back(name);
    }
    std::sort(pythons.begin(), pythons.end());
    for (const std::string& name : pythons) {
      add_folder(found, fmt::format("{}/{}/site-packages", folder, name));
      add_folder(found, fmt::format("{}/{}/dist-packages", folder, name));
    }
  }
  return found;
}

}  // namespace cudaredist
