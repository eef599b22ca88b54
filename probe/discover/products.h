#pragma once

// Packages that may come from outside the toolkit: products such as cuDNN, the profilers, and
// whatever was given a root of its own.

#include "discover/inventory.h"

namespace cudaredist {

/// Where `package` is to be looked for. Only a `wanted` one is searched for beyond the toolkit.
Source find_source(Inventory& inventory, const Package& package, bool wanted);

/// The version in the package's header under `include_dir`; unknown if there is none.
Version package_header_version(const Package& package, const std::string& include_dir);

}  // namespace cudaredist
