#include "stage/link_needs.h"

#include "base/files.h"

namespace cudaredist {
namespace {

/// Whether the loader, asked by `library`, would come to our copy of `needed` by itself.
bool reaches(const Context& context, const Item& library, const Item& needed) {
  const std::string folder = parent_path(needed.file);
  if (context.system.holds(folder) || library.binary.format != Binary::Format::Elf) return true;
  for (const std::string& searched : library.binary.search_folders(parent_path(library.file))) {
    const std::string candidate = join_path(searched, needed.binary.soname);
    if (is_file(candidate)) return searched == folder || same_file(candidate, needed.file);
  }
  return false;
}

/// Whether it opens a library that no program should name, and would not find our copy.
bool misses_its_minor(Inventory& inventory, const Item& item) {
  const std::vector<Need> needs = needs_of(*item.component, inventory.cuda_major());
  return any(needs, [&](const Need& need) {
    const Item* opened =
        need.component->is(Component::MinorBound) ? inventory.find(*need.component) : nullptr;
    return opened != nullptr && !reaches(inventory.context(), item, *opened);
  });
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

const Item* item_needed_as(Inventory& inventory, const std::string& name) {
  const Component* component = component_of_shared_library(name);
  const Item* item = component != nullptr && component->kind == Component::Kind::Shared
                         ? inventory.find(*component)
                         : nullptr;
  const bool same = item != nullptr && (item->binary.soname == name ||
                                        lower_case(file_name(item->dll)) == lower_case(name));
  // OpenCL's loader is the system's business, although a toolkit has one.
  return same && !component->is(Component::CommonName) ? item : nullptr;
}

std::vector<const Item*> with_loaded(Inventory& inventory, std::vector<const Item*> items) {
  for (size_t index = 0; index < items.size(); ++index) {
    const Item& item = *items[index];
    for (const std::string& name : item.binary.needed) {
      if (const Item* needed = item_needed_as(inventory, name)) add_unique(items, needed);
    }
    for (const Need& need : needs_of(*item.component, inventory.cuda_major())) {
      const Item* needed = need.component->kind == Component::Kind::Shared
                               ? inventory.find(*need.component)
                               : nullptr;
      if (needed != nullptr) add_unique(items, needed);
    }
  }
  return items;
}

}  // namespace cudaredist
