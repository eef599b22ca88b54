#pragma once

// The documents of --json. docs/schema.json describes them.

#include "command/diagnosis.h"
#include "command/link_line.h"
#include "fetch/cache.h"
#include "fetch/features.h"
#include "fetch/matrix.h"

namespace cudaredist {

std::string found_json(const Resolution& resolution, const View& view, const LinkLine& line);
std::string candidates_json(const Resolution& resolution);
std::string diagnosis_json(const Resolution& resolution, const Diagnosis& diagnosis);
std::string flags_json(const Strings& compile, const Strings& link,
                       const std::string& pkg_config_path);
std::string environment_json(const std::vector<std::pair<std::string, std::string>>& assignments);
/// `features` has one entry for each archive, or none.
std::string archives_json(const Archives& archives, const std::vector<Features>& features);
std::string cache_json(const std::string& folder, const std::vector<CacheEntry>& entries);
std::string error_json(const std::string& message);

std::string matrix_json(const Matrix& matrix);
std::string github_matrix(const Matrix& matrix);
std::string gitlab_matrix(const Matrix& matrix);
std::string presets_matrix(const Matrix& matrix);

}  // namespace cudaredist
