#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cudaredist {

using Strings = std::vector<std::string>;
/// Names with their values, in order.
using NamedValues = std::vector<std::pair<std::string, std::string>>;

bool starts_with(std::string_view text, std::string_view start);
bool ends_with(std::string_view text, std::string_view end);
bool contains(std::string_view text, std::string_view part);
bool is_digit(char character);
/// Whether `text` is exactly that many lower-case hexadecimal digits.
bool is_hex(std::string_view text, size_t digits);

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// What follows the first `marker`; empty without one.
std::string_view text_after(std::string_view text, std::string_view marker);

/// The trimmed, non-empty pieces between any of `separators`.
Strings split(std::string_view text, std::string_view separators);
std::string join(const Strings& items, std::string_view separator);

/// "a", "a and b", "a, b and c".
std::string enumerate(const Strings& items);

/// Typed text without the BOM, blanks and quotes that shells and editors leave around it.
std::string_view unquote(std::string_view typed);

/// The words of a command line; quotes group, and backslashes stay, as Windows paths need.
Strings split_words(std::string_view line);

/// The values of an option in a command line, whether it is written "-Ia", "-I a" or "--name=a".
Strings option_values(const Strings& words, std::string_view option);

/// `word`, quoted only if a POSIX shell needs it.
std::string shell_word(std::string_view word);

/// Whether a variable's value means "on" to CMake.
bool is_on(std::string_view value);

/// " Did you mean 'x'?" when one of `known` is near `typed`, else empty.
std::string did_you_mean(std::string_view typed, const Strings& known);

/// Sixteen hex digits that tell texts apart. Not for security.
std::string fingerprint(std::string_view text);

template <typename Items, typename Item>
bool has(const Items& items, const Item& item) {
  return std::find(items.begin(), items.end(), item) != items.end();
}

template <typename Items, typename Item>
void add_unique(Items& items, const Item& item) {
  if (!has(items, item)) items.push_back(item);
}

template <typename Items, typename Test>
bool any(const Items& items, const Test& test) {
  return std::any_of(items.begin(), items.end(), test);
}

template <typename Items, typename Test>
void remove_where(Items& items, const Test& test) {
  items.erase(std::remove_if(items.begin(), items.end(), test), items.end());
}

template <typename Items>
void append(Items& items, const Items& more) {
  items.insert(items.end(), more.begin(), more.end());
}

}  // namespace cudaredist
