#pragma once

#include "select/request.h"

namespace cudaredist {

/// Makes sure that the cache has what `order` and `request` need, and gives the archives' roots.
Strings fetch_toolkit(Context& context, const std::string& order, const Request& request,
                      bool repair);

}  // namespace cudaredist
