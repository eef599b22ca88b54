#pragma once

#include "base/text.h"

namespace cudaredist {

enum class BuildStep { Compiling, Linking };

/// The entries that a CMake list with generator expressions can have in the build tree. A condition
/// that only the generator can decide, such as $<CONFIG:Debug>, counts both ways.
Strings possible_entries(std::string_view list, BuildStep step);

}  // namespace cudaredist
