#pragma once

// Everything that a user or a project can set, apart from the environment. The module's request is
// parsed into this, and the command fills it from its options.

#include "base/text.h"
#include "base/version.h"

namespace cudaredist {

/// The CUDARedist_* inputs that can be a variable, an option of the command, or in the environment.
struct SharedOptions {
  std::string platform;
  std::string fetch;
  std::string mirror;
  std::string lock_file;
  std::string cache_dir;
  std::string timeout;
  std::string verify;
  std::string diagnose;
};

/// What CMake knows of the system that it builds for.
struct SystemInputs {
  std::string name;
  std::string processor;
  /// The processor as the compiler states it, which only some do.
  std::string compiler_processor;
  std::string pointer_size;
  std::string sysroot;
};

struct CompilerInputs {
  std::string cxx;
  /// The "g++" of CXX="ccache g++".
  std::string cxx_argument;
  std::string cxx_id;
  Version cxx_version;
  /// The include folders that the C or C++ compiler searches by itself.
  Strings implicit_includes;
  std::string cuda;
  std::string cuda_host;
  /// The command's --host-compiler, which beats every variable.
  std::string host_option;
  std::string architectures;
  /// CMAKE_<LANG>_FLAGS and their kin, for the configurations that can be built.
  NamedValues flags;
  Strings enabled_languages;

  const std::string& flags_in(std::string_view variable) const;
};

struct Inputs {
  /// False for the command, whose messages name options and not variables.
  bool from_module = false;
  /// Nothing but warnings and errors is to be printed.
  bool quiet = false;
  SharedOptions options;
  SystemInputs system;
  CompilerInputs compilers;

  // CUDARedist_ROOT, CUDAToolkit_ROOT and FindCUDA's CUDA_TOOLKIT_ROOT_DIR.
  std::string root;
  std::string toolkit_root;
  std::string legacy_root;
  /// Each CUDARedist_<c>_ROOT, and the variables such as CUDNN_ROOT that the catalog names.
  NamedValues component_roots;

  // CMake's own search paths and switches.
  std::string prefix_path;
  Strings include_and_library_path;
  bool skips_path = false;
  bool skips_standard_places = false;
  std::string python;
  std::string python3;
  std::string torch_dir;
  /// The site-packages that holds CUDARedist itself, if it was installed from its wheel.
  std::string own_site_packages;

  std::string source_dir;
  std::string binary_dir;
  std::string cmake_command;
  std::string generator;
  /// The cache entries without which a fresh configure would be another build.
  NamedValues kept_options;
  /// What the user gave Visual Studio as -T cuda=.
  std::string visual_studio_toolset;
  /// The CUDA release whose rules Visual Studio has loaded, by that option or by default.
  Version visual_studio_cuda;

  bool uses_visual_studio() const { return starts_with(generator, "Visual Studio"); }
};

}  // namespace cudaredist
