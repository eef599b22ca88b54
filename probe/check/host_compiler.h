#pragma once

// The one rule for nvcc's host compiler, which CMake, FindCUDA, run and doctor share.

#include "check/finding.h"
#include "discover/inventory.h"

namespace cudaredist {

struct HostCompiler {
  enum class Family { Unknown, Gcc, Clang, Msvc };
  /// Who chose it, which decides how another one is named.
  enum class Source { Default, Project, Substitute, Option, Cudahostcxx, Variable, Flag };

  std::string path;
  Family family = Family::Unknown;
  Version version;
  Source source = Source::Default;

  /// False if nvcc would use it anyway, or is told of it by a flag.
  bool must_be_named() const { return source != Source::Default && source != Source::Flag; }
  /// "gcc 12.2.0"
  std::string description() const;
  /// The line that tells of a substitute; empty for any other compiler.
  std::string note() const;
};

/// All the flags that nvcc is going to get, as far as we can see them.
Strings nvcc_flags(const Context& context);

/// The one that the user named, else the project's, else a supported one that is installed.
HostCompiler host_compiler_for(Inventory& inventory);

/// The sysroot that the build names, or that the compiler has of its own; empty if there is none.
std::string sysroot_of(Context& context, const HostCompiler& compiler);

/// The compiler against crt/host_config.h, and its glibc against crt/math_functions.h.
Findings check_host_compiler(Inventory& inventory, const HostCompiler& compiler);

}  // namespace cudaredist
