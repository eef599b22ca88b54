#pragma once

// The fixes that several findings and failures share.

#include "discover/inventory.h"
#include "select/request.h"

namespace cudaredist {

/// Installs the packages of `components`, pinned to the toolkit's release.
Fix install_advice(Inventory& inventory, const Components& components);
/// Adds the target's platform to the toolkit.
Fix platform_advice(Inventory& inventory);
/// Downloads a toolkit of a release that `range` accepts.
Fix download_advice(const Context& context, const VersionRange& range,
                    const Components& components);
/// Takes `folder` out of `variable`, which holds flags or is a search path in the environment.
Fix removal_advice(const Context& context, const std::string& folder, const std::string& variable);

/// Configures the same build from scratch, with further `options`.
Fix fresh_advice(const Context& context, const Strings& options = {});

/// Configures from scratch with the compiler of `inventory`, which has its classic shape in `view`.
Fix compiler_advice(Inventory& inventory, const std::string& view);

}  // namespace cudaredist
