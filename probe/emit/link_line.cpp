#include "emit/link_line.h"

#include "base/files.h"
#include "emit/fence.h"

namespace cudaredist {
namespace {

/// Whether the loader, asked by `library`, would come to our copy of `needed` by itself.
bool reaches(const Context& context, const Item& library, const Item& needed) {
  const std::string folder = parent_path(needed.file);
  if (context.is_system_folder(folder) || library.binary.format != Binary::Format::Elf) return true;
  for (const std::string& searched : library.binary.search_folders(parent_path(library.file))) {
    const std::string candidate = join_path(searched, needed.binary.soname);
    if (is_file(candidate)) return searched == folder || same_file(candidate, needed.file);
  }
  return false;
}

/// Whether it opens a library that no program should name, and would not find our copy.
bool misses_its_minor(Inventory& inventory, const Item& item) {
  const std::vector<Need> needs = needs_of(*item.component, inventory.cuda_major());
  return std::any_of(needs.begin(), needs.end(), [&](const Need& need) {
    const Item* opened =
        need.component->is(Component::MinorBound) ? inventory.find(*need.component) : nullptr;
    return opened != nullptr && !reaches(inventory.context(), item, *opened);
  });
}

void visit(Inventory& inventory, const Item& item, std::vector<const Item*>& reversed) {
  if (has(reversed, &item)) return;
  const LinkNeeds needs = link_needs(inventory, item);
  for (const auto& list : {needs.forced, needs.libraries}) {
    for (auto next = list.rbegin(); next != list.rend(); ++next) visit(inventory, **next, reversed);
  }
  reversed.push_back(&item);
}

}  // namespace

LinkNeeds link_needs(Inventory& inventory, const Item& item) {
  const Context& context = inventory.context();
  const Component& component = *item.component;
  LinkNeeds needs;
  Components loaded;
  for (const Need& need : needs_of(component, inventory.cuda_major())) {
    const Item* needed = inventory.find(*need.component);
    if (needed == nullptr || !need.component->is_library()) continue;
    if (need.opened) {
      loaded.push_back(need.component);
    } else {
      needs.libraries.push_back(needed);
    }
  }
  for (const std::string& name : item.binary.needed) {
    const Component* named = component_of_shared_library(name);
    if (named != nullptr && named != &component) add_unique(loaded, named);
  }
  for (const Component* named : loaded) {
    const Item* needed = named->kind == Component::Kind::Shared ? inventory.find(*named) : nullptr;
    if (needed == nullptr || named->is(Component::MinorBound) || reaches(context, item, *needed))
      continue;
    needs.forced.push_back(needed);
    needs.inherited_rpath = needs.inherited_rpath || misses_its_minor(inventory, *needed);
  }
  needs.inherited_rpath = needs.inherited_rpath || misses_its_minor(inventory, item);

  if (context.target.windows()) {
    if (component.is(Component::Sockets)) needs.system_libraries = {"ws2_32"};
  } else {
    if (component.is(Component::Posix)) needs.system_libraries = {"pthread", "dl", "rt"};
    needs.cxx_runtime = component.is(Component::Cxx);
  }
  return needs;
}

SideFolders::SideFolders(const View& view)
    : products(view.update_products()), fence(update_fence(view)) {}

LinkLine link_line(const View& view, const SideFolders& folders, Components components) {
  Inventory& inventory = view.inventory();
  const Context& context = inventory.context();
  const auto is_library = [](const Component* component) { return component->is_library(); };
  if (std::none_of(components.begin(), components.end(), is_library)) {
    components.push_back(
        &component_named(inventory.find("cudart_static") != nullptr ? "cudart_static" : "cudart"));
  }
  std::vector<const Item*> items;
  for (auto component = components.rbegin(); component != components.rend(); ++component) {
    const Item* item = inventory.find(**component);
    if (item != nullptr && is_library(*component)) visit(inventory, *item, items);
  }
  std::reverse(items.begin(), items.end());
  if (has(components, &component_named("cudart")) &&
      !has(components, &component_named("cudart_static"))) {
    // The shared runtime takes the place that static libraries keep for the static one.
    const auto place = std::find(items.begin(), items.end(), inventory.find("cudart_static"));
    if (place != items.end()) {
      items.erase(place);
      items.erase(std::remove(items.begin(), items.end(), inventory.find("cudart")), items.end());
      items.push_back(inventory.find("cudart"));
    }
  }

  LinkLine line;
  line.include_dirs = context.without_system_folders(view.include_dirs(components));
  if (!folders.fence.empty()) line.fence_flags = {"-isystem", folders.fence};
  line.library_dirs = {view.library_folder()};
  Strings system_libraries;
  bool shared = false;
  for (const Item* item : items) {
    const std::string file = view.file_of(*item);
    const std::string name(library_stem(file_name(file)));
    // libnvidia-ml.a and libnvshmem.a would lose to the shared libraries of their name.
    const bool ambiguous = ends_with(file, ".a") && components_with_library(name)->size() > 1;
    line.libraries.push_back(ambiguous ? ":" + file_name(file) : name);
    const bool versioned = library_file_version(file).known();
    if (versioned && item->component->package().is_product())
      add_unique(line.library_dirs, join_path(folders.products, "lib"));
    if (!versioned) add_unique(line.library_dirs, parent_path(file));
    shared = shared || item->component->kind == Component::Kind::Shared;

    const LinkNeeds needs = link_needs(inventory, *item);
    for (const Item* forced : needs.forced)
      line.forced.emplace_back(library_stem(file_name(forced->file)));
    line.inherited_rpath = line.inherited_rpath || needs.inherited_rpath;
    if (needs.cxx_runtime && !has(system_libraries, "m")) append(system_libraries, {"stdc++", "m"});
    for (const std::string& library : needs.system_libraries) add_unique(system_libraries, library);
  }
  append(line.libraries, system_libraries);
  line.library_dirs = context.without_system_folders(line.library_dirs);
  if (shared) line.runtime_library_dirs = view.rpath(components);
  return line;
}

}  // namespace cudaredist
