#pragma once

// How to install components, in the words of the package manager that installed the toolkit.

#include "discover/inventory.h"

namespace cudaredist {

/// Empty if the toolkit has no package manager, or that has no package for one of `components`.
Fix manager_advice(Inventory& inventory, const Components& components, const Version& cuda);
/// Adds the components to the conda recipe that is being built.
Fix recipe_advice(const Context& context, const Components& components, const Version& cuda);

}  // namespace cudaredist
