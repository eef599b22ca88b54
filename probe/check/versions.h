#pragma once

#include "check/finding.h"
#include "discover/inventory.h"

namespace cudaredist {

/// Parts of the toolkit, among `components`, whose versions have drifted from the runtime's.
Findings check_drift(Inventory& inventory, const Components& components);

/// An nvcc that is there but cannot be used.
Findings check_nvcc(Inventory& inventory);

/// Products among `components` that are for another CUDA major, or do not say.
Findings check_products(Inventory& inventory, const Components& components);

/// A framework in the Python environment that was built with another CUDA major.
Findings check_frameworks(Inventory& inventory, const Strings& python_prefixes);

}  // namespace cudaredist
