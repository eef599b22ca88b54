#pragma once

#include "check/finding.h"
#include "discover/inventory.h"

namespace cudaredist {

struct HostCompiler {
  enum class Family { Unknown, Gcc, Clang, Msvc };
  std::string path;
  Family family = Family::Unknown;
  Version version;
  /// False if nvcc would use it anyway, or is told of it by a flag.
  bool must_be_named = false;

  /// "gcc 12.2.0"
  std::string description() const;
};

/// All the flags that nvcc is going to get, as far as we can see them.
std::string nvcc_flags(const Context& context);

/// The host compiler in those flags or in NVCC_CCBIN; empty if none.
std::string named_by_nvcc_options(const Context& context);

/// The host compiler that nvcc is going to get: the one that the user named, else the project's.
HostCompiler host_compiler_for(Inventory& inventory);

/// The compiler against crt/host_config.h, and its glibc against crt/math_functions.h.
Findings check_host_compiler(Inventory& inventory, const HostCompiler& compiler);

}  // namespace cudaredist
