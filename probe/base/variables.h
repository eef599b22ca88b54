#pragma once

#include <map>

#include "base/text.h"

namespace cudaredist {

/// Named text: the environment, or the CMake variables that the module passes in.
class Variables {
 public:
  Variables() = default;
  /// From "NAME=value" entries.
  explicit Variables(const Strings& assignments);

  /// The value of `name`, else of `name` in capitals, else empty.
  const std::string& get(const std::string& name) const;
  void set(const std::string& name, std::string value);
  Strings assignments() const;
  /// Those whose names start with `start`, as it is or in capitals.
  std::map<std::string, std::string> starting_with(const std::string& start) const;

  /// The absolute folders in a search path such as PATH. Empty and relative entries mean the
  /// current directory, whose programs we must never run.
  Strings folders(const std::string& name) const;
  /// The first program called `name` on PATH, or empty.
  std::string find_program(const std::string& name) const;

 private:
  std::map<std::string, std::string> values_;
};

}  // namespace cudaredist
