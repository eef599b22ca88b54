#include "verify/link_repair.h"

#include <set>

#include "base/files.h"
#include "stage/link_needs.h"
#include "verify/foreign.h"

namespace cudaredist {
namespace {

using Items = std::vector<const Item*>;

/// The toolkit's shared libraries that the command links. Bare names get their folders in `added`.
Items linked_items(Build& build, const LinkCommand& link, Strings& added) {
  Inventory& inventory = build.inventory();
  Items items;
  const auto take = [&](const std::string& name, const std::string& file) {
    const Component* component = linked_component(name);
    const Item* item = component != nullptr ? inventory.find(*component) : nullptr;
    if (item == nullptr) return;
    if (file.empty() && !inventory.context().system.holds(parent_path(item->file)))
      add_unique(added, "-L" + build.view().link_folder_of(*item));
    if (component->kind == Component::Kind::Shared && (file.empty() || same_file(file, item->file)))
      add_unique(items, item);
  };
  for (const std::string& file : link.libraries) take(file, file);
  for (const std::string& name : link.names) take(name, link.resolve(name));
  return items;
}

}  // namespace

Strings for_linker(const Strings& command, const Strings& options) {
  const std::string program = file_name(command[0]);
  if (program == "ld" || starts_with(program, "ld.") || ends_with(program, "-ld")) return options;
  Strings words;
  for (const std::string& option : options) append(words, {"-Xlinker", option});
  return words;
}

std::vector<IndirectNeed> indirect_needs(const LinkCommand& link) {
  Strings libraries = link.libraries;
  for (const std::string& name : link.names) libraries.push_back(link.resolve(name));
  remove_where(libraries, [](const std::string& file) {
    return !contains(file, ".so") || linked_component(file) != nullptr;
  });
  std::vector<IndirectNeed> needs;
  std::set<std::string> seen;
  for (size_t index = 0; index < libraries.size(); ++index) {
    const std::string library = libraries[index];
    const Binary binary = seen.insert(library).second ? read_binary(library) : Binary();
    const Strings folders =
        binary.search_folders(contains(library, "/") ? parent_path(library) : ".");
    for (const std::string& name : binary.needed) {
      const auto folder = std::find_if(folders.begin(), folders.end(), [&](const std::string& one) {
        return is_file(join_path(one, name));
      });
      if (linked_component(name) != nullptr) {
        needs.push_back({library, name, folder != folders.end()});
      } else if (folder != folders.end() && seen.insert(name).second) {
        libraries.push_back(join_path(*folder, name));
      }
    }
  }
  return needs;
}

void repair_link(Build& build, const LinkCommand& link, const std::vector<IndirectNeed>& indirect,
                 Strings& command) {
  Inventory& inventory = build.inventory();
  const SystemFolders& system = inventory.context().system;
  Strings added;
  const Items linked = linked_items(build, link, added);
  append(command, added);
  if (link.is_static) return;

  // A RUNPATH serves only a binary's own needs, so it must name what its libraries cannot find.
  Strings options;
  const auto resolve_driver = [&](const std::string& needed) {
    const Component* component = linked_component(needed);
    if (component != nullptr && component->kind == Component::Kind::Driver)
      add_unique(options, "-rpath-link=" + build.view().indirect_stubs_folder());
  };
  Items forced;
  for (const IndirectNeed& need : indirect) {
    const Item* item = need.reached ? nullptr : item_needed_as(inventory, need.name);
    if (item != nullptr && !system.holds(parent_path(item->file))) add_unique(forced, item);
    resolve_driver(need.name);
  }
  Items loaded = linked;
  append(loaded, forced);
  for (const Item* item : loaded) {
    const LinkNeeds needs = link_needs(inventory, *item);
    for (const Item* needed : needs.forced) add_unique(forced, needed);
    if (needs.inherited_rpath && build.record.adds_rpath)
      add_unique(options, "--disable-new-dtags");
  }
  for (const Item* item : forced)
    append(options, {"--push-state", "--no-as-needed", item->file, "--pop-state"});

  for (const Item* item : with_loaded(inventory, loaded)) {
    for (const std::string& name : item->binary.needed) resolve_driver(name);
    const std::string folder = parent_path(item->file);
    // The trailing slash marks an entry as ours for the installation, and keeps it apart from
    // CMake's own, which the installation removes.
    const bool redundant = build.record.skips_install_rpath && has(link.rpath, folder);
    if (!system.holds(folder) && !redundant)
      add_unique(options,
                 build.record.adds_rpath ? "-rpath=" + folder + "/" : "-rpath-link=" + folder);
  }
  append(command, for_linker(command, options));

  // With a <c>_ROOT, each prefix holds a library that must not be loaded, so the view goes first.
  if (loaded.empty() || !build.record.adds_rpath || build.view().overlays.empty()) return;
  const Strings first = for_linker(command, {"-rpath=" + build.view().library_folder()});
  command.insert(std::find(command.begin(), command.end(), "-o"), first.begin(), first.end());
}

}  // namespace cudaredist
