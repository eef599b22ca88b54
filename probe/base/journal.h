#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace cudaredist {

/// While one exists, it is told of all that this process learns from the disk, and of anything else
/// that would keep the same work from giving the same result.
class Journal {
 public:
  struct Entry {
    std::uint64_t stamp;
    std::int64_t changed;
  };

  Journal();
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();

  /// Called before anything about `path` is read.
  static void note_reading(const std::string& path);
  /// Called before a program is run or a file is written.
  static void note_side_effect();

  const std::map<std::string, Entry>& paths() const { return paths_; }
  bool has_side_effects() const { return side_effects_; }

 private:
  std::map<std::string, Entry> paths_;
  bool side_effects_ = false;
};

}  // namespace cudaredist
