#pragma once

#include "base/text.h"
#include "base/version.h"

namespace cudaredist {

/// A unit that NVIDIA versions and ships. Components name theirs.
struct Package {
  enum class Role {
    /// Has the toolkit's major.minor, or there is no usable compiler.
    Compiler,
    /// Is numbered like the toolkit.
    Core,
    /// Is built for one CUDA major, and numbered in its own way.
    Library,
    /// Is packaged apart, and works with any toolkit.
    Profiler,
    /// Is shipped and versioned apart, in one build per CUDA major.
    Product,
  };

  std::string_view name;
  Role role;
  /// Keys in NVIDIA's manifests, the usual one first.
  std::string_view archives;
  std::string_view conda;
  /// Without the "-cu12" that marks the CUDA major; empty if there is no wheel.
  std::string_view wheel;
  std::string_view debian;
  /// A header, then the macros that are the parts of the version.
  std::string_view version_macros = {};
  /// The first version for CUDA 11, 12 and 13; empty if the package's major is CUDA's.
  std::string_view first_versions = {};
  /// The package that this one was a part of before CUDA 13.
  std::string_view split_from = {};
  /// For a product: the stems of the variables that people set, as in CUDNN_ROOT.
  std::string_view variable_stems = {};
  /// For a product whose wheel does not unpack into a folder of its own name: that folder.
  std::string_view wheel_folder = {};

  /// Whether its libraries have a folder of their own in a classic toolkit.
  bool lies_apart() const { return name == "nvvm" || name == "cupti" || name == "sanitizer"; }
  bool is_product() const { return role == Role::Product; }
  bool follows_cuda_release() const { return role == Role::Compiler || role == Role::Core; }
  bool follows_cuda_major() const {
    return follows_cuda_release() || (role == Role::Library && first_versions.empty());
  }

  /// Whether a version of this package, even just a SONAME's number, can be for that CUDA major.
  bool fits(const Version& version, int cuda_major) const;
  /// The package that holds this one's files in that CUDA major.
  const Package& shipped_in(int cuda_major) const;
  /// The folder of NVIDIA's server that has its manifests.
  std::string redist_product() const;
  /// CUDNN_ROOT, CUDNN_PATH and the like.
  Strings root_variables() const;
};

const std::vector<Package>& all_packages();
const Package& package_named(std::string_view name);

}  // namespace cudaredist
