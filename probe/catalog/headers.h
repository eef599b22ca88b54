#pragma once

// Which component a header belongs to.

#include "catalog/components.h"

namespace cudaredist {

struct CudaHeader {
  /// Null if the file is none of CUDA's.
  const Component* component = nullptr;
  /// The include folder that it was found through; empty for a bare name.
  std::string folder;
};

/// Tells by its path alone whether a file is one of the headers that code starts from.
CudaHeader cuda_header(std::string_view path);

}  // namespace cudaredist
