#pragma once

// What doctor --binary checks. Nothing that it looks at is run.

#include "base/sections.h"
#include "check/finding.h"
#include "command/load_order.h"
#include "discover/inventory.h"

namespace cudaredist {

struct BuiltBinary {
  /// As the user knows it: for a file in a wheel, its name there.
  std::string name;
  std::vector<LoadedLibrary> loaded;
  DeviceCode device_code;
  /// For a file in a wheel, the CUDA libraries that it needs from outside.
  Strings outside = {};
};

/// Looks at a file, or at the binaries in a folder or a wheel, and adds to `findings` what would
/// go wrong when they run. `built_with` is the toolkit that the user has named, or null.
std::vector<BuiltBinary> inspect_binaries(Context& context, const std::string& path,
                                          Inventory* built_with, Findings& findings);

}  // namespace cudaredist
