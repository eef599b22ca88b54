#pragma once

// Tables of manifests, the cache and matrices.

#include "fetch/cache.h"
#include "fetch/features.h"
#include "fetch/matrix.h"

namespace cudaredist {

/// `features` has one entry for each archive, or none.
std::string archives_text(const Archives& archives, const std::vector<Features>& features);
std::string cache_text(const std::vector<CacheEntry>& entries, std::int64_t now);
std::string matrix_text(const Matrix& matrix);
std::string left_out_text(const Matrix& matrix);

}  // namespace cudaredist
