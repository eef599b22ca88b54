#pragma once

#include "emit/cmake_script.h"
#include "emit/view.h"

namespace cudaredist {

inline constexpr const char* inherited_rpath_option = "$<HOST_LINK:LINKER:--disable-new-dtags>";

struct TargetStyle {
  std::string space;
  /// A second namespace of aliases; empty for none.
  std::string alias_space;
  /// Only the targets that FindCUDAToolkit has.
  bool stock_only = false;
  /// An earlier call has made some of them in this directory.
  bool some_exist = false;
};

bool is_stock_target(const Component& component);

void emit_targets(CMakeScript& script, const View& view, const TargetStyle& style);

}  // namespace cudaredist
