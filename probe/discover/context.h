#pragma once

// Everything outside the disk that a search depends on.

#include <memory>

#include "base/fix.h"
#include "base/runner.h"
#include "discover/target_platform.h"
#include "discover/typed_paths.h"

namespace cudaredist {

struct Prefix;
using Prefixes = std::vector<std::shared_ptr<Prefix>>;

/// What a path turned out to hold.
struct Place {
  Prefixes prefixes;
  /// Why it holds nothing.
  std::string problem;
};

/// What an nvcc says of itself.
struct NvccFacts {
  Version version;
  /// The GPU architectures that it compiles for, with their "a" and "f" forms.
  Strings architectures;
  /// Why the version is unknown.
  std::string problem;
};

struct Context {
  /// `top` is where "/usr" and "/opt" hang, which only tests move.
  Context(Inputs given, Variables process, const std::string& top = {});

  const Inputs inputs;
  const Variables environment;
  /// Each from `inputs`, else from the environment.
  const SharedOptions options;
  const TypedPaths paths;
  const TargetPlatform target;
  const SystemFolders system;
  const Runner runner;
  /// Each CUDARedist_<c>_ROOT that is set; the CMake variables come first.
  NamedValues component_roots;

  // What has been read so far, by path, so that each toolkit has one identity.
  std::map<std::string, Place> places;
  std::map<std::string, NvccFacts> compilers;
};

/// The folder for downloads and views. Throws if the user has none.
std::string cache_folder(const Context& context);
/// Whether conda-build or rattler-build is running the build.
bool is_conda_build(const Context& context);
/// Whether conda, Nix or Spack is running the build. They manage RPATHs themselves.
bool is_packager_build(const Context& context);

/// Whether the user has named a toolkit, by a root or as a release to fetch.
bool names_a_root(const Context& context);

/// How the user spells the input CUDARedist_<name>.
std::string input_name(const Context& context, const std::string& name);
/// What the user types to give the input CUDARedist_<name> that value.
Fix setting(const Context& context, const std::string& name, const std::string& value);

}  // namespace cudaredist
