#pragma once

// One question of the module's, and the steps that all of them share.

#include "check/finding.h"
#include "protocol/answer.h"
#include "protocol/state.h"
#include "select/resolution.h"
#include "stage/view.h"

namespace cudaredist {

/// What only the full probe can do. The module runs that one when FETCH or DIAGNOSE is set.
struct Extensions {
  decltype(Request::fetch) fetch;
  std::function<std::string(Context&, const Request&, const Resolution&)> report;
};

/// The steps throw an Error with the text to show.
struct Call {
  /// `top` is where "/usr" and "/opt" hang, which only tests move.
  Call(ModuleRequest request, const Variables& environment, Extensions more = {},
       const std::string& top = {});

  /// Chooses the toolkit and stages its view. Refuses one that CMake's CUDA compiler is not from.
  void resolve();
  /// Shows each finding once. At the default level, errors are thrown.
  void report(const Findings& findings);
  /// Binds the rest of this configure, and the next one, to the toolkit.
  void commit();
  /// Records the CMake variables as those that the choice goes with, beside the first call's.
  void record_variables();
  void say(const std::string& line);
  Inventory& inventory() const { return *resolution.chosen; }

  const ModuleRequest asked;
  const Extensions extensions;
  State state;
  Context context;
  Request request;
  Resolution resolution;
  std::optional<View> view;
  Answer answer;

 private:
  void require_cached_compiler();
  void share_component_roots();
};

/// Does what the module asks. A failure is in the answer.
void perform(Call& call);

/// The main of both probes.
int run_probe(const Strings& arguments, const Extensions& extensions);

}  // namespace cudaredist
