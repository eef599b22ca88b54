#pragma once

// What to do about a problem. It stays data until it is printed, so that it can be written for the
// user's shell, and given in parts as JSON.

#include "base/text.h"

namespace cudaredist {

enum class Shell { Sh, Cmd, PowerShell };

/// The shell that the user is most likely typing in.
Shell user_shell();
/// `word`, quoted only if that shell needs it.
std::string quoted_for(Shell shell, std::string_view word);

struct Fix {
  struct Part {
    enum class Kind { Text, Command, Options, Set, Unset, Line };
    Kind kind;
    /// Text has one. Set has the variable and its value, and Line the file and the line.
    Strings words;
  };

  Fix() = default;
  // Plain text converts, so that a fix can be put together like a sentence.
  Fix(std::string text) : parts{{Part::Kind::Text, {std::move(text)}}} {}
  Fix(const char* text) : Fix(std::string(text)) {}
  Fix(Part::Kind kind, Strings words) : parts{{kind, std::move(words)}} {}

  static Fix command(Strings words, const Strings& more = {}) {
    append(words, more);
    return {Part::Kind::Command, std::move(words)};
  }
  /// Options to add to the command that the user has just run.
  static Fix options(Strings words) { return {Part::Kind::Options, std::move(words)}; }
  /// Sets an environment variable, or unsets it if `value` is empty.
  static Fix variable(const std::string& name, const std::string& value);
  static Fix line(const std::string& file, const std::string& text) {
    return {Part::Kind::Line, {file, text}};
  }

  bool empty() const { return parts.empty(); }
  std::string text(Shell shell = user_shell()) const;

  std::vector<Part> parts;
};

Fix operator+(Fix left, const Fix& right);

}  // namespace cudaredist
