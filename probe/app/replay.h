#pragma once

#include <functional>

#include "base/text.h"

namespace cudaredist {

/// Gives `answer()`, or what it gave before if the arguments, the environment and every path that
/// it looked at are just as they were. Earlier answers are kept in the argument "state_dir".
std::string answer_or_replay(const Strings& arguments, const Strings& environment,
                             const std::function<std::string()>& answer);

}  // namespace cudaredist
