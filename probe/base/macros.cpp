#include "base/macros.h"

#include "base/files.h"

namespace cudaredist {
namespace {

/// The first word that `name` is defined as.
std::string macro_word(std::string_view source, std::string_view name) {
  for (size_t at = source.find(name); at != std::string_view::npos;
       at = source.find(name, at + 1)) {
    const size_t start = source.rfind('\n', at) + 1;
    const std::string_view line = source.substr(start, source.find('\n', at) - start);
    const Strings words = split(line, " \t#()/");
    if (starts_with(unquote(line), "#") && words.size() > 2 && contains(line, "define")) {
      const auto defined = std::find(words.begin(), words.end() - 2, "define");
      if (defined != words.end() - 2 && defined[1] == name) return defined[2];
    }
    at = start + line.size() - 1;
  }
  return {};
}

}  // namespace

std::optional<int> macro_number(std::string_view source, std::string_view name) {
  std::string word(name);
  for (int depth = 0; depth < 4 && !word.empty(); ++depth) {
    word = macro_word(source, word);
    const Version number = Version::leading(word);
    if (number.known()) return number.major_part();
  }
  return std::nullopt;
}

Version header_version(const std::string& path, const Strings& names) {
  const InputFile file(path);
  Version version;
  // Version macros stand near the top of headers that run to hundreds of kilobytes.
  for (const size_t limit : {size_t{12} << 10, size_t{2} << 20}) {
    std::string source = file.read(0, limit);
    if (file.size() > limit) source.resize(source.rfind('\n') + 1);
    version.parts.clear();
    for (const std::string& name : names) {
      const std::optional<int> number = macro_number(source, name);
      if (!number) break;
      version.parts.push_back(*number);
    }
    if (version.parts.size() == names.size() || file.size() <= limit) break;
  }
  return version;
}

}  // namespace cudaredist
