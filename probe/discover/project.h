#pragma once

// What a project's targets do with CUDA, from the survey that the module makes of them.

#include "discover/prefix.h"

namespace cudaredist {

/// A folder, file or name, and the target that it is set on.
struct Setting {
  std::string value;
  std::string target;
};

using Settings = std::vector<Setting>;

/// A CUDA library that is linked by path, or by a name such as -lcublas.
struct LinkedLibrary : Setting {
  const Component* component;
};

struct Project {
  // Names of targets.
  Strings programs;
  /// The programs, shared libraries and modules.
  Strings binaries;
  /// Those of `binaries` that link CUDA's libraries.
  Strings linking;
  /// All that have sources to compile.
  Strings compiled;

  /// All that is linked, through our targets or not.
  Components components;
  std::vector<LinkedLibrary> libraries;
  Strings architectures;

  // What the targets that use CUDA set, or get from their dependencies.
  Settings include_dirs;
  Settings compile_options;
  Strings link_dirs;
  Strings link_options;
};

/// `survey` is the text that survey.cmake wrote.
Project read_project(std::string_view survey);

/// Whether a target is named as FindCUDAToolkit's are.
bool is_stock_name(const std::string& target);

/// The "cublas" of "-lcublas", and the "libcublas.so" of "-l:libcublas.so".
std::string without_link_option(const std::string& item);

}  // namespace cudaredist
