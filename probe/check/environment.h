#pragma once

#include "check/finding.h"
#include "discover/inventory.h"

namespace cudaredist {

/// LD_LIBRARY_PATH entries that would be loaded in place of `components`.
Findings check_loader_path(Inventory& inventory, const Components& components);

/// CUDA_HOME, CUDA_PATH, PATH, LIBRARY_PATH and CPATH where they lead other tools elsewhere.
Findings check_search_variables(Inventory& inventory);

/// Libraries among `components` that need a CUDA library which the toolkit lacks, and with
/// `others_too` any library that the loader would not find.
Findings check_dependencies(Inventory& inventory, const Components& components, bool others_too);

}  // namespace cudaredist
