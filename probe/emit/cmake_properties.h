#pragma once

#include "discover/project.h"
#include "emit/cmake_script.h"
#include "emit/view.h"
#include "select/request.h"

namespace cudaredist {

/// Adds to the project's own targets what keeps them on the toolkit. None of it is installed or
/// exported.
void emit_project_properties(CMakeScript& script, const View& view, const Project& project,
                             const Memory& memory);

}  // namespace cudaredist
