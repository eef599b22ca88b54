#pragma once

#include <map>

#include "catalog/components.h"

namespace cudaredist {

/// The toolkit's headers that code can start from, with their components, in a folder that has the
/// entries `names`. Those below a subfolder need not be there. Left out are the headers that work
/// with any release: the driver's, NVTX's and the products'.
std::map<std::string, const Component*> toolkit_headers_among(const Strings& names);

}  // namespace cudaredist
