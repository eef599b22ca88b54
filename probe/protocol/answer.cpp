#include "protocol/answer.h"

namespace cudaredist {

void Answer::say(const std::string& key, const std::string& line) {
  std::string& message = values[key];
  message += (message.empty() ? "" : "\n") + line;
}

std::string Answer::text() const {
  std::string lines;
  for (const auto& [key, value] : values) {
    lines += key + "=";
    for (const char letter : value) {
      if (contains("%\n\r[]\\", {&letter, 1})) {
        lines += fmt::format("%{:02X}", static_cast<int>(letter));
      } else {
        lines += letter;
      }
    }
    lines += '\n';
  }
  return lines;
}

}  // namespace cudaredist
