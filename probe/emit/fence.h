#pragma once

#include "emit/view.h"

namespace cudaredist {

/// A compiler always searches /usr/include and the like. Where those have another CUDA release,
/// this makes a folder to search just before them: it has the toolkit's own copy of each such
/// header, or an #error with the fix. Headers that one of `later_folders` has are left to that.
/// Returns the folder; empty if none is needed.
std::string update_fence(const View& view, const Strings& later_folders = {});

}  // namespace cudaredist
