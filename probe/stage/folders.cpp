#include "stage/folders.h"

#include "base/files.h"

namespace cudaredist {

Strings include_dirs(const View& view, const Components& wanted) {
  Strings folders;
  if (!view.overlays.empty()) {
    folders.push_back(join_path(view.folder, "include"));
    if (is_folder(join_path(folders[0], "cccl"))) folders.push_back(join_path(folders[0], "cccl"));
  }
  for (const Item* item : view.items_for(wanted)) {
    const bool merged = !view.overlays.empty() &&
                        (!item->component->package().is_product() || has(view.overlays, item));
    if (!merged && !item->include_dir.empty()) add_unique(folders, item->include_dir);
  }
  return folders;
}

std::string own_include_dir(const View& view, const Item& item) {
  const bool apart = item.component->package().is_product() && !has(view.overlays, &item);
  return apart && !view.inventory.context().system.holds(item.include_dir) ? item.include_dir : "";
}

Strings library_dirs(const View& view, const Components& wanted) {
  Strings folders;
  for (const Item* item : view.items_for(wanted)) {
    const Component::Kind kind = item->component->kind;
    if ((kind == Component::Kind::Shared || kind == Component::Kind::Static) &&
        !item->component->is_with(known().nvml)) {
      add_unique(folders, parent_path(item->file));
    }
  }
  return folders;
}

Strings rpath(const View& view, const Components& wanted) {
  Strings folders;
  if (view.inventory.context().target.windows()) return folders;
  // With a <c>_ROOT, each prefix holds a library that must not be loaded, so the view goes first.
  if (!view.overlays.empty()) folders.push_back(view.library_folder());
  for (const Item* item : view.items_for(wanted)) {
    const Component& component = *item->component;
    const bool set_apart = component.package().lies_apart() && !has(wanted, &component);
    if (component.kind == Component::Kind::Shared && !set_apart)
      add_unique(folders, parent_path(item->file));
  }
  return view.inventory.context().system.left_out_of(folders);
}

Strings runtime_library_dirs(const View& view, const Components& wanted) {
  Strings folders;
  const bool windows = view.inventory.context().target.windows();
  if (!view.overlays.empty() && !windows) folders.push_back(view.library_folder());
  for (const Item* item : view.items_for(wanted)) {
    const std::string& loaded = windows ? item->dll : item->file;
    if (item->component->kind == Component::Kind::Shared && !loaded.empty())
      add_unique(folders, parent_path(loaded));
  }
  return folders;
}

}  // namespace cudaredist
