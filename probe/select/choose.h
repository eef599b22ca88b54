#pragma once

#include "select/request.h"
#include "select/resolution.h"

namespace cudaredist {

/// Picks the toolkit, and records why each other one lost.
Resolution choose(Context& context, const Request& request);

/// Every toolkit that the search would meet, not yet judged.
Candidates installed_toolkits(Context& context, const Request& request, bool only_roots = false);

}  // namespace cudaredist
