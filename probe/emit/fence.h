#pragma once

#include "emit/view.h"

namespace cudaredist {

/// Marks a fence's folder.
inline constexpr const char* fence_record_name = "cudaredist-fence.txt";

/// A compiler always searches /usr/include and the like, and would take from there a header that
/// the toolkit lacks. Where those folders have another CUDA release, this makes a folder that stops
/// such an #include with the fix. It must be searched after all others but the compiler's own.
/// Returns the folder; empty if none is needed.
std::string update_fence(const View& view);

}  // namespace cudaredist
