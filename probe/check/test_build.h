#pragma once

#include "check/diagnosis.h"

namespace cudaredist {

/// Compiles and links a small kernel with `nvcc` in the new folder `work`, which it removes again.
void try_build(Context& context, const std::string& nvcc, const std::string& work,
               Diagnosis& diagnosis);

}  // namespace cudaredist
