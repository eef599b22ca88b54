#pragma once

#include "select/request.h"
#include "select/resolution.h"

namespace cudaredist {

/// Records in `candidate` whether it serves `request`, or why not and what would repair it.
void judge(Candidate& candidate, const Request& request);

/// "has no cufft; nvcc is not executable", for components of which some are missing.
std::string describe_missing(Inventory& inventory, const Components& missing);

/// What the toolkit lacks of the runtime and of the required components.
Components missing_for(Inventory& inventory, const Request& request);

}  // namespace cudaredist
