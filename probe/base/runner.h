#pragma once

#include "base/system.h"
#include "base/variables.h"

namespace cudaredist {

/// Asks programs about themselves. An answer stands until the program's file changes, and
/// outlasts this process if there is a file to keep it in.
class Runner {
 public:
  Runner(Variables environment, std::string memory_file);

  ProcessResult ask(const std::string& program, const Strings& arguments) {
    return ask_together(program, {arguments})[0];
  }
  std::vector<ProcessResult> ask_together(const std::string& program,
                                          const std::vector<Strings>& questions);
  /// For answers that depend on more than the program.
  ProcessResult run(const Strings& command, int seconds = patience) const;
  void save() const;

  static constexpr int patience = 5;

 private:
  Strings child_environment() const;

  Variables environment_;
  std::string memory_file_;
  std::map<std::string, ProcessResult> answers_;
  bool learned_ = false;
};

}  // namespace cudaredist
