#pragma once

#include "discover/inventory.h"

namespace cudaredist {

/// A toolkit, or a path that was named as one.
struct Candidate {
  /// What led to it: "CUDA_HOME", "PATH"...
  std::string origin;
  std::string path;
  /// Null if the path holds no toolkit.
  std::shared_ptr<Inventory> inventory;
  /// Why it lost; empty for the winner.
  std::string reason;
  std::string fix;
  /// Whether it would serve the request.
  bool serves = false;
  bool judged = false;
  /// It lost only to the flags or variables around it.
  bool shadowed = false;

  std::string version_text() const;
};

using Candidates = std::vector<Candidate>;

struct Resolution {
  Candidates candidates;
  /// Null if none serves.
  std::shared_ptr<Inventory> chosen;
  std::string origin;
  /// What was wanted and not found, and one thing to type.
  std::string headline;
  std::string fix;
  /// One line each, about what was passed over.
  Strings notes;
};

}  // namespace cudaredist
