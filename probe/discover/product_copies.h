#pragma once

// Tells which copy of a product, such as cuDNN, goes with a toolkit.

#include "discover/inventory.h"

namespace cudaredist {

/// The first copy in `prefixes` that is for the toolkit's CUDA major and the target's platform.
/// Only for a `wanted` product are folders such as lib/12 searched in every prefix.
Source choose_copy(Inventory& inventory, const Prefixes& prefixes, const Package& package,
                   bool wanted);

/// The CUDA major that the library `file` is for, by what lies around the real file; 0 if nothing
/// tells.
int cuda_major_of_copy(Inventory& inventory, const Package& package, const std::string& file);

/// False if a glance shows that the prefix `path` has no copy, which is so for nearly all.
bool may_hold_copy(const Context& context, const std::string& path, const Package& package);

/// The version in the package's header under `include_dir`; unknown if there is none.
Version package_header_version(const Package& package, const std::string& include_dir);

}  // namespace cudaredist
