#pragma once

#include "discover/inventory.h"
#include "discover/project.h"
#include "select/request.h"

namespace cudaredist {

/// Another version's headers, which the compiler would find before the toolkit's.
struct Shadow {
  std::string folder;
  /// "13.0", or "cublas 12.9.1".
  std::string version;
  std::string origin;
  std::string fix;
  /// The target that it is set on, if any.
  std::string target;
};

/// In the compiler flags or the environment.
std::optional<Shadow> find_shadow(Inventory& inventory, const Request& request);
/// In the properties of the project's targets.
std::optional<Shadow> find_shadow(Inventory& inventory, const Project& project);

}  // namespace cudaredist
