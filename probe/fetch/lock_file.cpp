#include "fetch/lock_file.h"

#include <tuple>

#include "base/files.h"
#include "fetch/json_record.h"

namespace cudaredist {

namespace {

auto key_of(const Archive& archive) {
  return std::tie(archive.product, archive.release, archive.relative_path);
}

}  // namespace

bool Lock::add(const Lock& other) {
  const size_t before = archives.size() + absent.size();
  for (const Archive& archive : other.archives) {
    const auto is_same = [&](const Archive& known) { return key_of(known) == key_of(archive); };
    if (!any(archives, is_same)) archives.push_back(archive);
  }
  for (const std::string& package : other.absent) add_unique(absent, package);
  return archives.size() + absent.size() != before;
}

Lock parse_lock_file(std::string_view text, const std::string& name) {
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
  const Json absent = document.value("absent", Json::array());
  const auto is_text = [](const Json& entry) { return entry.is_string(); };
  if (!absent.is_array() || !std::all_of(absent.begin(), absent.end(), is_text))
    top.at("absent", absent).fail("must be a list of strings");
  return {std::move(archives), absent.get<Strings>()};
}

Lock read_lock_file(const std::string& path) {
  if (real_path(path).empty()) return {};
  const std::string text = read_json_text(path);
  return unquote(text).empty() ? Lock() : parse_lock_file(text, path);
}

std::string lock_file_text(Lock lock) {
  std::sort(lock.archives.begin(), lock.archives.end(),
            [](const Archive& left, const Archive& right) { return key_of(left) < key_of(right); });
  std::sort(lock.absent.begin(), lock.absent.end());
  Json document;
  document["format_version"] = lock_format_version;
  if (!lock.absent.empty()) document["absent"] = lock.absent;
  Json& listed = document["archives"] = Json::array();
  for (const Archive& archive : lock.archives) {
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
