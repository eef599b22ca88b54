#pragma once

#include <optional>

#include "base/text.h"
#include "base/version.h"

namespace cudaredist {

/// The number in `#define name number`, following up to a few macros that name another.
std::optional<int> macro_number(std::string_view source, std::string_view name);

/// The version whose parts are the macros `names` of a header, as far as it defines them.
Version header_version(const std::string& path, const Strings& names);

}  // namespace cudaredist
