#pragma once

#include "check/finding.h"
#include "discover/inventory.h"

namespace cudaredist {

/// LD_LIBRARY_PATH entries that would be loaded in place of `components`.
Findings check_loader_path(Inventory& inventory, const Components& components);

/// CUDA_HOME, CUDA_PATH, PATH, LIBRARY_PATH and CPATH where they lead other tools elsewhere.
Findings check_search_variables(Inventory& inventory);

/// A -L or link directory that would give the CUDA language, which links its runtime by name,
/// another toolkit's.
Findings check_link_folders(Inventory& inventory, const std::string& flags, Strings folders);

/// What would keep a program from loading `components`: an -rpath of the project's own that comes
/// first, or a folder that CMake cannot put in an RPATH.
Findings check_rpath_flags(Inventory& inventory, const std::string& flags,
                           const Components& components);

/// Libraries among `components` that need a CUDA library which the toolkit lacks, and with
/// `others_too` any library that the loader would not find.
Findings check_dependencies(Inventory& inventory, const Components& components, bool others_too);

}  // namespace cudaredist
