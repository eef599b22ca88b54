#include "base/runner.h"

#include "base/files.h"

namespace cudaredist {
namespace {

constexpr const char* record_end = "\x1e";
constexpr size_t key_size = 16;

}  // namespace

Runner::Runner(Variables environment, std::string memory_file)
    : environment_(std::move(environment)), memory_file_(std::move(memory_file)) {
  for (const std::string& record : split(read_file(memory_file_), record_end)) {
    if (record.size() >= key_size) {
      answers_[record.substr(0, key_size)] = {true, false, 0, record.substr(key_size)};
    }
  }
}

ProcessResult Runner::ask(const std::string& program, const Strings& arguments) {
  Strings command{program};
  append(command, arguments);
  const auto [answer, is_new] = answers_.try_emplace(
      fingerprint(fmt::format("{} {}", file_status(program).stamp, join(command, " "))));
  if (is_new) {
    answer->second = run(command);
    learned_ = learned_ || answer->second.succeeded();
  }
  return answer->second;
}

ProcessResult Runner::run(const Strings& command, int seconds) const {
  Variables child = environment_;
  // nvcc and wrapper scripts search PATH too, and must not reach the current directory.
  const Strings folders = environment_.folders("PATH");
  child.set("PATH", folders.empty() ? "/nonexistent" : join(folders, path_list_separator));
  child.set("NoDefaultCurrentDirectoryInExePath", "1");
  child.set("LC_ALL", "C");
  return run_captured(command, child.assignments(), seconds);
}

void Runner::save() const {
  if (!learned_ || memory_file_.empty()) return;
  std::string records;
  for (const auto& [key, answer] : answers_) {
    if (answer.succeeded() && answer.output.size() < 4096 && !contains(answer.output, record_end)) {
      records += key + answer.output + record_end;
    }
  }
  write_file(memory_file_, records);
}

}  // namespace cudaredist
