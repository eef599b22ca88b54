#include "fetch/progress.h"

#include <fmt/format.h>

#include "base/files.h"

namespace cudaredist {

std::string size_text(std::uint64_t bytes) {
  constexpr std::uint64_t kilo = 1000;
  if (bytes >= kilo * kilo * kilo)
    return fmt::format("{}.{} GB", bytes / (kilo * kilo * kilo), bytes / (100 * kilo * kilo) % 10);
  if (bytes >= kilo * kilo) return fmt::format("{} MB", (bytes + kilo * kilo / 2) / (kilo * kilo));
  return fmt::format("{} kB", (bytes + kilo - 1) / kilo);
}

void Progress::show() {
  constexpr double seconds_between_lines = 5;
  constexpr std::uint64_t width = 24;
  const double elapsed =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  const bool terminal = is_terminal(stderr);
  std::uint64_t total = 0;
  std::uint64_t received = 0;
  for (const Transfer& transfer : transfers_) {
    std::uint64_t arrived = is_folder(transfer.destination) || is_folder(transfer.folder + "/entry")
                                ? transfer.size
                                : 0;
    for (const std::string& name : list_folder(transfer.folder))
      arrived += file_status(join_path(transfer.folder, name)).size;
    received += std::min(arrived, transfer.size);
    total += transfer.size;
  }
  if (total == 0 || (!terminal && elapsed - last_shown_ < seconds_between_lines)) return;
  last_shown_ = elapsed;
  const auto rate = static_cast<std::uint64_t>(static_cast<double>(received) / elapsed);
  const std::string rest =
      received == total ? "unpacking"
      : rate == 0       ? "waiting"
                  : fmt::format("{}/s, {} s left", size_text(rate), (total - received) / rate);
  const std::string text = fmt::format("{} of {}, {}", size_text(received), size_text(total), rest);
  // The cursor goes back to the start, so that any other message replaces the bar.
  print(stderr, terminal ? fmt::format("  [{:<{}}] {}\033[K\r",
                                       std::string(received * width / total, '='), width, text)
                         : fmt::format("  {}\n", text));
}

void Progress::clear() const {
  if (last_shown_ > 0 && is_terminal(stderr)) print(stderr, "\033[K");
}

}  // namespace cudaredist
