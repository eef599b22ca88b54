#include "base/files.h"
#include "discover/layouts.h"

namespace cudaredist {

Prefixes read_debian(const Context& context, const Folder& folder) {
  constexpr const char* private_name = "nvidia-cuda-toolkit";
  // Both /usr/lib/cuda, which is an empty shell, and the private folder stand for /usr.
  const std::string sibling = join_path(parent_path(folder.path), private_name);
  if ((folder.holds("nvvm") || folder.path == sibling) && is_folder(sibling) &&
      is_folder(join_path(parent_path(folder.path, 2), "include")) &&
      !is_file(join_path(folder / "include", runtime_header_name))) {
    return read_debian(context, Folder(parent_path(folder.path, 2)));
  }
  if (!folder.holds("lib") || !folder.holds("include")) return {};
  const std::string own = join_path(folder / "lib", private_name);
  const char* triplet = context.target.platform().triplet;
  if (!is_folder(own) &&
      !is_file(fmt::format("{}/lib/{}/libcudart_static.a", folder.path, triplet))) {
    return {};
  }

  const auto prefix = new_prefix(context, folder.path, Layout::Debian);
  add_folder(prefix->tool_dirs, join_path(own, "bin"));
  add_folder(prefix->nvvm_dirs, own);
  add_usual_folders(context, folder, *prefix);
  add_folder(prefix->include_dirs, join_path(own, "compute-sanitizer/include"));
  add_folder(prefix->library_dirs, join_path(own, "compute-sanitizer"));
  // bin/ first, for its wrappers are the tools' public names. nvcc itself is the private one.
  Prefixes found = finish_prefix(context, prefix);
  std::reverse(prefix->tool_dirs.begin(), prefix->tool_dirs.end());
  return found;
}

Prefixes read_fedora(const Context& context, const Folder& folder) {
  if (!folder.holds("include") ||
      !is_file(join_path(folder / "include/cuda", runtime_header_name))) {
    return {};
  }
  const auto prefix = new_prefix(context, folder.path, Layout::Fedora);
  add_folder(prefix->include_dirs, folder / "include/cuda");
  add_usual_folders(context, folder, *prefix);
  for (const char* parts : {".", "share/cuda"}) add_folder(prefix->nvvm_dirs, folder / parts);
  return finish_prefix(context, prefix);
}

}  // namespace cudaredist
