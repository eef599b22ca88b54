#pragma once

// The view: the chosen toolkit in the classic shape that nvcc and other tools expect.

#include "discover/inventory.h"

namespace cudaredist {

/// This only says where things are. staging.h makes them.
struct View {
  /// `home` is the folder for all that is made for this toolkit.
  View(Inventory& chosen, std::string home_folder);

  /// The nvcc to call; empty if there is none.
  std::string compiler() const;
  /// Has cudart under a name that -l finds.
  std::string library_folder() const;
  /// Has the driver's libraries for linking. Never for an RPATH.
  std::string stubs_folder() const { return home + "/stubs"; }
  /// Has them under their SONAMEs, for the linker to resolve other libraries' needs.
  std::string indirect_stubs_folder() const { return home + "/stubs/indirect"; }
  /// Has cuDNN and the like, under the names that other projects' finders look for.
  std::string products_folder() const { return home + "/products"; }
  /// Has the toolkit's programs, and no others.
  std::string tools_folder() const;

  std::string file_of(const Item& item) const;
  /// The same, but a stub under a name that CMake does not take for a shared library, and so gives
  /// no RPATH.
  std::string file_to_link(const Item& item) const;
  /// The folder in which -l finds a library.
  std::string link_folder_of(const Item& item) const;
  /// The toolkit's own items, and those of the products among `wanted`.
  std::vector<const Item*> items_for(const Components& wanted) const;

  Inventory& inventory;
  std::string home;
  /// Parts from elsewhere that have to win over the toolkit's own copy.
  std::vector<const Item*> overlays;
  /// False for a toolkit that has the classic shape already, and so is its own view.
  bool linked = false;
  std::string folder;
};

}  // namespace cudaredist
