#include "base/files.h"
#include "discover/layouts.h"

namespace cudaredist {
namespace {

bool is_release(const std::string& folder) {
  return is_folder(join_path(folder, "cuda")) && is_folder(join_path(folder, "math_libs"));
}

Prefixes read_toolkit(const Context& context, const std::string& release, const std::string& root) {
  const auto prefix = new_prefix(context, root, Layout::HpcSdk);
  add_usual_folders(context, Folder(root), *prefix);
  Prefixes found = finish_prefix(context, prefix);
  // The unversioned links in these folders belong to the SDK's default toolkit, which may be
  // another.
  for (const char* sibling : {"math_libs/{}", "comm_libs/{}/nccl", "comm_libs/{}/nvshmem"}) {
    const std::string path =
        real_path(join_path(release, replace_all(sibling, "{}", prefix->cuda.text())));
    if (prefix->cuda.known() && !path.empty()) add_usual_folders(context, Folder(path), *prefix);
  }
  add_folder(prefix->tool_dirs, join_path(release, "profilers/Nsight_Systems/bin"));
  add_folder(prefix->tool_dirs, join_path(release, "profilers/Nsight_Compute"));
  return prefix->runtime_dir.empty() ? Prefixes() : found;
}

Prefixes read_release(const Context& context, const std::string& release) {
  Prefixes found;
  for (const std::string& name : sorted_names(join_path(release, "cuda"))) {
    if (!Version::parse(name).known()) continue;
    const std::string root = real_path(fmt::format("{}/cuda/{}", release, name));
    if (!root.empty()) append(found, read_toolkit(context, release, root));
  }
  sort_newest_first(found);
  return found;
}

}  // namespace

Prefixes read_hpc_sdk(const Context& context, const Folder& folder) {
  if (folder.holds("math_libs") && is_release(folder.path))
    return read_release(context, folder.path);
  if (!folder.holds("bin") && !folder.holds("include") && file_name(folder.path) != "cuda")
    return {};
  // compilers/, with its launcher, and cuda/ itself stand for the release.
  if (is_release(parent_path(folder.path))) return read_release(context, parent_path(folder.path));
  const std::string release = parent_path(folder.path, 2);
  return is_release(release) ? read_toolkit(context, release, folder.path) : Prefixes();
}

}  // namespace cudaredist
