#include "stage/view.h"

#include "base/files.h"

namespace cudaredist {
namespace {

using Kind = Component::Kind;

bool is_overlay(const View& view, const Item& item) {
  const Package& package = item.component->package();
  if (item.include_dir.empty() ||
      (!package.is_product() && !view.inventory.source_of(package).rooted))
    return false;
  if (item.include_dir != view.inventory.toolkit().main->runtime_dir &&
      !view.inventory.context().system.holds(item.include_dir) &&
      is_file(join_path(item.include_dir, runtime_header_name))) {
    return true;
  }
  const std::string own = view.inventory.toolkit().main->include_dir_of(*item.component);
  return !own.empty() && own != item.include_dir;
}

bool is_classic(const View& view) {
  const Toolkit& toolkit = view.inventory.toolkit();
  const std::string& root = toolkit.main->root;
  const TargetPlatform& target = view.inventory.context().target;
  // In a cross build nvcc would guess the target's folder from its host compiler.
  if (toolkit.prefixes.size() > 1 || !view.overlays.empty() ||
      (target.cross && !target.windows()) ||
      !same_file(join_path(root, "include"), toolkit.main->runtime_dir)) {
    return false;
  }
  const std::string libraries =
      real_path(join_path(root, target.platform().library_folder("lib64")));
  const std::vector<const Item*> items = view.items_for({});
  return std::all_of(items.begin(), items.end(), [&](const Item* item) {
    const Component& component = *item->component;
    if (&component == known().nvcc) return parent_path(item->file, 2) == root;
    if (&component == known().msbuild_rules)
      return parent_path(item->file) == join_path(root, msbuild_rules_folder);
    if (!item->include_dir.empty() && !is_inside(item->include_dir, root) &&
        item->include_dir != toolkit.main->runtime_dir)
      return false;
    if (component.kind != Kind::Shared && component.kind != Kind::Static) return true;
    if (component.is_with(known().cudart) && parent_path(item->file) != libraries) return false;
    const bool linkable =
        component.is(Component::MinorBound) || !library_file_version(item->file).known();
    return linkable && (is_inside(item->file, root) || parent_path(item->file) == libraries);
  });
}

}  // namespace

View::View(Inventory& chosen, std::string home_folder)
    : inventory(chosen), home(std::move(home_folder)) {
  for (const Item* item : inventory.items()) {
    if (is_overlay(*this, *item)) overlays.push_back(item);
  }
  const Prefix& main = *inventory.toolkit().main;
  // A distribution's nvcc knows its way around /usr, and /usr/include must not get another name.
  const bool in_system = inventory.context().system.holds(join_path(main.root, "include")) &&
                         inventory.toolkit().prefixes.size() == 1;
  linked = !in_system && !is_classic(*this);
  if (!linked) overlays.clear();
  folder = linked ? home + "/view" : main.root;
}

std::string View::tools_folder() const {
  return host_is_windows ? folder + "/bin" : home + "/tools/bin";
}

std::vector<const Item*> View::items_for(const Components& wanted) const {
  const Components named = with_needs(wanted, inventory.cuda_major(), true);
  std::vector<const Item*> items;
  for (const Item* item : inventory.items()) {
    const Package& package = item->component->package();
    const bool apart = package.is_product() || package.role == Package::Role::Profiler;
    if (!apart || has(named, item->component) || has(overlays, item)) items.push_back(item);
  }
  return items;
}

std::string View::compiler() const {
  const Item* nvcc = inventory.find(*known().nvcc);
  return nvcc == nullptr ? ""
                         : fmt::format("{}/bin/{}", folder,
                                       ends_with(nvcc->file, ".exe") ? "nvcc.exe" : "nvcc");
}

std::string View::library_folder() const {
  const Platform& platform = inventory.context().target.platform();
  if (linked) return join_path(folder, platform.library_folder());
  const Item* cudart = inventory.find(*known().cudart);
  return parent_path((cudart != nullptr ? cudart : inventory.find(*known().cudart_static))->file);
}

std::string View::file_of(const Item& item) const {
  if (item.component == known().nvcc) return compiler();
  return item.needs_generated_stub() ? join_path(stubs_folder(), "libcuda.so") : item.file;
}

std::string View::file_to_link(const Item& item) const {
  const bool stub = item.component->kind == Kind::Driver && !inventory.context().target.windows();
  return stub ? fmt::format("{}/lib{}.stub", stubs_folder(), item.component->file_names()[0])
              : file_of(item);
}

std::string View::link_folder_of(const Item& item) const {
  if (item.component->kind == Kind::Driver) return stubs_folder();
  if (item.component->package().is_product()) return products_folder() + "/lib";
  return linked ? library_folder() : parent_path(item.file);
}

}  // namespace cudaredist
