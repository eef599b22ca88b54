#include <tuple>

#include "base/files.h"
#include "redist/json_record.h"

namespace cudaredist {

Archives parse_lock_file(std::string_view text, const std::string& name) {
  const Json document = parse_json_object(text, name);
  const JsonPlace top{document, name, ""};
  const auto format = document.find("format_version");
  if (format == document.end() || !format->is_number_unsigned()) {
    top.at("format_version", document)
        .fail("is missing or no number, so this is no CUDARedist lock file");
  }
  if (format->get<std::uint64_t>() != lock_format_version) {
    top.at("format_version", document)
        .fail(fmt::format("is {}, but this CUDARedist reads only {}. Upgrade CUDARedist",
                          format->get<std::uint64_t>(), lock_format_version));
  }
  const auto listed = document.find("archives");
  if (listed == document.end() || !listed->is_array())
    top.at("archives", document).fail("must be a list");

  Archives archives;
  for (const Json& entry : *listed) {
    const JsonPlace record = top.at(fmt::format("archives[{}]", archives.size()), entry);
    Archive archive;
    archive.product = record.text("product", true);
    if (!stays_inside(archive.product)) record.at("product", entry).fail("must be a folder name");
    archive.release = record.text("release", true);
    archive.package = record.text("package", true);
    archive.version = record.text("version", true);
    archive.platform = record.text("platform", true);
    archive.cuda = Version::parse(record.text("cuda", false));
    archive.license = record.text("license", false);
    read_record(record, archive);
    archives.push_back(std::move(archive));
  }
  return archives;
}

Archives read_lock_file(const std::string& path) {
  if (real_path(path).empty()) return {};
  const std::string text = read_json_text(path);
  return unquote(text).empty() ? Archives() : parse_lock_file(text, path);
}

std::string lock_file_text(Archives archives) {
  std::sort(archives.begin(), archives.end(), [](const Archive& left, const Archive& right) {
    return std::tie(left.product, left.release, left.relative_path) <
           std::tie(right.product, right.release, right.relative_path);
  });
  Json document;
  document["format_version"] = lock_format_version;
  Json& listed = document["archives"] = Json::array();
  for (const Archive& archive : archives) {
    Json entry;
    entry["product"] = archive.product;
    entry["release"] = archive.release;
    entry["package"] = archive.package;
    entry["version"] = archive.version;
    entry["platform"] = archive.platform;
    entry["cuda"] = archive.cuda.known() ? Json(archive.cuda.text()) : Json();
    entry["relative_path"] = archive.relative_path;
    entry["sha256"] = archive.sha256;
    entry["size"] = archive.size ? Json(*archive.size) : Json();
    entry["license"] = archive.license;
    listed.push_back(std::move(entry));
  }
  return document.dump(2) + "\n";
}

}  // namespace cudaredist
