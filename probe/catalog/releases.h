#pragma once

// What NVIDIA's manifests do not say about a release. An installed toolkit is asked instead.

#include "base/text.h"
#include "base/version.h"

namespace cudaredist {

struct Release {
  /// The newest patch that we know of.
  std::string_view newest;
  int highest_gcc;
  /// The first _MSC_VER that it refuses.
  int refused_msvc;
  /// The Linux driver branch that came with it; 0 if we have no record.
  int driver;
  /// Without the "a" and "f" forms.
  std::string_view architectures;

  Version version() const { return Version::parse(newest).release(); }
  Strings all_architectures() const;
};

/// Oldest first.
const std::vector<Release>& all_releases();
/// Null for a release that we do not know.
const Release* find_release(const Version& cuda);

/// Sorts plain architecture numbers, and adds the "a" and "f" forms which that release takes.
Strings with_architecture_forms(const Strings& numbers, const Version& cuda);

/// Of the builds that a product offers, the one for this toolkit: of its major, the newest that it
/// has reached, else the oldest. Unknown if there is none.
Version best_variant(std::vector<Version> variants, const Version& cuda);

/// The oldest Linux driver branch that runs programs built with this CUDA major; 0 if unknown.
int oldest_driver_for(int cuda_major);
/// The newest release that came with this driver branch or an older one; null if none did.
const Release* release_of_driver(int branch);

}  // namespace cudaredist
