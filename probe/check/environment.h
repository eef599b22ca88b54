#pragma once

#include "check/finding.h"
#include "discover/inventory.h"

namespace cudaredist {

/// LD_LIBRARY_PATH entries that would be loaded in place of `components`.
Findings check_loader_path(Inventory& inventory, const Components& components);

/// Libraries among `components` that need a CUDA library which the toolkit lacks.
Findings check_dependencies(Inventory& inventory, const Components& components);
/// A compiler whose sysroot hides the toolkit, or has a glibc that is too old for `components`.
Findings check_sysroot(Inventory& inventory, const Strings& compiler_includes,
                       const Components& components);

}  // namespace cudaredist
