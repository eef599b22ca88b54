#pragma once

// For builds that do not use the module.

#include "command/link_line.h"

namespace cudaredist {

Strings compile_flags(const LinkLine& line);
/// In a spelling that gcc, clang and nvcc all take; on Windows, MSVC's.
Strings link_flags(const Context& context, const LinkLine& line);

/// Writes one .pc file for each library, and returns their folder.
std::string update_pkg_config(const View& view);

}  // namespace cudaredist
