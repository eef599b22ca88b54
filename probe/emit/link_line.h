#pragma once

#include "emit/view.h"

namespace cudaredist {

/// What linking one item takes, beside its own file.
struct LinkNeeds {
  /// In link order.
  std::vector<const Item*> libraries;
  /// Those that the program must name itself, since the library would not find our copy.
  std::vector<const Item*> forced;
  /// The program needs an RPATH, which its libraries inherit, in place of a RUNPATH.
  bool inherited_rpath = false;
  bool cxx_runtime = false;
  Strings system_libraries;
};

LinkNeeds link_needs(Inventory& inventory, const Item& item);

/// What is made beside the view for builds that do not use the module.
struct SideFolders {
  explicit SideFolders(const View& view);

  /// From View::update_products and update_fence.
  std::string products;
  std::string fence;
};

/// LinkNeeds for several components, for builds that take one list.
struct LinkLine {
  Strings include_dirs;
  /// These go after all other include folders.
  Strings fence_flags;
  Strings library_dirs;
  Strings runtime_library_dirs;
  /// As -l takes them, in link order.
  Strings libraries;
  /// Those of `libraries` that must stay although the program calls nothing in them.
  Strings forced;
  bool inherited_rpath = false;
};

/// Without a library among `components`, links the runtime: static if there is one.
LinkLine link_line(const View& view, const SideFolders& folders, Components components);

}  // namespace cudaredist
