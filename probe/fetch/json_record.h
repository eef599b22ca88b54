#pragma once

// What manifests and lock files share. Including nlohmann_json is slow, so few files use this.

#include <nlohmann/json.hpp>

#include "fetch/manifest.h"

namespace cudaredist {

using Json = nlohmann::json;

/// A place in a document, for errors that name the file and the key.
struct JsonPlace {
  const Json& value;
  std::string file;
  std::string key;

  JsonPlace at(const std::string& name, const Json& inner) const;
  [[noreturn]] void fail(const std::string& problem) const;
  /// The text under `name`, which must be there if `required`.
  std::string text(const char* name, bool required) const;
};

/// Refuses what is too long, too deep, or no object.
Json parse_json_object(std::string_view text, const std::string& name);

/// Reads relative_path, sha256 and size.
void read_record(const JsonPlace& record, Archive& archive);

}  // namespace cudaredist
