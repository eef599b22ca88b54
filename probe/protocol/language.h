#pragma once

// Gives the toolkit's compiler to CMake's CUDA language.

#include "protocol/call.h"

namespace cudaredist {

/// Sets CUDACXX and CUDAHOSTCXX. With CMAKE_CUDA_COMPILER set in their place, check_language()
/// would test nothing, and a project could not fall back to the CPU.
void offer_compiler(Call& call);
/// Makes CMake find no CUDA compiler, so that another toolkit's does not step in.
void withhold_compiler(Call& call);
/// The same as offer_compiler, with the flags and checks of a language that is about to be set up.
void prepare_language(Call& call);

/// What the configure can say of compiling .cu files with this toolkit.
Findings check_compilers(Call& call);

}  // namespace cudaredist
