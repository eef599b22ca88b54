#pragma once

#include "discover/context.h"

namespace cudaredist {

/// The CMake code that answers the module's question, which is in the variable "action".
std::string answer_module(const Variables& variables, const Variables& environment);

}  // namespace cudaredist
