#pragma once

#include "fetch/manifest.h"

namespace cudaredist {

inline constexpr int lock_format_version = 1;

/// What manifests answered. Its format is in docs/fetching.md.
struct Lock {
  Archives archives;
  /// Optional packages that were not listed, each as "cuda 12.9.0 libcublas linux-x86_64".
  Strings absent;

  /// Adds what `other` has and this has not. False if that is nothing.
  bool add(const Lock& other);
};

Lock parse_lock_file(std::string_view text, const std::string& name);
/// Empty if there is no such file yet.
Lock read_lock_file(const std::string& path);
std::string lock_file_text(Lock lock);

}  // namespace cudaredist
