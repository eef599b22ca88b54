#include "base/fix.h"

#include <cstdlib>

#include "base/path.h"

namespace cudaredist {
namespace {

std::string powershell_string(std::string text) {
  // PowerShell takes typographic quotes for plain ones.
  for (const std::string quote :
       {"'", "\xE2\x80\x98", "\xE2\x80\x99", "\xE2\x80\x9A", "\xE2\x80\x9B"})
    text = replace_all(text, quote, quote + quote);
  return "'" + text + "'";
}

std::string command_text(Shell shell, Strings words) {
  for (std::string& word : words) {
    // "-DNAME='a b'" reads better than quotes around the whole option.
    const size_t start = shell == Shell::Sh && starts_with(word, "-D") ? word.find('=') + 1 : 0;
    word = word.substr(0, start) + quoted_for(shell, word.substr(start));
  }
  // To PowerShell, a quoted first word is only a string.
  return (shell == Shell::PowerShell && starts_with(words[0], "'") ? "& " : "") + join(words, " ");
}

std::string part_text(Shell shell, const Fix::Part& part) {
  using PartKind = Fix::Part::Kind;
  const Strings& words = part.words;
  switch (part.kind) {
    case PartKind::Text: return words[0];
    case PartKind::Line: return fmt::format("add {} to {}", words[1], words[0]);
    case PartKind::Set:
      if (shell == Shell::Cmd) return fmt::format(R"(set "{}={}")", words[0], words[1]);
      if (shell == Shell::Sh) return fmt::format("export {}={}", words[0], shell_word(words[1]));
      return fmt::format("$env:{} = {}", words[0], powershell_string(words[1]));
    case PartKind::Unset:
      if (shell == Shell::Sh) return "unset " + words[0];
      return shell == Shell::Cmd ? fmt::format(R"(set "{}=")", words[0])
                                 : fmt::format("$env:{} = $null", words[0]);
    case PartKind::Command:
    case PartKind::Options: break;
  }
  return command_text(shell, words);
}

}  // namespace

Shell user_shell() {
  // Git Bash and MSYS2 set MSYSTEM. Of Windows' own two shells, only cmd sets PROMPT.
  if (!host_is_windows || std::getenv("MSYSTEM") != nullptr) return Shell::Sh;
  return std::getenv("PROMPT") != nullptr ? Shell::Cmd : Shell::PowerShell;
}

std::string quoted_for(Shell shell, std::string_view word) {
  if (shell == Shell::Sh) return shell_word(word);
  // PowerShell splits an option at a dot, and makes a list of words with commas.
  const bool split_up = shell == Shell::PowerShell &&
                        (contains(word, ",") || (starts_with(word, "-") && contains(word, ".")));
  if (shell_word(word) == word && !split_up) return std::string(word);
  return shell == Shell::Cmd ? fmt::format("\"{}\"", word) : powershell_string(std::string(word));
}

Fix Fix::variable(const std::string& name, const std::string& value) {
  return value.empty() ? Fix(Part::Kind::Unset, {name}) : Fix(Part::Kind::Set, {name, value});
}

std::string Fix::text(Shell shell) const {
  std::string whole;
  for (const Part& part : parts) whole += part_text(shell, part);
  return whole;
}

Fix operator+(Fix left, const Fix& right) {
  append(left.parts, right.parts);
  return left;
}

}  // namespace cudaredist
