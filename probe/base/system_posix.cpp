#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "base/error.h"
#include "base/journal.h"
#include "base/system.h"

#ifdef __APPLE__
#include <mach-o/dyld.h>
#define st_ctim st_ctimespec
#endif

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS does not declare it.

namespace cudaredist {
namespace {

using std::chrono::steady_clock;

std::vector<char*> c_strings(const Strings& strings) {
  std::vector<char*> pointers;
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

int exit_status(int status) {
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int wait_for(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return exit_status(status);
}

struct Child {
  pid_t id = 0;
  /// The reading end of its output; negative if it did not start.
  int output = -1;
};

Child start_captured(const Strings& command, const Strings& environment) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) return {};
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&streams, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&streams, ends[1], STDERR_FILENO);
  for (const int end : ends) posix_spawn_file_actions_addclose(&streams, end);
  // Its own process group, so that a timeout also ends what a wrapper script started.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  Child child{0, ends[0]};
  if (posix_spawn(&child.id, command[0].c_str(), &streams, &attributes, c_strings(command).data(),
                  c_strings(environment).data()) != 0) {
    close(std::exchange(child.output, -1));
  }
  posix_spawn_file_actions_destroy(&streams);
  posix_spawnattr_destroy(&attributes);
  close(ends[1]);
  return child;
}

void collect(pid_t child, int pipe_end, steady_clock::time_point deadline, ProcessResult& result) {
  constexpr size_t output_limit = size_t{4} << 20;

  std::array<char, 16384> chunk{};
  bool reading = true;
  while (steady_clock::now() < deadline) {
    pollfd watched{pipe_end, POLLIN, 0};
    if (reading && poll(&watched, 1, 20) > 0) {
      const ssize_t count = read(pipe_end, chunk.data(), chunk.size());
      reading = count > 0;
      if (reading && result.output.size() < output_limit) {
        result.output.append(chunk.data(), static_cast<size_t>(count));
      }
      continue;
    }
    // Closing the pipe and exiting are separate events, and either can fail to come.
    int status = 0;
    if (waitpid(child, &status, WNOHANG) == child) {
      result.status = exit_status(status);
      return;
    }
    if (!reading) usleep(50);
  }
  kill(-child, SIGKILL);
  wait_for(child);
  result.timed_out = true;
}

[[noreturn]] void fail_to_start(const std::string& program, int error) {
  throw Error(fmt::format("Cannot run {}: {}.", program, std::strerror(error)));
}

}  // namespace

FileStatus file_status(const std::string& path) {
  Journal::note_reading(path);
  struct stat facts {};
  FileStatus status;
  if (stat(path.c_str(), &facts) != 0) return status;
  if (S_ISDIR(facts.st_mode)) status.kind = FileStatus::Kind::Folder;
  // A pipe or device counts as missing, since opening one can hang.
  if (S_ISREG(facts.st_mode)) status.kind = FileStatus::Kind::File;
  status.executable =
      S_ISREG(facts.st_mode) && (facts.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH)) != 0;
  status.open_to_others = (facts.st_uid != 0 && facts.st_uid != geteuid()) ||
                          (facts.st_mode & (S_IWGRP | S_IWOTH)) != 0;
  status.size = static_cast<std::uint64_t>(facts.st_size);
  status.modified = facts.st_mtime;
  status.changed = facts.st_ctime;
  // The change time, because package managers preserve the modification time.
  status.stamp = ((facts.st_ino * 1000003 + status.size) * 1000003 +
                  static_cast<std::uint64_t>(facts.st_ctim.tv_sec)) *
                     1000000007 +
                 static_cast<std::uint64_t>(facts.st_ctim.tv_nsec);
  return status;
}

std::string real_path(const std::string& path) {
  Journal::note_reading(path);
  std::array<char, PATH_MAX> resolved;
  return realpath(path.c_str(), resolved.data()) != nullptr ? resolved.data() : "";
}

Strings list_folder(const std::string& folder) {
  Journal::note_reading(folder);
  Strings names;
  DIR* stream = opendir(folder.c_str());
  if (stream == nullptr) return names;
  while (const dirent* entry = readdir(stream)) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
  }
  closedir(stream);
  return names;
}

std::FILE* open_file(const std::string& path, const char* mode) {
  return std::fopen(path.c_str(), mode);
}

void read_at(std::FILE* file, std::uint64_t offset, std::string& bytes) {
  const ssize_t count = pread(fileno(file), bytes.data(), bytes.size(), static_cast<off_t>(offset));
  bytes.resize(count > 0 ? static_cast<size_t>(count) : 0);
}

std::vector<ProcessResult> run_captured(const std::vector<Strings>& commands,
                                        const Strings& environment, int seconds) {
  Journal::note_side_effect();
  const auto deadline = steady_clock::now() + std::chrono::seconds(seconds);
  std::vector<Child> children;
  children.reserve(commands.size());
  for (const Strings& command : commands) children.push_back(start_captured(command, environment));
  std::vector<ProcessResult> results(children.size());
  for (size_t index = 0; index < children.size(); ++index) {
    results[index].started = children[index].output >= 0;
    if (!results[index].started) continue;
    collect(children[index].id, children[index].output, deadline, results[index]);
    close(children[index].output);
  }
  return results;
}

int run_attached(const Strings& command, const Strings& environment) {
  Journal::note_side_effect();
  pid_t child = 0;
  const int error = posix_spawn(&child, command[0].c_str(), nullptr, nullptr,
                                c_strings(command).data(), c_strings(environment).data());
  if (error != 0) fail_to_start(command[0], error);
  return wait_for(child);
}

int hand_over_to(const Strings& command, const Strings& environment) {
  execve(command[0].c_str(), c_strings(command).data(), c_strings(environment).data());
  fail_to_start(command[0], errno);
}

Strings process_environment() {
  Strings assignments;
  for (char** entry = environ; *entry != nullptr; ++entry) assignments.emplace_back(*entry);
  return assignments;
}

Strings process_arguments(int count, char** values) { return {values + 1, values + count}; }

std::string own_executable() {
#ifdef __APPLE__
  std::array<char, PATH_MAX> path{};
  std::uint32_t size = PATH_MAX;
  return _NSGetExecutablePath(path.data(), &size) == 0 ? real_path(path.data()) : "";
#else
  return real_path("/proc/self/exe");
#endif
}

int process_id() { return getpid(); }

bool stdout_is_terminal() { return isatty(STDOUT_FILENO) != 0; }

}  // namespace cudaredist
