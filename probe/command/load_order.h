#pragma once

#include "catalog/components.h"
#include "command/loader.h"

namespace cudaredist {

struct LoadedLibrary {
  /// The name that was asked for.
  std::string name;
  /// The real file; empty if it is not found.
  std::string path;
  const Component* component;
  int cuda_major = 0;
  /// The file that asks for it.
  std::string needed_by = {};
  /// It is opened while the program runs, so ldd does not show it.
  bool opened = false;
  /// The symbol versions that are asked of it and that it does not define.
  Strings missing_versions = {};
};

/// The CUDA libraries that a program or a module would load, in the loader's order.
std::vector<LoadedLibrary> cuda_libraries_of(const Context& context, Loader& loader,
                                             const Loader::Object& program);

}  // namespace cudaredist
