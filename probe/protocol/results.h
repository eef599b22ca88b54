#pragma once

// Turns the chosen toolkit into the values of an answer.

#include "protocol/call.h"

namespace cudaredist {

/// The toolkit's version and folders, and a table of its components from which targets are made.
void answer_results(Call& call);
/// What leads CMake and other projects' finders to the toolkit, and the launcher that verifies the
/// build.
void answer_steering(Call& call);
/// Has the module set an environment variable for the rest of the configure.
void answer_variable(Call& call, const std::string& name, const std::string& value);

}  // namespace cudaredist
