#pragma once

#include "base/text.h"

namespace cudaredist {

/// CMake code in which every value is quoted.
class CMakeScript {
 public:
  void line(std::string_view code) { text_.append(code).push_back('\n'); }
  void set(std::string_view name, std::string_view value) { call("set", name, value); }
  void set(std::string_view name, const Strings& values) { set(name, join(values, ";")); }
  void unset(std::string_view name) { line(fmt::format("unset({})", name)); }
  void set_cached(std::string_view name, std::string_view value) {
    call("set", name, value, " CACHE INTERNAL \"\"");
  }
  void set_global(std::string_view name, std::string_view value) {
    call("set_property", fmt::format("GLOBAL PROPERTY {}", name), value);
  }
  void set_environment(std::string_view name, std::string_view value) {
    set(fmt::format("ENV{{{}}}", name), value);
  }
  /// CMake reflows warnings and errors, except for lines that are indented.
  void message(std::string_view level, std::string_view text) {
    const bool reflowed = level == "WARNING" || level == "FATAL_ERROR";
    call("message", level, reflowed ? " " + replace_all(text, "\n", "\n ") : std::string(text));
  }
  /// command(first "value"rest)
  void call(std::string_view command, std::string_view first, std::string_view value,
            std::string_view rest = {}) {
    text_.append(command)
        .append("(")
        .append(first)
        .append(" ")
        .append(cmake_word(value))
        .append(rest)
        .append(")\n");
  }

  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

}  // namespace cudaredist
