#pragma once

// What differs between hosts: system_posix.cpp and system_windows.cpp each implement all of it.

#include <cstdint>
#include <cstdio>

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
  /// The same, for any change of the file or its metadata.
  std::int64_t changed = 0;
  /// Changes whenever the file is replaced or rewritten.
  std::uint64_t stamp = 0;
};

/// Follows links.
FileStatus file_status(const std::string& path);
/// The absolute path without links; empty if nothing is there.
std::string real_path(const std::string& path);
/// The names in a folder in no order; empty if it cannot be read.
Strings list_folder(const std::string& folder);
std::FILE* open_file(const std::string& path, const char* mode);
/// Fills `bytes` from `offset` on, and shortens it to what was there.
void read_at(std::FILE* file, std::uint64_t offset, std::string& bytes);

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
/// Runs `command` on our own streams and returns its exit status.
int run_attached(const Strings& command, const Strings& environment);
/// Like run_attached, but where the host allows it the command takes over this process.
int hand_over_to(const Strings& command, const Strings& environment);

Strings process_environment();
Strings process_arguments(int count, char** values);
std::string own_executable();
int process_id();
bool stdout_is_terminal();

}  // namespace cudaredist
