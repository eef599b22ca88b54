#include "emit/view.h"

#include "base/files.h"

namespace cudaredist {
namespace {

using Kind = Component::Kind;

}  // namespace

View::View(Inventory& inventory, std::string own_folder, bool must_link)
    : inventory_(inventory), own_folder_(std::move(own_folder)) {
  for (const Item* item : inventory_.items()) {
    if (is_overlay(*item)) overlays_.push_back(item);
  }
  const Prefix& main = *inventory_.toolkit().main;
  // A distribution's nvcc knows its way around /usr, and /usr/include must not get another name.
  const bool in_system = inventory_.context().is_system_folder(join_path(main.root, "include")) &&
                         inventory_.toolkit().prefixes.size() == 1;
  linked_ = must_link || (!in_system && !is_classic());
  if (!linked_) overlays_.clear();
  folder_ = linked_ ? linked_folder(own_folder_) : main.root;
}

std::string View::linked_folder(const std::string& own_folder) {
  return join_path(own_folder, "view");
}

bool View::is_overlay(const Item& item) const {
  const Package& package = item.component->package();
  if (item.include_dir.empty() || (!package.is_product() && !inventory_.source_of(package).rooted))
    return false;
  if (item.include_dir != inventory_.toolkit().main->runtime_dir &&
      !inventory_.context().is_system_folder(item.include_dir) &&
      is_file(join_path(item.include_dir, runtime_header_name))) {
    return true;
  }
  const std::string own = inventory_.toolkit().main->include_dir_of(*item.component);
  return !own.empty() && own != item.include_dir;
}

bool View::is_classic() const {
  const Toolkit& toolkit = inventory_.toolkit();
  const std::string& root = toolkit.main->root;
  const Target& target = inventory_.context().target;
  // In a cross build nvcc would guess the target's folder from its host compiler.
  if (toolkit.prefixes.size() > 1 || has_overlays() || (target.cross && !target.windows()) ||
      !same_file(join_path(root, "include"), toolkit.main->runtime_dir)) {
    return false;
  }
  const std::string libraries =
      real_path(join_path(root, target.platform().library_folder("lib64")));
  const std::vector<const Item*> items = items_for({});
  return std::all_of(items.begin(), items.end(), [&](const Item* item) {
    const Component& component = *item->component;
    if (component.name == "nvcc") return parent_path(item->file, 2) == root;
    if (!item->include_dir.empty() && !is_inside(item->include_dir, root) &&
        item->include_dir != toolkit.main->runtime_dir)
      return false;
    if (component.kind != Kind::Shared && component.kind != Kind::Static) return true;
    if (component.package_name == "cudart" && parent_path(item->file) != libraries) return false;
    const bool linkable =
        component.is(Component::MinorBound) || !library_file_version(item->file).known();
    return linkable && (is_inside(item->file, root) || parent_path(item->file) == libraries);
  });
}

std::vector<const Item*> View::items_for(const Components& wanted) const {
  const Components named = with_needs(wanted, inventory_.cuda_major(), true);
  std::vector<const Item*> items;
  for (const Item* item : inventory_.items()) {
    const Package& package = item->component->package();
    const bool apart = package.is_product() || package.role == Package::Role::Profiler;
    if (!apart || has(named, item->component) || has(overlays_, item)) items.push_back(item);
  }
  return items;
}

std::string View::compiler() const {
  const Item* nvcc = inventory_.find("nvcc");
  return nvcc == nullptr ? ""
                         : fmt::format("{}/bin/{}", folder_,
                                       ends_with(nvcc->file, ".exe") ? "nvcc.exe" : "nvcc");
}

std::string View::stubs_folder() const { return join_path(own_folder_, "stubs"); }

std::string View::indirect_stubs_folder() const { return join_path(stubs_folder(), "indirect"); }

std::string View::file_to_link(const Item& item) const {
  const bool stub = item.component->kind == Kind::Driver && !inventory_.context().target.windows();
  return stub ? fmt::format("{}/lib{}.stub", stubs_folder(), item.component->file_names()[0])
              : file_of(item);
}

std::string View::library_folder() const {
  const Platform& platform = inventory_.context().target.platform();
  if (linked_) return join_path(folder_, platform.library_folder());
  const Item* cudart = inventory_.find("cudart");
  return parent_path((cudart != nullptr ? cudart : inventory_.find("cudart_static"))->file);
}

std::string View::file_of(const Item& item) const {
  if (item.component->name == "nvcc") return compiler();
  return item.needs_generated_stub() ? join_path(stubs_folder(), "libcuda.so") : item.file;
}

Strings View::include_dirs(const Components& wanted) const {
  Strings folders;
  if (has_overlays()) {
    folders.push_back(join_path(folder_, "include"));
    if (is_folder(join_path(folders[0], "cccl"))) folders.push_back(join_path(folders[0], "cccl"));
  }
  for (const Item* item : items_for(wanted)) {
    const bool merged =
        has_overlays() && (!item->component->package().is_product() || has(overlays_, item));
    if (!merged && !item->include_dir.empty()) add_unique(folders, item->include_dir);
  }
  return folders;
}

std::string View::own_include_dir(const Item& item) const {
  const bool apart = item.component->package().is_product() && !has(overlays_, &item);
  return apart && !inventory_.context().is_system_folder(item.include_dir) ? item.include_dir : "";
}

Strings View::library_dirs(const Components& wanted) const {
  Strings folders;
  for (const Item* item : items_for(wanted)) {
    const Kind kind = item->component->kind;
    if ((kind == Kind::Shared || kind == Kind::Static) && item->component->package_name != "nvml") {
      add_unique(folders, parent_path(item->file));
    }
  }
  return folders;
}

Strings View::link_dirs() const {
  Strings folders = library_dirs();
  if (linked_) folders.push_back(library_folder());
  return inventory_.context().without_system_folders(folders);
}

Strings View::rpath(const Components& wanted) const {
  Strings folders;
  if (inventory_.context().target.windows()) return folders;
  // No order of two folders is right when each has the wrong copy of something.
  if (has_overlays()) folders.push_back(library_folder());
  for (const Item* item : items_for(wanted)) {
    const Component& component = *item->component;
    const bool set_apart = has(Strings{"nvvm", "cupti", "sanitizer"}, component.package_name) &&
                           !has(wanted, &component);
    if (component.kind == Kind::Shared && !set_apart) add_unique(folders, parent_path(item->file));
  }
  return inventory_.context().without_system_folders(folders);
}

Strings View::runtime_library_dirs(const Components& wanted) const {
  Strings folders;
  const bool windows = inventory_.context().target.windows();
  if (has_overlays() && !windows) folders.push_back(library_folder());
  for (const Item* item : items_for(wanted)) {
    const std::string& loaded = windows ? item->dll : item->file;
    if (item->component->kind == Kind::Shared && !loaded.empty())
      add_unique(folders, parent_path(loaded));
  }
  return folders;
}

}  // namespace cudaredist
