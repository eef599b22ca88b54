#pragma once

// Finds another version's headers that the global flags or the environment put before the
// toolkit's.

#include "discover/inventory.h"
#include "select/request.h"

namespace cudaredist {

struct Shadow {
  /// "the 13.0 headers in /opt/cuda/include (CPATH)"
  std::string headers;
  Fix fix;
};

std::optional<Shadow> find_shadow(Inventory& inventory, const Request& request);

}  // namespace cudaredist
