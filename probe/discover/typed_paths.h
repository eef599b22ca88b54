#pragma once

// Turns paths as people type them into clean, absolute ones.

#include "base/variables.h"

namespace cudaredist {

class TypedPaths {
 public:
  /// A relative path is looked for in `bases`, and then in the current folder.
  TypedPaths(Strings bases, const Variables& environment);

  std::string absolute(std::string_view typed) const;
  /// The same for the input `what`. A URL is refused, and not repeated, as it may hold a password.
  std::string local(std::string_view typed, const std::string& what) const;
  /// From a CMake list or a search path.
  Strings list(std::string_view typed) const;

 private:
  Strings bases_;
  std::string home_;
};

}  // namespace cudaredist
