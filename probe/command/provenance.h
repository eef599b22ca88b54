#pragma once

#include "discover/inventory.h"

namespace cudaredist {

/// A package behind the chosen files. What its records do not give is empty.
struct PackageOrigin {
  std::string name;
  std::string version;
  std::string license;
  /// A package URL, such as pkg:pypi/nvidia-cublas@13.1.0.3.
  std::string purl;
};

struct Provenance {
  std::vector<PackageOrigin> packages;
  /// Changes with any package's version or build, and does not depend on where they lie.
  std::string hash;
};

Provenance provenance_of(Inventory& inventory);

}  // namespace cudaredist
