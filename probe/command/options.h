#pragma once

#include <optional>

#include "base/text.h"

namespace cudaredist {

/// The command line of `cudaredist`.
struct Options {
  std::string command;
  /// The command to run, the releases to fetch, the manifest, or "list" or "prune".
  Strings operands;

  Strings roots;
  std::string cuda;
  Strings components;
  Strings platforms;
  bool json = false;

  std::string fetch;
  std::string mirror;
  std::string cache_dir;
  std::string lock_file;

  std::string host_compiler;
  Strings architectures;
  std::string binary;
  bool build = false;
  std::string standard;

  bool cflags = false;
  bool libs = false;
  bool pkg_config_path = false;
  std::string shell;

  bool features = false;
  std::string product;

  int older_than = 0;
  bool dry_run = false;

  std::string format;
  std::string manifests;
  bool installed = false;
  bool all_patches = false;
};

/// Returns the exit status if that is all there is to do: after --help, or wrong usage.
std::optional<int> parse_options(Strings arguments, Options& options);

}  // namespace cudaredist
