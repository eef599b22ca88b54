#pragma once

// What package managers wrote down: conda-meta, dist-info, version.json and the folder names of
// archives and of Nix's and Spack's stores.

#include "discover/prefix.h"

namespace cudaredist {

struct PackageRecord {
  /// As its package manager spells it.
  std::string name;
  Version version;
  /// 0 if the record does not say.
  int cuda_major = 0;
  /// Its file or folder among the prefix's records; empty if it has none.
  std::string file = {};
};

class Records {
 public:
  /// What `prefix` has recorded for `package`. Wheels for two CUDA majors give two records.
  std::vector<PackageRecord> of(const Prefix& prefix, const Package& package);
  /// The one record that can be for this CUDA major, or an empty one.
  PackageRecord for_cuda(const Prefix& prefix, const Package& package, int cuda_major);

 private:
  struct Entry {
    Version version;
    std::string file;
  };
  using Entries = std::multimap<std::string, Entry>;
  const Entries& entries_of(const Prefix& prefix);

  std::map<std::string, Entries> by_folder_;
};

/// The package and version that a folder such as "cuda_nvcc-linux-x86_64-12.9.86-archive" names.
std::pair<const Package*, PackageRecord> record_in_name(const std::string& folder);

/// Package keys and versions from an installer's version.json; none if it cannot be read.
std::map<std::string, Version> read_version_json(const std::string& path);

}  // namespace cudaredist
