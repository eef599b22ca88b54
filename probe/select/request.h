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

/// What a build directory has chosen before, in this configure and in the last one.
struct History {
  /// The toolkit that an earlier call in this configure chose.
  Strings earlier_roots;
  /// The last choice, with fingerprints of the variables and the environment that it was made from.
  Strings roots;
  Strings variables;
  std::string environment;
  // What we gave CMake as its CUDA compiler and as CUDA_TOOLKIT_ROOT_DIR. Neither binds.
  std::string our_compiler;
  std::string our_legacy_root;
  CachedCompiler cached;
  bool language_enabled = false;
};

/// What CUDARedist_VERIFY, or a target's CUDAREDIST_VERIFY, says to do about another toolkit.
enum class VerifyLevel { Error, Warn, Off };

VerifyLevel parse_verify_level(std::string_view typed);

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
  /// The project has not run yet, so its variables cannot be compared with last time's.
  bool before_project = false;
  /// Whatever the toolkit lacks is going to be downloaded.
  bool completing = false;
  History history;
  /// Downloads what an order such as "12.9.1;cublas" names, and gives the roots. With `repair`,
  /// it also looks for damage in the cache. The probe itself has no such function.
  std::function<Strings(Context& context, const std::string& order, const Request& request,
                        bool repair)>
      fetch;

  Components wanted() const;
  bool asks_for(const Component* component) const { return has(required, component); }
};

/// From a list with commas, semicolons or blanks.
Components parse_components(std::string_view typed);

CachedCompiler read_cached_compiler(const std::string& file);

/// Throws for a CUDARedist_<c>_ROOT that would otherwise be ignored.
void check_component_roots(const Context& context);

}  // namespace cudaredist
