#include "base/fields.h"

#include "base/error.h"

namespace cudaredist {
namespace {

constexpr char field_end = '\x1e';

}  // namespace

FieldReader::FieldReader(std::string_view text) {
  for (size_t end = text.find(field_end); end != std::string_view::npos;
       end = text.find(field_end)) {
    const std::string_view field = text.substr(0, end);
    fields_.emplace_back(trim(field.substr(0, field.find('='))), text_after(field, "="));
    text.remove_prefix(end + 1);
  }
  if (!trim(text).empty()) throw Error("Its last field is cut short.");
}

std::string FieldReader::take(std::string_view name) {
  const auto field = std::find_if(fields_.begin(), fields_.end(),
                                  [name](const auto& one) { return one.first == name; });
  if (field == fields_.end()) return {};
  std::string value(field->second);
  fields_.erase(field);
  return value;
}

void FieldReader::operator()(std::string_view name, std::string& value) { value = take(name); }

void FieldReader::operator()(std::string_view name, Strings& values) {
  values = split(take(name), ";");
}

void FieldReader::operator()(std::string_view name, bool& value) { value = is_on(take(name)); }

void FieldReader::operator()(std::string_view name, Version& value) {
  value = Version::leading(take(name));
}

void FieldReader::operator()(std::string_view name, NamedValues& values) {
  for (const auto& [field, entry] : fields_) {
    if (field == name)
      values.emplace_back(entry.substr(0, entry.find('=')), text_after(entry, "="));
  }
  remove_where(fields_, [name](const auto& field) { return field.first == name; });
}

void FieldReader::finish() const {
  if (!fields_.empty())
    throw Error(
        fmt::format("Its field '{}' is unknown or repeated.", fields_[0].first.substr(0, 60)));
}

void FieldWriter::operator()(std::string_view name, const std::string& value) {
  text_ += fmt::format("{}={}{}\n", name, value, field_end);
}

void FieldWriter::operator()(std::string_view name, const NamedValues& values) {
  for (const auto& [key, value] : values) (*this)(name, fmt::format("{}={}", key, value));
}

}  // namespace cudaredist
