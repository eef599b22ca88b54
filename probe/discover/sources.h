#pragma once

// Packages that may come from outside the toolkit: products such as cuDNN, the profilers, and
// whatever was given a root of its own.

#include "discover/inventory.h"

namespace cudaredist {

/// Where `package` is to be looked for. Only a `wanted` one is searched for beyond the toolkit.
Source find_source(Inventory& inventory, const Package& package, bool wanted);

}  // namespace cudaredist
