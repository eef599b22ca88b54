#pragma once

// Keeps a binary that uses CUDA on the toolkit, where CMake leaves that to chance.

#include "stage/build_record.h"
#include "verify/command_line.h"

namespace cudaredist {

/// A CUDA library that one of a link's shared libraries needs, itself or through another.
struct IndirectNeed {
  std::string library;
  std::string name;
  /// Whether that library's own RPATH leads to a copy.
  bool reached;
};

std::vector<IndirectNeed> indirect_needs(const LinkCommand& link);

/// Adds to `command` the folders for bare -l names, the RPATH, and what the loader would not find
/// through that. They come after the project's own.
void repair_link(Build& build, const LinkCommand& link, const std::vector<IndirectNeed>& indirect,
                 Strings& command);

/// Gives the linker an option, whether `command` runs it directly or through a compiler.
Strings for_linker(const Strings& command, const Strings& options);

}  // namespace cudaredist
