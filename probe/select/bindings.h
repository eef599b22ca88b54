#pragma once

// The inputs that name a toolkit, and so never fall through to another.

#include "select/search_order.h"

namespace cudaredist {

/// What we make CUDACXX end in for a toolkit without nvcc, so that no other toolkit's steps in.
inline constexpr const char* no_compiler = "/no-nvcc";

struct Binding {
  Origin origin = Origin::Root;
  /// Roots, a compiler or an order to fetch; none if the input is not set.
  Strings values;

  explicit operator bool() const { return !values.empty(); }
};

struct Bindings {
  Binding compiler;
  Binding root;
  Binding fetch;
  Binding compilers_root;
  /// Of an earlier call in this configure.
  Strings earlier_roots;

  bool any() const { return compiler || root || fetch || compilers_root || !earlier_roots.empty(); }
  /// Whether a package's requirements bind, which the user did not name here.
  bool is_pinned() const {
    return root && (root.origin == Origin::PipBuild || root.origin == Origin::CondaBuild);
  }
  /// The input that a failure should name.
  Origin origin() const;
};

/// The enabled compiler, an earlier call, and the CMake variables.
Bindings bindings_in_variables(Context& context, const Request& request);
Bindings bindings_in_environment(Context& context, const Request& request);

/// Whether CUDARedist_FETCH says to download only what an installed toolkit lacks.
bool fetches_missing(const Context& context);

/// The candidates that all of `bindings` allow. If they disagree, `resolution` gets the failure.
Candidates bound_candidates(Context& context, const Request& request, Search& search,
                            const Bindings& bindings, Resolution& resolution);

/// The program in a compiler setting such as "nvcc -ccbin g++", as a full path if it can be found.
std::string compiler_program(const Context& context, std::string_view setting);
/// The Clang that the user has named as the CUDA compiler; empty if there is none.
std::string named_clang(const Context& context);

/// These change when a build directory should choose afresh, and when the shell is another.
std::string variables_fingerprint(Context& context, const Request& request);
std::string environment_fingerprint(const Context& context);

}  // namespace cudaredist
