#pragma once

// What happens when a project is installed.

#include "stage/build_record.h"

namespace cudaredist {

/// Gives each installed binary that uses the toolkit the RPATH that is right where it now lies,
/// and takes out what leads to a view or a stub. Returns the lines to tell the user.
Strings finish_installation(Build& build, const std::string& prefix, const Strings& files);

/// What `binaries` need of the toolkit at run time: each file, and its name in the bundle.
NamedValues bundle_for(Build& build, const Strings& binaries);

/// The licence texts of an item's package, as far as its installation has them.
Strings licence_files(Inventory& inventory, const Item& item);

}  // namespace cudaredist
