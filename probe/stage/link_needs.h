#pragma once

// What a library of the toolkit needs when it is linked and when it is loaded.

#include "discover/inventory.h"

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

/// The toolkit's item that `name`, an entry of a binary's needed libraries, means; else null.
const Item* item_needed_as(Inventory& inventory, const std::string& name);
/// `items`, and all of the toolkit's shared libraries that they need or open in turn.
std::vector<const Item*> with_loaded(Inventory& inventory, std::vector<const Item*> items);

}  // namespace cudaredist
