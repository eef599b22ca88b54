#include "command/link_line.h"

#include <functional>

#include "base/files.h"
#include "stage/folders.h"
#include "stage/link_needs.h"

namespace cudaredist {
namespace {

void visit(Inventory& inventory, const Item& item, std::vector<const Item*>& reversed) {
  if (has(reversed, &item)) return;
  const LinkNeeds needs = link_needs(inventory, item);
  for (const auto& list : {needs.forced, needs.libraries}) {
    for (auto next = list.rbegin(); next != list.rend(); ++next) visit(inventory, **next, reversed);
  }
  reversed.push_back(&item);
}

}  // namespace

LinkLine link_line(const View& view, Components components) {
  Inventory& inventory = view.inventory;
  const Context& context = inventory.context();
  const Item* shared_runtime = inventory.find(*known().cudart);
  const Item* static_runtime = inventory.find(*known().cudart_static);
  if (!any(components, std::mem_fn(&Component::is_library)))
    components.push_back(static_runtime != nullptr ? known().cudart_static : known().cudart);
  std::vector<const Item*> items;
  for (auto component = components.rbegin(); component != components.rend(); ++component) {
    const Item* item = inventory.find(**component);
    if (item != nullptr && (*component)->is_library()) visit(inventory, *item, items);
  }
  std::reverse(items.begin(), items.end());
  if (has(components, known().cudart) && !has(components, known().cudart_static) &&
      has(items, static_runtime)) {
    // The shared runtime takes the place that static libraries keep for the static one.
    remove_where(
        items, [&](const Item* item) { return item == static_runtime || item == shared_runtime; });
    items.push_back(shared_runtime);
  }

  LinkLine line;
  line.include_dirs = context.system.left_out_of(include_dirs(view, components));
  line.library_dirs = {view.library_folder()};
  Strings system_libraries;
  bool shared = false;
  for (const Item* item : items) {
    const std::string file = view.file_of(*item);
    const std::string name(library_stem(file_name(file)));
    // libnvidia-ml.a and libnvshmem.a would lose to the shared libraries of their name.
    const bool ambiguous = ends_with(file, ".a") && components_with_library(name)->size() > 1;
    line.libraries.push_back(ambiguous ? ":" + file_name(file) : name);
    add_unique(line.library_dirs, view.link_folder_of(*item));
    shared = shared || item->component->kind == Component::Kind::Shared;

    const LinkNeeds needs = link_needs(inventory, *item);
    for (const Item* forced : needs.forced)
      line.forced.emplace_back(library_stem(file_name(forced->file)));
    line.inherited_rpath = line.inherited_rpath || needs.inherited_rpath;
    if (needs.cxx_runtime && !has(system_libraries, "m")) append(system_libraries, {"stdc++", "m"});
    for (const std::string& library : needs.system_libraries) add_unique(system_libraries, library);
  }
  append(line.libraries, system_libraries);
  line.library_dirs = context.system.left_out_of(line.library_dirs);
  if (shared) line.runtime_library_dirs = rpath(view, components);
  return line;
}

}  // namespace cudaredist
