#include "fetch/cache.h"

#include <chrono>
#include <cstdlib>
#include <ctime>

#include "base/error.h"
#include "base/files.h"
#include "stage/staging.h"

namespace cudaredist {
namespace {

constexpr size_t fingerprint_size = 16;
/// With the whole hash in it, the path of some of CCCL's headers passes Windows' 259 characters.
constexpr size_t short_hash_size = 32;
constexpr const char* count_record = "count.txt";
constexpr const char* state_record = "state.txt";

/// Changes if a file is lost or emptied, or a link or a program's mode is dropped.
std::string state_of(const std::string& folder, const Strings& files) {
  std::string state;
  for (const std::string& file : files) {
    const FileStatus status = file_status(join_path(folder, file));
    state += fmt::format("{} {} {}\n", file, status.size, status.executable);
  }
  return state;
}

std::uint64_t size_below(const std::string& folder) {
  std::uint64_t size = 0;
  for (const std::string& file : files_below(folder)) {
    const std::string path = join_path(folder, file);
    if (real_path(path) == path) size += file_status(path).size;
  }
  return size;
}

}  // namespace

Cache::Cache(std::string folder) : folder_(std::move(folder)) {}

std::string Cache::part(const char* name) const { return fmt::format("{}/v1/{}", folder_, name); }

std::string Cache::archive_folder(const Archive& archive) const {
  std::string whole = join_path(part("archives"), archive.sha256);
  // CUDARedist 0.1 used the whole hash on Windows too.
  if (!host_is_windows || is_folder(whole)) return whole;
  return join_path(part("archives"), archive.sha256.substr(0, short_hash_size));
}

bool Cache::holds(const Archive& archive) const {
  return is_file(join_path(archive_folder(archive), cache_entry_record));
}

void Cache::record_files(const Archive& archive) const {
  const std::string entry = archive_folder(archive);
  if (is_file(join_path(entry, state_record))) return;
  const std::string folder = join_path(entry, "files");
  const Strings files = files_below(folder);
  write_guarded_file(join_path(entry, count_record), std::to_string(files.size()));
  write_guarded_file(join_path(entry, state_record), state_of(folder, files));
}

void Cache::drop_if_damaged(const Archive& archive) const {
  const std::string entry = archive_folder(archive);
  const size_t count = std::strtoul(read_file(join_path(entry, count_record)).c_str(), nullptr, 10);
  const std::string folder = join_path(entry, "files");
  const Strings files = files_below(folder);
  if (files.size() < count) return remove(entry);
  // Entries from CUDARedist 0.1 have only the count. Files that were added do no harm.
  const std::string state = "\n" + state_of(folder, files);
  size_t position = 0;
  for (const std::string& line : split(read_file(join_path(entry, state_record)), "\n"))
    position = state.find("\n" + line + "\n", position);
  if (position == std::string::npos) remove(entry);
}

std::string Cache::use(const Archive& archive) const {
  const std::string entry = archive_folder(archive);
  const std::string files = join_path(entry, "files");
  require_guarded(entry);
  require_guarded(files);
  note_archives_used({files});
  const Strings names = list_folder(files);
  const bool one_top_folder = names.size() == 1 &&
                              !has(Strings{"bin", "include", "lib"}, names[0]) &&
                              is_folder(join_path(files, names[0]));
  return one_top_folder ? join_path(files, names[0]) : files;
}

std::string Cache::manifest_file(const std::string& mirror, const std::string& product,
                                 const std::string& label) const {
  return fmt::format("{}/{}-{}-{}.json", part("manifests"), fingerprint(mirror), product, label);
}

std::string Cache::locks_folder() const { return part("locks"); }

std::string Cache::make_work_folder() const {
  const auto now = std::chrono::system_clock::now().time_since_epoch().count();
  std::string work = join_path(part("work"), fingerprint(fmt::format("{} {}", process_id(), now)));
  make_guarded_folder(work);

  return work;
}

std::vector<CacheEntry> Cache::entries() const {
  std::vector<CacheEntry> found;
  for (const char* kind : {"archive", "view"}) {
    const std::string parent = real_path(part(kind) + "s");
    for (const std::string& name : sorted_names(parent)) {
      const std::string path = join_path(parent, name);
      const std::string record = join_path(path, cache_entry_record);
      const bool ours = kind == std::string_view("view")
                            ? is_hex(name, fingerprint_size)
                            : is_hex(name, 64) || is_hex(name, short_hash_size);
      if (!ours || !is_file(record)) continue;
      const std::string text = read_file(record, 4096);
      found.push_back({kind, text.substr(0, text.find('\n')), path, size_below(path),
                       file_status(record).modified});
    }
  }
  for (const std::string& name : sorted_names(part("manifests"))) {
    const std::string path = join_path(part("manifests"), name);
    if (!is_hex(name.substr(0, name.find('-')), fingerprint_size) || !ends_with(name, ".json"))
      continue;
    found.push_back({"manifest", name.substr(fingerprint_size + 1), path, file_status(path).size,
                     file_status(path).modified});
  }
  for (const std::string& name : sorted_names(part("work"))) {
    const std::string path = real_path(join_path(part("work"), name));
    if (is_hex(name, fingerprint_size) && is_inside(path, real_path(part("work")))) {
      found.push_back({"leftover", name, path, size_below(path), file_status(path).modified});
    }
  }
  return found;
}

void Cache::remove(const std::string& entry) const {
  // Out of sight first, so that a kill cannot leave half an entry that looks whole.
  const std::string work = make_work_folder();
  const bool moved = rename_path(entry, join_path(work, "pruned"));
  remove_tree(work);
  if (!moved && !real_path(entry).empty()) throw Error(fmt::format("Cannot remove {}.", entry));
}

}  // namespace cudaredist
