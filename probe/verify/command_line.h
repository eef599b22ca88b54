#pragma once

// Reads the command lines of build steps, and the files that they name.

#include "base/text.h"

namespace cudaredist {

/// The words of a response file, as gcc reads them. With `windows`, a backslash is no escape.
Strings parse_response_file(std::string_view text, bool windows);
/// `command` with the words of each response file in place of its name.
Strings with_response_files(const Strings& command);

/// The prerequisites of the first rule in a compiler's dependency file.
Strings parse_dependency_file(std::string_view text);
/// What /showIncludes has printed: each header after a translated "Note: including file:".
struct ShownIncludes {
  /// Those words, by which Ninja knows the lines.
  std::string note;
  Strings headers;
};
ShownIncludes parse_shown_includes(std::string_view output);

/// `text` with one more prerequisite in its first rule.
std::string with_prerequisite(std::string text, const std::string& path);

/// The file that a compiler or linker is told to write; empty if it is not named.
std::string output_of(const Strings& words);

struct LinkCommand {
  explicit LinkCommand(const Strings& command);

  /// The first file in `folders` that the linker takes for a value of -l; empty if none.
  std::string resolve(const std::string& name) const;

  Strings folders;
  /// The values of -l.
  Strings names;
  /// Libraries and objects that are given by their paths.
  Strings libraries;
  Strings objects;
  Strings rpath;
  bool is_static = false;
  /// It lists its inputs already, and the user wants to see that.
  bool traces = false;
};

}  // namespace cudaredist
