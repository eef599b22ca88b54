#pragma once

// The libraries in the dynamic loader's cache and in its own folders.

#include <optional>

#include "discover/context.h"

namespace cudaredist {

/// The glibc whose headers are in that folder; unknown if there are none.
Version glibc_in(const std::string& include_dir);

class SystemLibraries {
 public:
  explicit SystemLibraries(const Context& context) : context_(context) {}

  /// Where the loader finds `name` when no RPATH or variable leads to it; empty if nowhere.
  std::string locate(const std::string& name, Machine machine);

 private:
  const Context& context_;
  std::optional<Strings> cached_;
};

}  // namespace cudaredist
