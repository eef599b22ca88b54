#pragma once

// Where toolkits are looked for when no input binds.

#include "discover/python.h"
#include "select/request.h"
#include "select/resolution.h"

namespace cudaredist {

/// One step of the search. Steps run only until one has a winner.
using SearchStep = std::function<Candidates()>;

class Search {
 public:
  Search(Context& context, const Request& request) : context_(context), request_(request) {}

  /// In order of preference.
  std::vector<SearchStep> steps();
  /// The toolkits that CUDA_PATH, CUDA_HOME and the active environments point at.
  Candidates pointed_at();

  /// The toolkits of a root list, and a candidate for each entry that holds none.
  Candidates in_roots(Origin origin, const Strings& paths);
  /// The same for roots that we recorded ourselves; none if one of them is gone.
  Candidates in_recorded_roots(Origin origin, const Strings& roots);
  /// The toolkits that a list of prefixes forms. With `adopt`, one without nvcc takes that on PATH.
  Candidates in_prefixes(Origin origin, const Strings& paths, bool adopt = false);
  /// The framework whose CUDA comes first; null if there is none.
  const Framework* framework();
  /// The toolkits that a compiler can be a part of.
  Candidates around_compiler(Origin origin, const Place& place);

  /// A list without nvcc adopts one of these, rather than one from PATH.
  void adopt_from(Prefixes compilers) { adoptable_ = std::move(compilers); }
  /// Tried before those on PATH.
  void prefer_to_adopt(Prefixes compilers) { preferred_ = std::move(compilers); }

 private:
  Candidates from_list(Origin origin, const Prefixes& prefixes, bool adopt);
  Candidates each_alone(Origin origin, const Prefixes& prefixes);

  Candidates in_prefix_path();
  Candidates in_python_environments();
  Candidates in_virtual_environments();
  Candidates in_conda_environment();
  Candidates in_cuda_variables();
  Candidates on_path();
  Candidates in_standard_places();
  Candidates hold_back_wheels(const Candidates& candidates);
  std::vector<Place> compilers_on_path();

  Context& context_;
  const Request& request_;
  std::optional<Prefixes> adoptable_;
  Prefixes preferred_;
  std::optional<std::vector<Framework>> frameworks_;
  Candidates wheels_without_nvcc_;
};

}  // namespace cudaredist
