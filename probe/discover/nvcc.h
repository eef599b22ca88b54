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

/// Runs nvcc once to ask it. An nvcc for another host is read, not run.
const NvccFacts& nvcc_facts(Context& context, const std::string& nvcc);

bool runs_here(const std::string& program);

}  // namespace cudaredist
