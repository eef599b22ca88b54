#pragma once

#include <functional>

#include "catalog/components.h"
#include "discover/context.h"

namespace cudaredist {

/// What CMake recorded when it set up the CUDA language in this build directory.
struct CachedCompiler {
  std::string path;
  bool is_clang = false;
  std::string toolkit_root;
  Version toolkit_version;

  bool exists() const { return !path.empty(); }
  /// The compiler itself, or for Clang the nvcc of the toolkit that it uses.
  std::string nvcc() const;
};

/// What a build directory keeps between runs, and between the calls of one run.
struct Memory {
  /// The toolkit that an earlier call in this configure chose.
  Strings earlier_roots;
  /// The last choice, with fingerprints of what it was made from. The variables have two: at the
  /// call, and after the project has cached more of them.
  Strings roots;
  Strings variables;
  std::string environment;
  /// The value that we gave CMake as its CUDA compiler.
  std::string our_compiler;
  CachedCompiler cached;
  bool language_enabled = false;
};

struct Request {
  VersionRange range;
  Components required;
  Components optional;
  /// Looked for beyond the toolkit like optional ones, but never downloaded.
  Components sought;
  /// A toolkit with nvcc wins over an earlier one without.
  bool prefer_nvcc = false;
  /// The caller is going to take other toolkits off CPATH.
  bool cleans_cpath = false;
  /// Only the earlier call's toolkit is in question, whatever roots are set by now.
  bool rechecking = false;
  /// Judge the candidates after the winner too.
  bool judge_all = false;
  Memory memory;
  /// Downloads what CUDARedist_FETCH names and gives the roots. With `mend`, it also looks for
  /// files that have gone from the cache.
  std::function<Strings(const std::string& releases, const Request& request, bool mend)> fetch;

  Components wanted() const;
  bool asks_for(std::string_view name) const { return has(required, &component_named(name)); }
};

/// From a list with commas, semicolons or blanks.
Components parse_components(std::string_view typed);

CachedCompiler read_cached_compiler(const std::string& file);

/// Throws for a CUDARedist_<c>_ROOT that would otherwise be ignored.
void check_component_roots(const Context& context);

}  // namespace cudaredist
