#pragma once

// The platform that the project is built for, and where its system files are.

#include "catalog/platforms.h"
#include "discover/inputs.h"

namespace cudaredist {

struct TargetPlatform {
  /// `named` is CUDARedist_PLATFORM, and `top` is where this machine's /etc is.
  TargetPlatform(const SystemInputs& inputs, const std::string& named, const std::string& top);

  const Platform& platform() const { return *platforms.at(0); }
  bool windows() const { return !platforms.empty() && platform().windows; }

  /// The likelier first; none if NVIDIA ships no toolkit for it.
  std::vector<const Platform*> platforms;
  std::string description;
  bool cross = false;
  /// Nothing says which of `platforms` is meant.
  bool ambiguous = false;
  std::string sysroot;
};

/// The folders that compilers and the loader search by themselves, so that we must not name them.
struct SystemFolders {
  /// The tops of the target's system files, in a cross build, and of this machine's.
  Strings roots() const;
  bool holds(const std::string& folder) const;
  Strings left_out_of(Strings folders) const;

  /// Where "/usr" and "/opt" hang, which only tests move.
  std::string top;
  std::string sysroot;
};

}  // namespace cudaredist
