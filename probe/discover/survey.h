#pragma once

// Reads what survey.cmake wrote: a record for each target and each directory, of NAME=value fields.

#include "base/variables.h"

namespace cudaredist {

/// Each surveyed target's properties, by its name. Its options include its directory's flags.
using Targets = std::map<std::string, Variables>;

Targets read_targets(std::string_view survey);

/// Neither imported nor an alias.
bool is_built(const Variables& target);
bool has_cuda_sources(const Variables& target);

}  // namespace cudaredist
