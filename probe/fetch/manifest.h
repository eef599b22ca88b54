#pragma once

#include <optional>

#include "base/text.h"
#include "base/version.h"

namespace cudaredist {

struct Archive {
  /// The manifest that lists it: "cuda" and "12.9.1".
  std::string product;
  std::string release;

  std::string package;
  std::string version;
  std::string platform;
  /// The CUDA version that this build is for; unknown if there is only one build.
  Version cuda;
  std::string relative_path;
  std::string sha256;
  std::optional<std::uint64_t> size;
  std::string license;
};

using Archives = std::vector<Archive>;

/// At most 16 MB of a file, and one byte more if it is longer.
std::string read_json_text(const std::string& path);

/// `name` is the file's path, for errors and as the last resort for its product and release.
Archives parse_manifest(std::string_view text, const std::string& name);
Archives read_manifest(const std::string& path);

/// The "12.9.1" of ".../redistrib_12.9.1.json"; empty for any other name.
std::string manifest_label(const std::string& path);

}  // namespace cudaredist
