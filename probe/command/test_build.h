#pragma once

#include "command/diagnosis.h"
#include "stage/view.h"

namespace cudaredist {

/// Compiles a small kernel with the headers of `components`, and links it with their libraries.
void try_build(const View& view, const Components& components, const std::string& standard,
               Diagnosis& diagnosis);

}  // namespace cudaredist
