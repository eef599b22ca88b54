#include <nlohmann/json.hpp>

#include "base/files.h"
#include "discover/records.h"

namespace cudaredist {

std::map<std::string, Version> read_version_json(const std::string& path) {
  std::map<std::string, Version> versions;
  const std::string text = read_file(path, 65536);
  if (text.empty()) return versions;
  const auto document = nlohmann::json::parse(text, nullptr, false);
  if (!document.is_object()) return versions;
  for (const auto& [key, package] : document.items()) {
    if (package.contains("version") && package["version"].is_string()) {
      versions[key] = Version::leading(package["version"].get<std::string>());
    }
  }
  return versions;
}

}  // namespace cudaredist
