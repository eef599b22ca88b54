#pragma once

#include "stage/view.h"

namespace cudaredist {

/// LinkNeeds for several components, for builds that take one list.
struct LinkLine {
  Strings include_dirs;

  Strings library_dirs;
  Strings runtime_library_dirs;
  /// As -l takes them, in link order.
  Strings libraries;
  /// Those of `libraries` that must stay although the program calls nothing in them.
  Strings forced;
  bool inherited_rpath = false;
};

/// Without a library among `components`, links the runtime: static if there is one.
LinkLine link_line(const View& view, Components components);

}  // namespace cudaredist
