#pragma once

// What a configure leaves in the build directory for the launcher, which is the copy of the probe
// that each compile and link runs through.

#include <optional>

#include "base/path.h"
#include "stage/view.h"

namespace cudaredist {

struct BuildRecord {
  // What a compile needs in order to pass without another look at the toolkit.
  std::string verify;
  Version cuda;
  std::string runtime_dir;
  /// The include folders that have nothing but this toolkit's headers.
  Strings own_includes;
  std::string tools_folder;

  // What it takes to read the toolkit again, whatever the environment is by then.
  Strings roots;
  NamedValues component_roots;
  std::string platform;
  std::string sysroot;
  std::string fetch;
  std::string view_home;
  std::string nvcc;
  NvccFacts nvcc_facts;

  std::string source_dir;
  std::string binary_dir;
  /// The LD_LIBRARY_PATH that the configure has already warned about.
  std::string loader_path;
  /// False in a cross build, under a packager that manages RPATHs, and with CMAKE_SKIP_RPATH.
  bool adds_rpath = false;
  bool skips_install_rpath = false;
  /// Where scikit-build-core lays out the wheel; empty in any other build.
  std::string wheel_root;
  /// Each package's version. When one changes, what was compiled against it is rebuilt.
  NamedValues versions;
};

/// Every compile that uses the toolkit's headers depends on this file.
inline constexpr const char* toolkit_stamp_name = "toolkit.stamp";
inline constexpr const char* launcher_name = host_is_windows ? "launcher.exe" : "launcher";

/// `record` with all that `view` and its context tell.
BuildRecord describe_build(const View& view, BuildRecord record);
/// Writes the record, the stamp and the launcher into `folder`, where they are out of date.
void stage_build(const std::string& folder, const BuildRecord& record);

/// A configured build directory, as a build step or an installation sees it.
class Build {
 public:
  /// Throws if `state_dir` has no record of this version.
  explicit Build(std::string state_dir);

  /// Both read the toolkit on the first call, and throw if it has gone.
  Inventory& inventory();
  const View& view();

  const std::string folder;
  const BuildRecord record;

 private:
  std::optional<Context> context_;
  std::shared_ptr<Inventory> inventory_;
  std::optional<View> view_;
};

}  // namespace cudaredist
