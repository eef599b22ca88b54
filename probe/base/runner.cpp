#include "base/runner.h"

#include "base/error.h"
#include "base/files.h"

namespace cudaredist {
namespace {

constexpr const char* record_end = "\x1e";
constexpr size_t key_size = 16;
constexpr size_t memory_limit = 100000;

}  // namespace

Runner::Runner(Variables environment, std::string memory_file)
    : environment_(std::move(environment)), memory_file_(std::move(memory_file)) {
  const FileStatus status = file_status(memory_file_);
  // Starting over is what keeps answers about programs that are long gone from piling up.
  if (status.open_to_others || status.size > memory_limit) return;
  for (const std::string& record : split(read_file(memory_file_), record_end)) {
    if (record.size() >= key_size) {
      answers_[record.substr(0, key_size)] = {true, false, 0, record.substr(key_size)};
    }
  }
}

std::vector<ProcessResult> Runner::ask_together(const std::string& program,
                                                const std::vector<Strings>& questions) {
  const std::uint64_t stamp = file_status(program).stamp;
  Strings keys;
  Strings open_keys;
  std::vector<Strings> commands;
  for (Strings command : questions) {
    command.insert(command.begin(), program);
    keys.push_back(fingerprint(fmt::format("{} {}", stamp, join(command, " "))));
    if (answers_.count(keys.back()) != 0) continue;
    open_keys.push_back(keys.back());
    commands.push_back(std::move(command));
  }
  std::vector<ProcessResult> results = commands.empty()
                                           ? std::vector<ProcessResult>()
                                           : run_captured(commands, child_environment(), patience);
  for (size_t index = 0; index < results.size(); ++index) {
    learned_ = learned_ || results[index].succeeded();
    answers_[open_keys[index]] = results[index];
  }
  results.clear();
  for (const std::string& key : keys) results.push_back(answers_[key]);
  return results;
}

ProcessResult Runner::run(const Strings& command, int seconds) const {
  return run_captured({command}, child_environment(), seconds)[0];
}

Strings Runner::child_environment() const {
  Variables child = environment_;
  // nvcc and wrapper scripts search PATH too, and must not reach the current directory.
  const Strings folders = environment_.folders("PATH");
  child.set("PATH", folders.empty() ? "/nonexistent" : join(folders, path_list_separator));
  child.set("NoDefaultCurrentDirectoryInExePath", "1");
  child.set("LC_ALL", "C");
  return child.assignments();
}

void Runner::save() const {
  if (!learned_ || memory_file_.empty()) return;
  std::string records;
  for (const auto& [key, answer] : answers_) {
    if (answer.succeeded() && answer.output.size() < 4096 && !contains(answer.output, record_end)) {
      records += key + answer.output + record_end;
    }
  }
  try {
    write_guarded_file(memory_file_, records);
  } catch (const Error&) {
    // They only save time.
  }
}

}  // namespace cudaredist
