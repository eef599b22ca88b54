#pragma once

// Tells whether a file is foreign: a part of an installed toolkit of another CUDA release, or cuDNN
// or the like for another major. A project's own vendored and mock files are not foreign.

#include "check/finding.h"
#include "stage/build_record.h"

namespace cudaredist {

// Each takes a file that a build step has used, and the step's `words`, and gives at most one
// finding.
Findings judge_header(Build& build, const std::string& file, const Strings& words);
/// Of several foreign headers, names one that the toolkit lacks, since that has led to the others.
Findings judge_headers(Build& build, const Strings& files, const Strings& words);
Findings judge_library(Build& build, const std::string& file, const Strings& words);
/// By the CUDA release that the device code in an object records.
Findings judge_device_code(Build& build, const std::string& object);

/// By the first copy of each CUDA library that the RPATH of a program or a library leads to.
Findings judge_rpath(Build& build, const std::string& binary);

/// The CUDA release, or major, of the other toolkit that a library belongs to; unknown if the
/// library is not foreign.
Version foreign_release(Build& build, const Component& component, const std::string& file);

/// The component that a library's file name or a value of -l means; null if it is not CUDA's.
const Component* linked_component(std::string_view name);

}  // namespace cudaredist
