#include "stage/file_plan.h"

#include "base/error.h"
#include "base/files.h"
#include "discover/places.h"

namespace cudaredist {

void FilePlan::add(const std::string& name, Entry entry) {
  // Nothing may go below a link, for that would be inside a toolkit.
  for (std::string above = parent_path(name); !above.empty(); above = parent_path(above)) {
    if (entries_.count(above) != 0) return;
  }
  entries_.emplace(name, std::move(entry));
}

void FilePlan::merge(const std::string& name, const Strings& sources) {
  const auto below = entries_.lower_bound(name + "/");
  const bool begun = below != entries_.end() && starts_with(below->first, name + "/");
  if (!begun && (sources.size() == 1 || !is_folder(sources[0]))) return link(name, sources[0]);
  std::map<std::string, Strings> inner;
  for (const std::string& source : sources) {
    for (const std::string& entry : list_folder(source)) {
      if (entry != "__pycache__") inner[entry].push_back(join_path(source, entry));
    }
  }
  for (const auto& [entry, paths] : inner) merge(join_path(name, entry), paths);
}

bool FilePlan::is_applied(const std::string& folder, const std::string& record) const {
  // A CI service's cache can drop links and modes, and a cleaner can drop files.
  const auto is_damaged = [&folder](const auto& named) {
    const std::string path = join_path(folder, named.first);
    const Entry& entry = named.second;
    if (entry.type == Type::Link)
      return host_is_windows ? real_path(path).empty() : link_target(path) != entry.text;
    const FileStatus status = file_status(path);
    return (entry.make ? status.size == 0 : status.size != entry.text.size()) ||
           (entry.type == Type::Script && !status.executable && !host_is_windows);
  };
  return read_file(join_path(folder, staging_record_name)) == record && !any(entries_, is_damaged);
}

void FilePlan::fill(const std::string& folder) const {
  for (const auto& [name, entry] : entries_) {
    const std::string path = join_path(folder, name);
    if (entry.type == Type::Link) make_link(entry.text, path);
    if (entry.type == Type::Script) write_program(path, entry.text);
    if (entry.type == Type::File) write_file(path, entry.make ? entry.make() : entry.text);
  }
}

void FilePlan::apply(const std::string& folder) const {
  std::string all;
  for (const auto& [name, entry] : entries_) {
    all.append(name).append(entry.text);
    // Without symbolic links the folder has copies, which go stale when their source changes.
    if (host_is_windows && entry.type == Type::Link)
      all += std::to_string(file_status(entry.text).stamp);
  }
  const std::string record = fingerprint(all);
  require_guarded(folder);
  if (is_applied(folder, record)) return;

  const std::string draft = fmt::format("{}.{}", folder, process_id());
  const std::string old = draft + ".old";
  remove_tree(draft);
  try {
    make_guarded_folder(draft);
    fill(draft);
    write_file(join_path(draft, staging_record_name), record);
  } catch (const Error&) {
    remove_tree(draft);
    throw;
  }
  // Another process may have made the same folder meanwhile, and be using it.
  if (!rename_path(draft, folder) && !is_applied(folder, record)) {
    rename_path(folder, old);
    rename_path(draft, folder);
  }
  remove_tree(draft);
  remove_tree(old);
  if (!is_file(join_path(folder, staging_record_name)))
    throw Error(fmt::format("Cannot replace {}.", folder));
}

}  // namespace cudaredist
