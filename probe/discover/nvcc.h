#pragma once

#include "base/version.h"
#include "discover/context.h"

namespace cudaredist {

/// The real nvcc behind links and wrapper scripts; empty if `path` leads to no file.
std::string see_through(const Context& context, const std::string& path);

/// The same, for a launcher that has to be asked where it leads.
std::string see_through_launcher(Context& context, const std::string& path);

/// Why a toolkit's program cannot serve as a tool here ("is not executable"); empty if it can.
std::string tool_problem(const Context& context, const std::string& path);

struct NvccVersion {
  Version version;
  /// Why it is unknown.
  std::string problem;
};
/// An nvcc for another host is read, not run.
NvccVersion nvcc_version(Context& context, const std::string& nvcc);

/// The GPU architectures that it compiles for, with their "a" and "f" forms.
Strings nvcc_architectures(Context& context, const std::string& nvcc, const Version& version);

bool runs_here(const std::string& program);

}  // namespace cudaredist
