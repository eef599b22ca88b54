#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

namespace cudaredist {

/// Shows how far a download has come: as a bar on a terminal, else as a line every few seconds.
class Progress {
 public:
  struct Transfer {
    /// The folder that its pieces arrive in, and the cache entry that it ends as.
    std::string folder;
    std::string destination;
    std::uint64_t size;
  };

  explicit Progress(std::vector<Transfer> transfers) : transfers_(std::move(transfers)) {}
  void show();
  /// Takes the bar away.
  void clear() const;

 private:
  std::vector<Transfer> transfers_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double last_shown_ = 0;
};

/// "12 MB"
std::string size_text(std::uint64_t bytes);

}  // namespace cudaredist
