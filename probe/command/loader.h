#pragma once

#include <vector>

#include "discover/context.h"
#include "discover/system_libraries.h"

namespace cudaredist {

/// Searches for libraries as the dynamic loader would, without loading any.
class Loader {
 public:
  struct Object {
    /// As it was opened, which is what $ORIGIN stands for.
    std::string path;
    Binary binary;
  };

  explicit Loader(const Context& context) : context_(context), system_(context) {}

  /// Where `name` is found for the last of `chain`, which runs from the program down. Empty if
  /// nowhere.
  std::string locate(const std::string& name, const std::vector<Object>& chain);

 private:
  Strings expand(const std::string& search_path, const std::string& origin);
  std::string token_value(const char* key, const char* usual);

  const Context& context_;
  SystemLibraries system_;
  std::optional<std::string> diagnostics_;
};

}  // namespace cudaredist
