#pragma once

#include "base/binary.h"

namespace cudaredist {

struct Platform {
  /// As in NVIDIA's manifests.
  const char* name;
  bool windows;
  Machine machine;
  /// Lower-case names that CMAKE_SYSTEM_PROCESSOR takes.
  const char* processors;
  /// The folder under targets/ on Linux, and under lib/ on Windows.
  const char* folder;
  /// Debian's multiarch folder on Linux; the wheels' DLL folder on Windows.
  const char* triplet;
  /// conda's name for it.
  const char* conda_name;

  /// Where a classic toolkit has its libraries: lib/x64 on Windows, else `on_linux`.
  std::string library_folder(const char* on_linux = "lib") const;
  /// Whether `binary` can be this platform's. A file of unknown format is left to the linker.
  bool admits(const Binary& binary) const;
};

const std::vector<Platform>& all_platforms();

/// Takes "linux-sbsa", "sbsa-linux" or "sbsa"; throws a UsageError for an unknown name.
const Platform& platform_named(std::string_view typed);

/// The platforms that a CMake system name and processor can mean: two for aarch64 Linux.
std::vector<const Platform*> platforms_of(std::string_view system, std::string_view processor);

/// This program's own system and processor, in CMake's words.
const char* host_system();
const char* host_processor();

}  // namespace cudaredist
