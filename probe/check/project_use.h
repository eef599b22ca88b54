#pragma once

#include "check/finding.h"
#include "discover/inventory.h"
#include "discover/project.h"

namespace cudaredist {

/// Whether the project links a library that has to be the toolkit's, but not through our targets.
bool links_toolkit_files(const Project& project);

/// The toolkit's libraries that the project links by name, as in -lcublas.
Components linked_by_name(const Project& project);

/// What in the project's targets and linker flags would bring in another toolkit's files.
/// `compiling` says that the CUDA language is on, which links its runtime by name.
Findings check_project(Inventory& inventory, const Project& project, bool compiling,
                       const std::string& view_folder);

}  // namespace cudaredist
