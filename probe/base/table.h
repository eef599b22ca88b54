#pragma once

#include "base/text.h"

namespace cudaredist {

inline constexpr size_t page_width = 80;

/// Rows with their columns lined up, each line indented and ended.
std::string aligned(const std::vector<Strings>& rows, std::string_view indent = "  ");

/// `text` after `label`, folded to the page under its own start. Words are never broken.
std::string folded(std::string_view label, std::string_view text);

}  // namespace cudaredist
