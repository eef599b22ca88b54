#pragma once

#include <optional>

#include "discover/context.h"

namespace cudaredist {

/// Searches for libraries as the dynamic loader would, without loading any.
class Loader {
 public:
  struct Object {
    /// As it was opened, which is what $ORIGIN stands for.
    std::string path;
    Binary binary;
  };

  explicit Loader(Context& context) : context_(context) {}

  /// Where `name` is found for the last of `chain`, which runs from the program down. Empty if
  /// nowhere.
  std::string locate(const std::string& name, const std::vector<Object>& chain);

 private:
  Strings system_candidates(const std::string& name);

  Context& context_;
  std::optional<Strings> cached_;
};

}  // namespace cudaredist
