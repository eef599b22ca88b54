#include "verify/command_line.h"

#include "base/files.h"
#include "discover/prefix.h"

namespace cudaredist {
namespace {

void expand_into(Strings& words, const Strings& command, int depth) {
  for (size_t index = 0; index < command.size(); ++index) {
    const std::string& word = command[index];
    const bool nvcc_style =
        (word == "--options-file" || word == "-optf") && index + 1 < command.size();
    const std::string file =
        nvcc_style ? command[++index] : std::string(starts_with(word, "@") ? word.substr(1) : "");
    if (file.empty() || depth == 0) {
      words.push_back(word);
    } else {
      expand_into(words, parse_response_file(read_file(file, size_t{64} << 20), host_is_windows),
                  depth - 1);
    }
  }
}

/// Where the first rule ends: at a newline that no backslash continues.
size_t end_of_rule(std::string_view text) {
  size_t end = text.find('\n');
  const auto is_continued = [&] {
    return ends_with(text.substr(0, end), "\\") || ends_with(text.substr(0, end), "\\\r");
  };
  while (end != std::string_view::npos && is_continued()) end = text.find('\n', end + 1);
  return std::min(end, text.size());
}

/// The words as the linker gets them, without the driver's -Wl, and -Xlinker.
Strings linker_words(const Strings& command) {
  Strings words;
  for (const std::string& word : command) {
    if (starts_with(word, "-Wl,") || starts_with(word, "-Xlinker=")) {
      append(words, split(word.substr(word.find_first_of(",=") + 1), ","));
    } else if (word != "-Xlinker") {
      words.push_back(word);
    }
  }
  return with_response_files(words);
}

}  // namespace

Strings parse_response_file(std::string_view text, bool windows) {
  if (starts_with(text, "\xEF\xBB\xBF")) text.remove_prefix(3);
  if (windows) return split_words(text);
  Strings words(1);
  char quote = 0;
  for (size_t index = 0; index < text.size(); ++index) {
    const char letter = text[index];
    if (letter == '\\' && index + 1 < text.size()) {
      words.back() += text[++index];
    } else if (quote != 0 ? letter == quote : letter == '"' || letter == '\'') {
      quote = quote != 0 ? '\0' : letter;
    } else if (quote != 0 || !trim({&letter, 1}).empty()) {
      words.back() += letter;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

Strings with_response_files(const Strings& command) {
  Strings words;
  expand_into(words, command, 3);
  return words;
}

Strings parse_dependency_file(std::string_view text) {
  // A colon with no blank after it belongs to a Windows drive.
  text = text_after(text.substr(0, end_of_rule(text)), ": ");
  Strings paths(1);
  for (size_t index = 0; index < text.size(); ++index) {
    const char letter = text[index];
    const char next = index + 1 < text.size() ? text[index + 1] : '\n';
    if ((letter == '\\' && (next == ' ' || next == '#')) || (letter == '$' && next == '$')) {
      paths.back() += text[++index];
    } else if (static_cast<unsigned char>(letter) > ' ' &&
               !(letter == '\\' && (next == '\n' || next == '\r'))) {
      paths.back() += letter;
    } else if (!paths.back().empty()) {
      paths.emplace_back();
    }
  }
  if (paths.back().empty()) paths.pop_back();
  return paths;
}

ShownIncludes parse_shown_includes(std::string_view output) {
  ShownIncludes shown;
  for (const std::string& line : split(output, "\n")) {
    // The colon of a drive has no blank after it.
    const size_t colon = line.rfind(": ");
    if (colon == std::string::npos) continue;
    const std::string note = line.substr(0, colon + 2);
    const std::string header = clean_path(line.substr(colon + 2));
    if (shown.note.empty() ? !is_file(header) : note != shown.note) continue;
    shown.note = note;
    shown.headers.push_back(header);
  }
  return shown;
}

std::string with_prerequisite(std::string text, const std::string& path) {
  const size_t end = text.substr(0, end_of_rule(text)).find_last_not_of('\r') + 1;
  return text.insert(
      end, " " + replace_all(replace_all(replace_all(path, " ", "\\ "), "#", "\\#"), "$", "$$"));
}

std::string output_of(const Strings& words) {
  std::string output;
  for (size_t index = 1; index < words.size(); ++index) {
    if (words[index - 1] == "-o") output = words[index];
  }
  for (const char* microsofts : {"/Fo", "/out:"}) {
    const Strings named = option_values(words, microsofts);
    if (output.empty() && !named.empty()) output = named.back();
  }
  return output;
}

LinkCommand::LinkCommand(const Strings& command) {
  const Strings words = linker_words(command);
  for (size_t index = 1; index < words.size(); ++index) {
    const std::string& word = words[index];
    const auto value = [&](size_t skipped) {
      return word.size() > skipped || index + 1 == words.size()
                 ? word.substr(std::min(skipped, word.size()))
                 : words[++index];
    };
    if (word == "-o" || word == "-soname" || word == "-h") {
      ++index;
    } else if (word == "-rpath" || starts_with(word, "-rpath=")) {
      append(rpath, split(value(7), ":"));
    } else if (upper_case(word).find("LIBPATH:") == 1) {
      folders.push_back(clean_path(text_after(word, ":")));
    } else if (starts_with(word, "-L")) {
      folders.push_back(value(2));
    } else if (starts_with(word, "-l")) {
      names.push_back(value(2));
    } else if (starts_with(word, "-")) {
      is_static = is_static || word == "-static" || word == "-static-pie";
      traces = traces || word == "--trace" || word == "-t";
    } else if (ends_with(word, ".o") || ends_with(word, ".obj")) {
      objects.push_back(word);
    } else if (contains(word, ".so") || !library_stem(file_name(clean_path(word))).empty()) {
      libraries.push_back(host_is_windows ? clean_path(word) : word);
    }
  }
}

std::string LinkCommand::resolve(const std::string& name) const {
  Strings files{"lib" + name + ".so", "lib" + name + ".a", name + ".lib"};
  if (starts_with(name, ":")) files = {name.substr(1)};
  for (const std::string& folder : folders) {
    for (const std::string& file : files) {
      if (is_file(join_path(folder, file))) return join_path(folder, file);
    }
  }
  return {};
}

}  // namespace cudaredist
