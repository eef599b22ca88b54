#pragma once

// The checks that only the full report makes, since they do not bear on one request.

#include "check/finding.h"
#include "discover/inventory.h"

namespace cudaredist {

/// An nvcc that is absent, or is there but cannot be used.
Findings check_nvcc(Inventory& inventory);
/// Products among `components` that are for another CUDA major, or do not say.
Findings check_products(Inventory& inventory, const Components& components);
/// CUDA_HOME, CUDA_PATH, PATH, LIBRARY_PATH and CPATH where they lead other tools elsewhere.
Findings check_search_variables(Inventory& inventory);
/// Libraries among `components` that are there, but lack a part or a system library.
Findings check_loadable(Inventory& inventory, const Components& components);

}  // namespace cudaredist
