#include "base/error.h"
#include "base/files.h"
#include "fetch/json_record.h"

namespace cudaredist {
namespace {

bool is_record(const Json& value) {
  return value.is_object() && (value.contains("relative_path") || value.contains("sha256"));
}

/// A flat entry may still be for one CUDA version, and say so only in its file name or label.
Version variant_in_names(const Archive& archive) {
  const std::string name = file_name(archive.relative_path);
  for (const std::string_view rest :
       {text_after(name, "_cuda"), text_after(name, "-cuda"), text_after(name, "+cuda"),
        text_after(archive.release, "-cuda")}) {
    if (Version::leading(rest).known()) return Version::leading(rest).release();
  }
  return {};
}

void read_platform(const JsonPlace& package, const JsonPlace& platform, Archive archive,
                   Archives& archives) {
  const auto add = [&](const JsonPlace& record, const std::string& variant) {
    archive.version = package.text("version", true);
    read_record(record, archive);
    archive.cuda = Version::leading(text_after(variant, "cuda"));
    if (!archive.cuda.known()) archive.cuda = variant_in_names(archive);
    archives.push_back(archive);
  };
  if (is_record(platform.value)) return add(platform, "");
  for (const auto& [variant, record] : platform.value.items()) {
    const bool is_variant =
        starts_with(variant, "cuda") && Version::parse(variant.substr(4)).known();
    if (is_variant || is_record(record)) add(platform.at(variant, record), variant);
  }
}

/// Below the package came a version, then a platform, then just a path.
bool is_early_format(const std::string& key, const Json& value) {
  return Version::parse(key).known() && !is_record(value) &&
         any(value, [](const Json& inner) { return inner.is_string(); });
}

std::string product_in_path(const std::string& path) {
  const std::string folder = parent_path(path);
  return file_name(file_name(folder) == "redist" ? parent_path(folder) : folder);
}

}  // namespace

std::string manifest_label(const std::string& path) {
  const std::string name = file_name(path);
  const std::string_view label = text_after(name, "redistrib_");
  return std::string(starts_with(name, "redistrib_") && ends_with(label, ".json")
                         ? label.substr(0, label.size() - 5)
                         : "");
}

Archives parse_manifest(std::string_view text, const std::string& name) {
  const Json document = parse_json_object(text, name);
  const JsonPlace top{document, name, ""};
  Archive archive;
  archive.product = top.text("release_product", false);
  // cuBLASMp 0.1 calls itself "cublasmp-v0-1", but lies in cublasmp.
  if (archive.product.empty() || starts_with(archive.product, product_in_path(name) + "-v"))
    archive.product = product_in_path(name);
  archive.release = top.text("release_label", false);
  if (archive.release.empty()) archive.release = manifest_label(name);

  Archives archives;
  for (const auto& [package_key, package_value] : document.items()) {
    if (!package_value.is_object()) continue;
    const JsonPlace package = top.at(package_key, package_value);
    archive.package = package_key;
    archive.license = package.text("license", false);
    for (const auto& [key, value] : package_value.items()) {
      if (!value.is_object()) continue;
      if (is_early_format(key, value)) {
        package.at(key, value)
            .fail("is in the format from before CUDA 11.4.2, which has no hashes to verify");
      }
      archive.platform = key;
      read_platform(package, package.at(key, value), archive, archives);
    }
  }
  if (archives.empty())
    throw Error(fmt::format("{} lists no archives, so it is no redistributable manifest.", name));
  return archives;
}

Archives read_manifest(const std::string& path) {
  return parse_manifest(read_json_text(path), path);
}

}  // namespace cudaredist
