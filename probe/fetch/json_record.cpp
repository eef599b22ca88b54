#include "fetch/json_record.h"

#include <charconv>

#include "base/error.h"
#include "base/files.h"

namespace cudaredist {
namespace {

constexpr size_t longest_document = size_t{16} << 20;
constexpr int deepest_nesting = 32;

/// Before parsing, so that a hostile file costs no memory.
bool is_too_deep(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (size_t index = 0; index < text.size() && depth <= deepest_nesting; ++index) {
    const char letter = text[index];
    if (letter == '"') in_string = !in_string;
    if (in_string && letter == '\\') ++index;
    if (!in_string && (letter == '{' || letter == '[')) ++depth;
    if (!in_string && (letter == '}' || letter == ']')) --depth;
  }
  return depth > deepest_nesting;
}

}  // namespace

JsonPlace JsonPlace::at(const std::string& name, const Json& inner) const {
  return {inner, file, key.empty() ? name : fmt::format("{}.{}", key, name)};
}

void JsonPlace::fail(const std::string& problem) const {
  throw Error(fmt::format("{}: '{}' {}.", file, key, problem));
}

std::string JsonPlace::text(const char* name, bool required) const {
  const auto found = value.find(name);
  if (found != value.end() && found->is_string()) return found->get<std::string>();
  if (required) at(name, value).fail(found == value.end() ? "is missing" : "must be a string");
  return {};
}

std::string read_json_text(const std::string& path) {
  if (!is_file(path))
    throw Error(fmt::format("{} {}.", path,
                            is_folder(path) ? "is a folder, not a file" : "does not exist"));
  std::string text = read_file(path, longest_document + 1);
  if (text.empty() && file_status(path).size > 0)
    throw Error(fmt::format("{} cannot be read.", path));
  return text;
}

Json parse_json_object(std::string_view text, const std::string& name) {
  if (text.size() > longest_document)
    throw Error(fmt::format("{} is over the limit of 16 MB.", name));
  if (is_too_deep(text))
    throw Error(fmt::format("{} is nested deeper than the limit of {}.", name, deepest_nesting));
  Json document;
  try {
    document = Json::parse(text.data(), text.data() + text.size());
  } catch (const Json::exception& error) {
    const std::string_view cause = text_after(error.what(), "] ");
    throw Error(fmt::format("{} is not JSON in UTF-8: {}.", name,
                            cause.substr(0, cause.find("; last read"))));
  }
  if (!document.is_object()) throw Error(fmt::format("{} must hold a JSON object.", name));
  return document;
}

void read_record(const JsonPlace& record, Archive& archive) {
  archive.relative_path = record.text("relative_path", true);
  if (!stays_inside(archive.relative_path)) {
    record.at("relative_path", record.value)
        .fail(fmt::format("must stay inside its folder, but is '{}'", archive.relative_path));
  }
  archive.sha256 = lower_case(record.text("sha256", true));
  if (!is_hex(archive.sha256, 64)) {
    record.at("sha256", record.value).fail("must be 64 hexadecimal digits");
  }
  const auto size = record.value.find("size");
  if (size == record.value.end() || size->is_null()) return;
  const std::string digits = size->is_number_unsigned() ? std::to_string(size->get<std::uint64_t>())
                                                        : record.text("size", false);
  std::uint64_t bytes = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), bytes);
  if (error != std::errc() || end != digits.data() + digits.size() || bytes >> 60 != 0) {
    record.at("size", record.value).fail("must be a number of bytes");
  }
  archive.size = bytes;
}

}  // namespace cudaredist
