#include "base/text.h"

#include <numeric>

namespace cudaredist {
namespace {

size_t edit_distance(std::string_view left, std::string_view right) {
  std::vector<size_t> row(right.size() + 1);
  std::iota(row.begin(), row.end(), size_t{0});
  for (const char letter : left) {
    size_t diagonal = row[0]++;
    for (size_t column = 1; column < row.size(); ++column) {
      const size_t replaced = diagonal + (letter == right[column - 1] ? 0 : 1);
      diagonal = row[column];
      row[column] = std::min({replaced, row[column] + 1, row[column - 1] + 1});
    }
  }
  return row.back();
}

std::string shift_letters(std::string_view text, char from, char to) {
  std::string shifted(text);
  for (char& letter : shifted) {
    if (letter >= from && letter <= from + ('z' - 'a'))
      letter = static_cast<char>(letter - from + to);
  }
  return shifted;
}

}  // namespace

bool starts_with(std::string_view text, std::string_view start) {
  return text.substr(0, start.size()) == start;
}

bool ends_with(std::string_view text, std::string_view end) {
  return text.size() >= end.size() && text.substr(text.size() - end.size()) == end;
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool is_digit(char character) { return character >= '0' && character <= '9'; }

bool is_hex(std::string_view text, size_t digits) {
  return text.size() == digits &&
         text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

std::string_view trim(std::string_view text) {
  const auto is_blank = [](char letter) {
    return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
  };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string lower_case(std::string_view text) { return shift_letters(text, 'A', 'a'); }

std::string upper_case(std::string_view text) { return shift_letters(text, 'a', 'A'); }

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string replaced;
  for (size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    replaced.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return replaced.append(text);
}

std::string_view text_after(std::string_view text, std::string_view marker) {
  const size_t at = text.find(marker);
  return at == std::string_view::npos ? std::string_view() : text.substr(at + marker.size());
}

Strings split(std::string_view text, std::string_view separators) {
  Strings pieces;
  while (!text.empty()) {
    const size_t end =
        std::min(separators.size() == 1 ? text.find(separators[0]) : text.find_first_of(separators),
                 text.size());
    const std::string_view piece = trim(text.substr(0, end));
    if (!piece.empty()) pieces.emplace_back(piece);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

std::string join(const Strings& items, std::string_view separator) {
  std::string joined;
  for (const std::string& item : items) {
    if (&item != items.data()) joined += separator;
    joined += item;
  }
  return joined;
}

std::string enumerate(const Strings& items) {
  if (items.size() < 2) return join(items, "");
  return join(Strings(items.begin(), items.end() - 1), ", ") + " and " + items.back();
}

std::string_view unquote(std::string_view typed) {
  if (starts_with(typed, "\xEF\xBB\xBF")) typed.remove_prefix(3);
  typed = trim(typed);
  if (typed.size() >= 2 && (typed[0] == '"' || typed[0] == '\'') &&
      typed.find(typed[0], 1) == typed.size() - 1) {
    return trim(typed.substr(1, typed.size() - 2));
  }
  return typed;
}

Strings split_words(std::string_view line) {
  Strings words(1);
  char open_quote = 0;
  for (const char letter : line) {
    if (open_quote != 0 && letter == open_quote) {
      open_quote = 0;
    } else if (open_quote == 0 && (letter == '"' || letter == '\'')) {
      open_quote = letter;
    } else if (open_quote != 0 || !trim({&letter, 1}).empty()) {
      words.back() += letter;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

Strings option_values(const Strings& words, std::string_view option) {
  Strings values;
  for (size_t index = 0; index < words.size(); ++index) {
    if (!starts_with(words[index], option)) continue;
    const bool apart = words[index] == option && index + 1 < words.size();
    const std::string value = apart ? words[++index] : words[index].substr(option.size());
    values.push_back(starts_with(value, "=") ? value.substr(1) : value);
  }
  return values;
}

std::string shell_word(std::string_view word) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@%";
  if (!word.empty() && word.find_first_not_of(plain) == std::string_view::npos) {
    return std::string(word);
  }
  return "'" + replace_all(word, "'", "'\\''") + "'";
}

bool is_on(std::string_view value) {
  const std::string word = upper_case(unquote(value));
  return !has(Strings{"", "0", "OFF", "NO", "FALSE", "N", "IGNORE"}, word) &&
         !ends_with(word, "NOTFOUND");
}

std::string did_you_mean(std::string_view typed, const Strings& known) {
  const std::string wanted = lower_case(typed);
  size_t nearest = 2 + wanted.size() / 4;
  std::string advice;
  for (const std::string& name : known) {
    const size_t distance = edit_distance(wanted, lower_case(name));
    if (distance < nearest) {
      nearest = distance;
      advice = fmt::format(" Did you mean '{}'?", name);
    }
  }
  return advice;
}

std::string fingerprint(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a: unlike std::hash, the same in every build.
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return fmt::format("{:016x}", hash);
}

}  // namespace cudaredist
