#pragma once

// The outcome of a search: the chosen toolkit, and why each other one lost.

#include "discover/inventory.h"

namespace cudaredist {

/// What led to a candidate.
enum class Origin {
  EarlierCall,
  CudaCompiler,
  Cudacxx,
  Root,
  RootOption,
  ToolkitRoot,
  LegacyRoot,
  CudaPathFlag,
  VisualStudioToolset,
  Fetch,
  BuildDirectory,
  PipBuild,
  CondaBuild,
  Framework,
  OwnSitePackages,
  PrefixPath,
  LibraryPath,
  Python,
  Python3,
  VirtualEnv,
  CondaPrefix,
  CudaPath,
  CudaHome,
  Path,
  StandardPlace,
};

const char* origin_name(Origin origin);

enum class Verdict {
  Unjudged,
  Serves,
  // These would serve, but another is taken.
  ComesLater,
  Excluded,
  HasNoNvcc,
  NotFrameworks,
  // These cannot serve.
  Unusable,
  WrongVersion,
  PartRefused,
  Shadowed,
  Conflicts,
};

/// A toolkit, or a path that was named as one.
struct Candidate {
  Origin origin;
  std::string path;
  /// Null if the path holds no toolkit.
  std::shared_ptr<Inventory> inventory;
  Verdict verdict = Verdict::Unjudged;
  /// The particulars of the verdict, such as "has no cufft".
  std::string detail = {};
  Fix fix = {};

  bool serves() const { return verdict >= Verdict::Serves && verdict < Verdict::Unusable; }
  /// Why it lost; empty for the winner.
  std::string reason() const;
  std::string version_text() const;
};

using Candidates = std::vector<Candidate>;

struct Resolution {
  Candidates candidates;
  /// Null if none serves.
  std::shared_ptr<Inventory> chosen;
  Origin origin = Origin::StandardPlace;
  /// What was wanted and not found, and one thing to type.
  std::string headline;
  Fix fix;
  /// One line each, about what was passed over.
  Strings notes;
};

/// Every candidate, with why it won or lost.
std::string candidates_text(const Resolution& resolution);
/// What was wanted, what was found where, and one thing to type.
std::string failure_text(const Resolution& resolution);

}  // namespace cudaredist
