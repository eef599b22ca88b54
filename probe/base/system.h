#pragma once

// What differs between hosts: system_posix.cpp and system_windows.cpp each implement all of it.

#include <cstdint>
#include <cstdio>
#include <functional>

#include "base/text.h"

namespace cudaredist {

struct FileStatus {
  enum class Kind { Missing, File, Folder };
  Kind kind = Kind::Missing;
  bool executable = false;
  /// Whether a user other than this one or root could have changed it.
  bool open_to_others = false;
  std::uint64_t size = 0;
  /// Seconds since 1970.
  std::int64_t modified = 0;

  /// Changes whenever the file is replaced or rewritten.
  std::uint64_t stamp = 0;
};

/// Follows links.
FileStatus file_status(const std::string& path);
/// The absolute path without links; empty if nothing is there.
std::string real_path(const std::string& path);

struct ProcessResult {
  bool started = false;
  bool timed_out = false;
  int status = -1;
  /// Both output streams.
  std::string output;

  bool succeeded() const { return started && status == 0; }
};

/// Runs `commands` side by side and captures their output. A command's first word is a full path.
std::vector<ProcessResult> run_captured(const std::vector<Strings>& commands,
                                        const Strings& environment, int seconds);
/// Runs `command` on our own streams, and calls `tick` a few times a second until it ends. If this
/// process is ended, so are the command and its children.
int run_supervised(const Strings& command, const Strings& environment,
                   const std::function<void()>& tick);
/// Runs `command` in place of this process, or where the host cannot do that, as its child.
int hand_over_to(const Strings& command, const Strings& environment);

/// How a relayed command ended, and what it printed.
struct RelayResult {
  int status = 0;
  /// The signal that ended it; 0 if it exited.
  int signal = 0;
  /// Its standard output, if that was held back.
  std::string output;
  /// A copy of its standard error, which has already been passed on.
  std::string errors;
};

/// Runs a build step as the shell would, in this process's environment, and passes on the signals
/// that we get. With `hold_output`, the caller must print the standard output.
RelayResult run_relayed(const Strings& command, bool hold_output);
/// Ends this process in the way that the command ended.
[[noreturn]] void exit_like(const RelayResult& result);

/// Runs `work` while no other process does so for the same folder.
void with_folder_locked(const std::string& folder, const std::function<void()>& work);

void set_process_variable(const std::string& name, const std::string& value);
Strings process_environment();
Strings process_arguments(int count, char** values);
std::string own_executable();
int process_id();
unsigned user_id();
bool is_terminal(std::FILE* stream);

}  // namespace cudaredist
