#include "base/journal.h"

#include "base/system.h"

namespace cudaredist {
namespace {

Journal* open_journal = nullptr;

}  // namespace

Journal::Journal() { open_journal = this; }

Journal::~Journal() { open_journal = nullptr; }

void Journal::note_reading(const std::string& path) {
  if (open_journal == nullptr || open_journal->side_effects_) return;
  // Entered first, since asking for the status comes back here.
  const auto [entry, is_new] = open_journal->paths_.try_emplace(path);
  if (!is_new) return;
  const FileStatus status = file_status(path);
  entry->second = {status.stamp, status.changed};
}

void Journal::note_side_effect() {
  if (open_journal != nullptr) open_journal->side_effects_ = true;
}

}  // namespace cudaredist
