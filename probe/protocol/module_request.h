#pragma once

// What the CMake module asks. cmake/private/ask.cmake writes it, with the same fields.

#include "discover/inputs.h"

namespace cudaredist {

struct ModuleRequest {
  enum class Action {
    /// The override has been included, and the project has not run yet.
    Start,
    Find,
    /// CheckLanguage has been included, so CMake may soon try a CUDA compiler.
    CheckLanguage,
    EnableLanguage,
    /// The configure has ended, so the compilers and flags are final.
    Finish,
    FilterArchitectures,
  };
  /// The name in find_package.
  enum class Package { CudaRedist, CudaToolkit, Cuda };

  Action action = Action::Find;
  Inputs inputs;

  // The arguments of find_package.
  Package package = Package::CudaRedist;
  std::string version;
  Strings required;
  Strings optional;
  bool must_be_found = false;
  /// The architectures to filter, or the CUDA targets that the project links and nobody has made.
  Strings names;

  /// The build directory's _cudaredist folder.
  std::string state_dir;
  /// Where CMake records the CUDA compiler; empty if it is about to throw that away.
  std::string compiler_file;
  bool overriding = false;
  /// False in a new build directory, and after "cmake --fresh".
  bool has_cache = false;
  /// Whether this configure has asked before.
  bool continues = false;
  bool in_project = false;
  bool in_script = false;
  bool skips_rpath = false;
  bool skips_install_rpath = false;
  std::string wheel_root;
};

/// Throws if the text is malformed, or is from a module of another version.
ModuleRequest parse_module_request(std::string_view text);

}  // namespace cudaredist
