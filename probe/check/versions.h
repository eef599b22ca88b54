#pragma once

#include "check/finding.h"
#include "discover/inventory.h"

namespace cudaredist {

/// Parts of the toolkit, among `components`, whose versions have drifted from the runtime's.
Findings check_drift(Inventory& inventory, const Components& components);

/// A framework that was built with another CUDA major. With `needs_nvcc`, also one whose own wheels
/// would serve if they had a compiler.
Findings check_frameworks(Inventory& inventory, bool needs_nvcc);

}  // namespace cudaredist
