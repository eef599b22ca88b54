#include "base/files.h"
#include "discover/layouts.h"

namespace cudaredist {

Prefixes read_conda(const Context& context, const Folder& folder) {
  const bool is_library = is_folder(join_path(parent_path(folder.path), "conda-meta")) &&
                          same_file(join_path(parent_path(folder.path), "Library"), folder.path);
  if (is_library) return read_conda(context, Folder(parent_path(folder.path)));
  if (!folder.holds("conda-meta")) return {};

  const auto prefix = new_prefix(context, folder.path, Layout::Conda);
  prefix->records_dir = folder / "conda-meta";
  add_usual_folders(context, folder.holds("Library") ? Folder(folder / "Library") : folder,
                    *prefix);
  return finish_prefix(context, prefix);
}

}  // namespace cudaredist
