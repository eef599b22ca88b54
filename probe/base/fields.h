#pragma once

// The format of the module's request, and of the records in a build directory. A field is
// "name=value" and ends with the ASCII record separator, so CMake can write any value as it is.
// A struct lists its fields once, in a template that takes a reader or a writer.

#include "base/text.h"
#include "base/version.h"

namespace cudaredist {

class FieldReader {
 public:
  explicit FieldReader(std::string_view text);

  // Each takes the field `name` out. A field that is not there reads as empty.
  void operator()(std::string_view name, std::string& value);
  void operator()(std::string_view name, Strings& values);
  void operator()(std::string_view name, bool& value);
  void operator()(std::string_view name, Version& value);
  /// From a field that is repeated, as "name=KEY=value".
  void operator()(std::string_view name, NamedValues& values);
  /// Throws if a field was not taken, which means that it is unknown or stands twice.
  void finish() const;

 private:
  std::string take(std::string_view name);

  std::vector<std::pair<std::string_view, std::string_view>> fields_;
};

class FieldWriter {
 public:
  void operator()(std::string_view name, const std::string& value);
  void operator()(std::string_view name, const Strings& values) {
    (*this)(name, join(values, ";"));
  }
  void operator()(std::string_view name, bool value) {
    (*this)(name, std::string(value ? "TRUE" : ""));
  }
  void operator()(std::string_view name, const Version& value) { (*this)(name, value.text()); }
  void operator()(std::string_view name, const NamedValues& values);

  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

}  // namespace cudaredist
