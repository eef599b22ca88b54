#include "base/table.h"

namespace cudaredist {
namespace {

size_t columns_of(std::string_view text) {
  const auto starts_character = [](char byte) {
    return (static_cast<unsigned char>(byte) & 0xc0) != 0x80;
  };
  return static_cast<size_t>(std::count_if(text.begin(), text.end(), starts_character));
}

}  // namespace

std::string aligned(const std::vector<Strings>& rows, std::string_view indent) {
  std::vector<size_t> widths;
  for (const Strings& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], columns_of(row[column]));
  }
  std::string text;
  for (const Strings& row : rows) {
    text += indent;
    for (size_t column = 0; column < row.size(); ++column)
      text.append(row[column]).append(widths[column] - columns_of(row[column]) + 2, ' ');
    text.resize(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string folded(std::string_view label, std::string_view text) {
  std::string lines(label);
  size_t used = label.size();
  for (const std::string& word : split(text, " ")) {
    if (used > label.size()) {
      const bool fits = used + 1 + columns_of(word) <= page_width;
      lines += fits ? " " : "\n" + std::string(label.size(), ' ');
      used = fits ? used + 1 : label.size();
    }
    lines += word;
    used += columns_of(word);
  }
  return lines + '\n';
}

}  // namespace cudaredist
