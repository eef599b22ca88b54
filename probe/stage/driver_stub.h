#pragma once

#include "base/binary.h"

namespace cudaredist {

/// Every name under which the functions of a cuda.h can be linked.
Strings driver_symbols(std::string_view header);

/// A libcuda.so.1 that defines `symbols`. Each returns CUDA_ERROR_STUB_LIBRARY, as NVIDIA's stub
/// does. It is written directly, since a project need not have a C compiler for the target.
std::string driver_stub_image(const Strings& symbols, Machine machine);

/// The stub for the cuda.h, and its graphics companions, in `include_dir`.
std::string driver_stub_for(const std::string& include_dir, Machine machine);

}  // namespace cudaredist
