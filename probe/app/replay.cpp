#include "app/replay.h"

#include <charconv>
#include <ctime>

#include "base/files.h"
#include "base/journal.h"

namespace cudaredist {
namespace {

// A record is its key, a "stamp path" for each path, an empty entry, and the answer, with a NUL
// after each.

/// The answer in `record`; empty if anything has changed.
std::string_view still_valid(std::string_view record, std::string_view key) {
  const auto next = [&record] {
    const std::string_view entry = record.substr(0, record.find('\0'));
    record.remove_prefix(std::min(entry.size() + 1, record.size()));
    return entry;
  };
  if (record.empty() || record.back() != '\0' || next() != key) return {};
  std::string path;
  for (std::string_view entry = next(); !entry.empty(); entry = next()) {
    std::uint64_t stamp = 0;
    std::from_chars(entry.data(), entry.data() + entry.size(), stamp);
    path = text_after(entry, " ");
    if (file_status(path).stamp != stamp) return {};
  }
  return next();
}

/// Clocks on disks are coarse, so a file that has only just changed can change again unseen.
bool is_settled(const Journal& journal, const std::string& state_dir) {
  constexpr std::int64_t coarsest_clock = 2;
  const std::int64_t limit = std::time(nullptr) - coarsest_clock;
  return std::all_of(journal.paths().begin(), journal.paths().end(), [&](const auto& entry) {
    // Only configures write these, one at a time.
    const bool ours =
        is_inside(entry.first, state_dir) || ends_with(entry.first, "/CMakeCUDACompiler.cmake");
    return ours || entry.second.changed < limit;
  });
}

}  // namespace

std::string answer_or_replay(const Strings& arguments, const Strings& environment,
                             const std::function<std::string()>& answer) {
  constexpr std::string_view start = "state_dir=";
  const auto named = std::find_if(arguments.begin(), arguments.end(), [&](const std::string& word) {
    return starts_with(word, start);
  });
  if (named == arguments.end()) return answer();
  const std::string state_dir = named->substr(start.size());
  const std::string file =
      fmt::format("{}/replay/{}", state_dir, fingerprint(join(arguments, "\n")));
  const std::string key = fingerprint(join(environment, "\n"));
  {
    const std::string record = read_file(file);
    const std::string_view before = still_valid(record, key);
    if (!before.empty()) return std::string(before);
  }

  const Journal journal;
  Journal::note_reading(own_executable());
  std::string fresh = answer();
  if (journal.has_side_effects() || !is_settled(journal, state_dir) || !is_folder(state_dir))
    return fresh;
  std::string record = key + '\0';
  for (const auto& [path, entry] : journal.paths())
    record += fmt::format("{} {}", entry.stamp, path) + '\0';
  write_file(file, record + '\0' + fresh + '\0');
  return fresh;
}

}  // namespace cudaredist
