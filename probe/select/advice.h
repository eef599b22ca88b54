#pragma once

// What to type, in the words of the package manager that installed the toolkit.

#include "discover/inventory.h"
#include "select/request.h"

namespace cudaredist {

/// Installs the packages of `components`, pinned to the toolkit's release.
std::string install_advice(Inventory& inventory, const Components& components);

/// Adds the target's platform to the toolkit.
std::string platform_advice(Inventory& inventory);

/// Downloads a toolkit of a release that `range` accepts.
std::string download_advice(const Context& context, const VersionRange& range,
                            const Components& components);

/// NVIDIA's archives that hold `components` in that release, with all that they need.
Strings archives_for(const Components& components, const Version& cuda);

}  // namespace cudaredist
