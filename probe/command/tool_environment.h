#pragma once

// The variables that lead other tools to the toolkit.

#include "command/link_line.h"

namespace cudaredist {

/// An empty value unsets the variable.
using Assignments = std::vector<std::pair<std::string, std::string>>;

/// `environment` without what an earlier toolkit_environment() added to it.
Variables without_earlier_additions(Variables environment);

/// Puts the toolkit first on the search paths, and takes other toolkits off them. The view's
/// context has the environment that without_earlier_additions() made of `present`.
Assignments toolkit_environment(const View& view, const Variables& present);

}  // namespace cudaredist
