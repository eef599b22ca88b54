#pragma once

// What the probe answers: plain values, from which the module makes variables and targets.

#include <map>

#include "base/text.h"

namespace cudaredist {

/// cmake/private/ask.cmake reads it. Each line is "key=value", and a list is joined with
/// ';'.
struct Answer {
  void set(const std::string& key, const std::string& value) { values[key] = value; }
  void set(const std::string& key, const Strings& list) { values[key] = join(list, ";"); }
  void set_flag(const std::string& key, bool on) { values[key] = on ? "TRUE" : ""; }
  /// Adds a line to a message.
  void say(const std::string& key, const std::string& line);

  /// What would end a line or confuse a CMake list is written as in a URL, such as %0A.
  std::string text() const;

  std::map<std::string, std::string> values;
};

}  // namespace cudaredist
