#pragma once

// The checks that are cheap and certain enough for every configure.

#include "check/driver.h"
#include "select/request.h"

namespace cudaredist {

/// Those that bear on a find_package call. Architectures wait until they are final.
Findings check_request(Inventory& inventory, const Request& request);

/// Those that bear on compiling .cu files, for the architectures in the variables and the flags.
Findings check_device_targets(Inventory& inventory);

/// Has Clang read the headers in `view` with `flags`, since no table says which Clang can.
Findings check_clang(Inventory& inventory, const std::string& clang, const std::string& view,
                     const Strings& flags);

Components whole_catalog();

}  // namespace cudaredist
