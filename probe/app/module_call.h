#pragma once

#include <optional>

#include "check/finding.h"
#include "emit/cmake_script.h"
#include "emit/view.h"
#include "select/request.h"
#include "select/resolution.h"

namespace cudaredist {

/// The steps that all of the module's questions share. They throw an Error with the text to show.
class ModuleCall {
 public:
  ModuleCall(Context& context, CMakeScript& script);

  const std::string& variable(const std::string& name) const { return context.variables.get(name); }
  /// Chooses the toolkit, and refuses one that CMake's cached CUDA compiler is not from.
  void resolve();
  /// Warnings and annotations go into the script; errors are thrown.
  void report(const Findings& findings);
  /// Makes the view, and binds the rest of this configure and the next one to the toolkit.
  void commit();
  /// Records the CMake variables as those that the choice goes with; `as_alternative`, beside the
  /// first.
  void remember_variables(bool as_alternative);
  void say(const std::string& line);

  Context& context;
  CMakeScript& script;
  Request request;
  Resolution resolution;
  std::optional<View> view;

 private:
  bool is_compiled_through_view() const;
  void require_cached_compiler() const;
  void share_component_roots();
  void keep(const char* name, const std::string& value);

  bool quiet_;
};

}  // namespace cudaredist
