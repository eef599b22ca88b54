#pragma once

#include "emit/cmake_script.h"
#include "emit/view.h"

namespace cudaredist {

/// The CUDARedist_* variables.
void emit_results(CMakeScript& script, const View& view, const Components& wanted);

/// The variables that projects expect of FindCUDAToolkit.
void emit_toolkit_results(CMakeScript& script, const View& view);

/// The variables that make CMake's old FindCUDA use the view and nothing else.
void emit_legacy_inputs(CMakeScript& script, const View& view);

/// Points projects' own finders at the toolkit, and at the matching cuDNN and NCCL.
void emit_finder_hints(CMakeScript& script, const View& view);

/// The files whose change means that the toolkit was upgraded.
Strings version_files(Inventory& inventory);

}  // namespace cudaredist
