#pragma once

#include "discover/inventory.h"

namespace cudaredist {

/// Another CUDA version's headers, which the compiler would find before the toolkit's.
struct Shadow {
  std::string folder;
  Version cuda;
  std::string origin;
  std::string fix;
};

std::optional<Shadow> find_shadow(const Inventory& inventory);

}  // namespace cudaredist
