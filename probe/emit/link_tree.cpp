#include "emit/link_tree.h"

#include <map>

#include "base/error.h"
#include "base/files.h"

namespace cudaredist {

void LinkTree::link(const std::string& name, const std::string& target) {
  // Nothing may go below a link, for that would be inside a toolkit.
  for (std::string above = parent_path(name); !above.empty(); above = parent_path(above)) {
    if (claimed_.count(above) != 0) return;
  }
  if (claimed_.insert(name).second) make_link(target, join_path(folder_, name));
}

void LinkTree::write(const std::string& name, std::string_view content) {
  if (claimed_.insert(name).second) write_file(join_path(folder_, name), content);
}

void LinkTree::merge(const std::string& name, const Strings& sources) {
  if (!is_folder(join_path(folder_, name)) && (sources.size() == 1 || !is_folder(sources[0])))
    return link(name, sources[0]);
  std::map<std::string, Strings> entries;
  for (const std::string& source : sources) {
    for (const std::string& entry : list_folder(source)) {
      if (entry != "__pycache__") entries[entry].push_back(join_path(source, entry));
    }
  }
  for (const auto& [entry, paths] : entries) {
    if (claimed_.count(join_path(name, entry)) == 0) merge(join_path(name, entry), paths);
  }
}

void update_link_tree(const std::string& folder, const char* record_name, const std::string& record,
                      const std::function<void(LinkTree&)>& fill) {
  const auto is_current = [&] { return read_file(join_path(folder, record_name)) == record; };
  if (is_current()) return;
  const std::string draft = fmt::format("{}.{}.new", folder, process_id());
  const std::string old = fmt::format("{}.{}.old", folder, process_id());
  remove_tree(draft);
  try {
    make_guarded_folder(draft);
    LinkTree tree(draft);
    fill(tree);
    tree.write(record_name, record);
  } catch (const Error&) {
    remove_tree(draft);
    throw;
  }
  // Another process may have made the same tree meanwhile, and be using it.
  if (!rename_path(draft, folder) && !is_current()) {
    rename_path(folder, old);
    rename_path(draft, folder);
  }
  remove_tree(draft);
  remove_tree(old);
  if (!is_current()) throw Error(fmt::format("Cannot replace {}.", folder));
}

}  // namespace cudaredist
