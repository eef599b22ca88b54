#include "command/provenance.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/files.h"

namespace cudaredist {
namespace {

PackageOrigin origin_of(Inventory& inventory, const Item& item, const PackageRecord& record) {
  PackageOrigin origin{
      record.name.empty()
          ? std::string(item.component->package().shipped_in(inventory.cuda_major()).name)
          : record.name,
      (record.version.known() ? record.version : inventory.version_of(item)).text(), "", ""};
  if (record.file.empty()) return origin;
  const std::string path = join_path(item.prefix->records_dir, record.file);
  if (item.prefix->manager() == Manager::Pip) {
    for (const std::string& line : split(read_file(path + "/METADATA", 8192), "\n")) {
      if (starts_with(line, "Version:")) origin.version = trim(text_after(line, ":"));
      if (starts_with(line, "License:") || starts_with(line, "License-Expression:"))
        origin.license = trim(text_after(line, ":"));
    }
    origin.purl = fmt::format("pkg:pypi/{}@{}", origin.name, origin.version);
  } else if (const auto json = nlohmann::json::parse(read_file(path), nullptr, false);
             json.is_object()) {
    const auto text = [&json](const char* key) {
      return json.contains(key) && json[key].is_string() ? json[key].get<std::string>() : "";
    };
    origin.license = text("license");
    origin.purl = fmt::format("pkg:conda/{}@{}{}{}", origin.name, origin.version,
                              text("build").empty() ? "" : "?build=", text("build"));
  }
  return origin;
}

}  // namespace

Provenance provenance_of(Inventory& inventory) {
  Provenance provenance;
  std::string identity;
  std::vector<const Package*> seen;
  for (const Item* item : inventory.items()) {
    const Package& package = item->component->package();
    identity += fmt::format("{} {}\n", item->component->name, file_status(item->file).size);
    if (has(seen, &package)) continue;
    seen.push_back(&package);
    const PackageOrigin origin = origin_of(inventory, *item, inventory.record_of(package));
    identity += fmt::format("{} {} {}\n", origin.name, origin.version, origin.purl);
    if (!any(provenance.packages,
             [&](const PackageOrigin& other) { return other.name == origin.name; }))
      provenance.packages.push_back(origin);
  }
  provenance.hash = fingerprint(identity);
  return provenance;
}

}  // namespace cudaredist
