#pragma once

#include "discover/project.h"
#include "emit/cmake_script.h"
#include "emit/view.h"

namespace cudaredist {

/// Adds to the project's own targets what keeps them on the toolkit. None of it is installed or
/// exported. `compiling` says that the CUDA language is on.
void emit_project_properties(CMakeScript& script, const View& view, const Project& project,
                             bool compiling);

/// For a Clang that was set up as the CUDA compiler without us.
void emit_clang_headers(CMakeScript& script, const View& view, const Project& project);

}  // namespace cudaredist
