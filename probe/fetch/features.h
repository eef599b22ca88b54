#pragma once

#include "discover/context.h"

namespace cudaredist {

/// What an unpacked archive holds. Paths are relative to its top folder.
struct Features {
  Strings executables;
  Strings headers;
  Strings shared_libraries;
  Strings static_libraries;
  Strings stubs;
  Strings python_modules;
  /// The "12" of lib/12.
  Strings cuda_folders;
  Strings provides;
  /// Without those that it provides itself.
  Strings needs;
  Strings architectures;

  /// Each list with the name that reports give it.
  std::vector<std::pair<const char*, const Strings*>> named() const;
};

/// Architectures are left empty without `cuobjdump`.
Features features_of(Context& context, const std::string& root, const std::string& cuobjdump);

}  // namespace cudaredist
