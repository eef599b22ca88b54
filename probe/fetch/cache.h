#pragma once

#include "fetch/manifest.h"

namespace cudaredist {

struct CacheEntry {
  /// "archive", "manifest", "view" or "leftover".
  std::string kind;
  std::string name;
  std::string path;
  std::uint64_t size = 0;
  /// Seconds since 1970.
  std::int64_t last_used = 0;
};

/// The folder that builds share. Its format is in docs/fetching.md.
class Cache {
 public:
  explicit Cache(std::string folder);

  const std::string& folder() const { return folder_; }
  std::string archive_folder(const Archive& archive) const;
  bool holds(const Archive& archive) const;
  /// Records the files that a new entry has, unless that is done.
  void record_files(const Archive& archive) const;
  /// Removes the entry if some of those have gone or changed, as a cleaner or a CI cache leaves
  /// them.
  void drop_if_damaged(const Archive& archive) const;
  /// The unpacked archive's own top folder. Marks it as used.
  std::string use(const Archive& archive) const;

  std::string manifest_file(const std::string& mirror, const std::string& product,
                            const std::string& label) const;

  std::string locks_folder() const;
  /// A new folder for one run's downloads.
  std::string make_work_folder() const;

  /// Only what we made: other files in the folder are neither listed nor removed.
  std::vector<CacheEntry> entries() const;
  void remove(const std::string& entry) const;

 private:
  std::string part(const char* name) const;

  std::string folder_;
};

}  // namespace cudaredist
