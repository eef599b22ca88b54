#pragma once

#include "catalog/components.h"
#include "check/finding.h"
#include "discover/context.h"

namespace cudaredist {

struct LoadedLibrary {
  /// The name that was asked for.
  std::string name;
  /// The real file; empty if it is not found.
  std::string path;
  const Component* component;
  int cuda_major = 0;
};

/// The CUDA libraries that a program or extension would load, in the loader's order.
std::vector<LoadedLibrary> cuda_libraries_of(Context& context, const std::string& file);

Findings check_loaded_libraries(Context& context, const std::vector<LoadedLibrary>& libraries);

}  // namespace cudaredist
