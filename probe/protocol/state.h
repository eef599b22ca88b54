#pragma once

// What the probe keeps in the build directory between calls.

#include "protocol/module_request.h"
#include "select/request.h"

namespace cudaredist {

/// What the calls of one configure pass on to each other.
struct ConfigureState {
  /// The toolkit that the override took before the project asked.
  Strings provisional_roots;
  /// Component roots can be set in one directory only, but the toolkit is the whole build's.
  NamedValues component_roots;
  /// The packages whose targets have been made, and the products that were asked for.
  Strings packages;
  Strings products;
  /// Fingerprints of the findings that were shown.
  Strings reported;
  bool diagnosed = false;
  /// A call has required nvcc, so the architectures matter.
  bool needs_nvcc = false;
  /// The toolkit's nvcc, which is run only once in a configure.
  std::string nvcc;
  NvccFacts nvcc_facts;
  /// The environment variables that we have set, and what the user had in them.
  NamedValues given;
  NamedValues replaced;
};

struct State {
  History history;
  /// The "Found ..." lines that were printed, which CMake's modules do not repeat.
  Strings announced;
  ConfigureState configure;
};

/// Without what `request` shows to be out of date.
State load_state(const ModuleRequest& request);
void save_state(const ModuleRequest& request, const State& state);

/// `environment` as the user had it, before this configure was steered through it.
Variables users_environment(Variables environment, const ConfigureState& state);

}  // namespace cudaredist
