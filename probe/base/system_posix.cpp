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
#include "base/system.h"

#ifdef __APPLE__
#include <mach-o/dyld.h>
#define st_ctim st_ctimespec
#endif

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS does not declare it.
#include <dirent.h>
#include <sys/file.h>
#include <termios.h>

#include <memory>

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
  return status;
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

/// A stream of a relayed command: the end that we read, and the end that it writes.
using Channel = std::array<int, 2>;

/// A compiler colours its messages only on a terminal, so there it gets one of ours.
Channel open_channel(bool as_terminal) {
  Channel ends{as_terminal ? posix_openpt(O_RDWR | O_NOCTTY) : -1, -1};
  if (ends[0] >= 0 && grantpt(ends[0]) == 0 && unlockpt(ends[0]) == 0)
    ends[1] = open(ptsname(ends[0]), O_WRONLY | O_NOCTTY);
  termios modes{};
  if (ends[1] >= 0 && tcgetattr(ends[1], &modes) == 0) {
    cfmakeraw(&modes);
    tcsetattr(ends[1], TCSANOW, &modes);
  } else if (pipe(ends.data()) != 0) {
    throw Error(fmt::format("Cannot make a pipe: {}.", std::strerror(errno)));
  }
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  return ends;
}

volatile std::sig_atomic_t relayed_child = 0;

void pass_signals_to(pid_t child) {
  relayed_child = child;
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT})
    std::signal(number, [](int received) { kill(relayed_child, received); });
}

/// Reads both streams until they close. A server that the command started, as sccache does, can
/// keep them open, so the command's own end also counts. Returns the wait status.
int relay(pid_t child, std::array<pollfd, 2> streams, RelayResult& result) {
  constexpr size_t kept_errors = size_t{1} << 20;
  std::array<char, 16384> chunk{};
  int status = 0;
  bool ended = false;
  while (streams[0].fd >= 0 || streams[1].fd >= 0) {
    if (poll(streams.data(), streams.size(), ended ? 0 : 20) <= 0) {
      if (ended) break;
      ended = waitpid(child, &status, WNOHANG) == child;
      continue;
    }
    for (pollfd& stream : streams) {
      if (stream.revents == 0) continue;
      const ssize_t count = read(stream.fd, chunk.data(), chunk.size());
      const std::string_view text(chunk.data(), static_cast<size_t>(std::max<ssize_t>(count, 0)));
      if (text.empty()) {
        stream.fd = -1;
      } else if (&stream == streams.data()) {
        result.output += text;
      } else {
        std::fwrite(text.data(), 1, text.size(), stderr);
        if (result.errors.size() < kept_errors) result.errors += text;
      }
    }
  }
  return ended ? status : wait_for(child);
}

[[noreturn]] void fail_to_start(const std::string& program, int error) {
  throw Error(fmt::format("Cannot run {}: {}.", program, std::strerror(error)));
}

}  // namespace

FileStatus file_status(const std::string& path) {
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

  // The change time, because package managers preserve the modification time.
  status.stamp = ((facts.st_ino * 1000003 + status.size) * 1000003 +
                  static_cast<std::uint64_t>(facts.st_ctim.tv_sec)) *
                     1000000007 +
                 static_cast<std::uint64_t>(facts.st_ctim.tv_nsec);
  return status;
}

std::string real_path(const std::string& path) {
  std::array<char, PATH_MAX> resolved;
  return realpath(path.c_str(), resolved.data()) != nullptr ? resolved.data() : "";
}

std::vector<ProcessResult> run_captured(const std::vector<Strings>& commands,
                                        const Strings& environment, int seconds) {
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

int run_supervised(const Strings& command, const Strings& environment,
                   const std::function<void()>& tick) {
  posix_spawnattr_t grouped;
  posix_spawnattr_init(&grouped);
  posix_spawnattr_setflags(&grouped, POSIX_SPAWN_SETPGROUP);
  // A guard leads the command's process group, and kills it when our end of the pipe closes. That
  // happens however this process ends.
  const Channel lifeline = open_channel(false);
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, lifeline[0], STDIN_FILENO);
  pid_t guard = 0;
  pid_t child = 0;
  int error = posix_spawn(&guard, "/bin/sh", &streams, &grouped,
                          c_strings({"sh", "-c", "read -r line; kill -s KILL 0"}).data(), environ);
  posix_spawnattr_setpgroup(&grouped, guard);
  if (error == 0)
    error = posix_spawn(&child, command[0].c_str(), nullptr, &grouped, c_strings(command).data(),
                        c_strings(environment).data());
  posix_spawn_file_actions_destroy(&streams);
  posix_spawnattr_destroy(&grouped);
  int status = 0;
  for (int round = 1; error == 0 && waitpid(child, &status, WNOHANG) == 0; ++round) {
    poll(nullptr, 0, 5);
    if (round % 50 == 0) tick();
  }
  for (const int end : lifeline) close(end);
  if (guard != 0) wait_for(guard);
  if (error != 0) fail_to_start(command[0], error);
  return exit_status(status);
}

void with_folder_locked(const std::string& folder, const std::function<void()>& work) {
  const std::unique_ptr<DIR, int (*)(DIR*)> opened(opendir(folder.c_str()), closedir);
  if (opened) flock(dirfd(opened.get()), LOCK_EX);
  work();
}

int hand_over_to(const Strings& command, const Strings& environment) {
  execve(command[0].c_str(), c_strings(command).data(), c_strings(environment).data());
  fail_to_start(command[0], errno);
}

RelayResult run_relayed(const Strings& command, bool hold_output) {
  const Channel output = hold_output ? open_channel(false) : Channel{-1, -1};
  const Channel errors = open_channel(is_terminal(stderr));
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  if (hold_output) posix_spawn_file_actions_adddup2(&streams, output[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&streams, errors[1], STDERR_FILENO);
  pid_t child = 0;
  const auto start = [&](const Strings& words) {
    return posix_spawnp(&child, words[0].c_str(), &streams, nullptr, c_strings(words).data(),
                        environ);
  };
  // The shell knows what to do with a builtin, and what to say of a missing program.
  Strings through_shell{"/bin/sh", "-c", R"("$@")", "sh"};
  append(through_shell, command);
  if (start(command) != 0 && start(through_shell) != 0) fail_to_start(command[0], errno);
  pass_signals_to(child);
  posix_spawn_file_actions_destroy(&streams);
  for (const int end : {output[1], errors[1]}) close(end);

  RelayResult result;
  const int status = relay(child, {{{output[0], POLLIN, 0}, {errors[0], POLLIN, 0}}}, result);
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) std::signal(number, SIG_DFL);
  result.status = exit_status(status);
  result.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  return result;
}

void exit_like(const RelayResult& result) {
  std::fflush(nullptr);
  if (result.signal != 0) {
    std::signal(result.signal, SIG_DFL);
    std::raise(result.signal);
  }
  std::_Exit(result.status);
}

void set_process_variable(const std::string& name, const std::string& value) {
  setenv(name.c_str(), value.c_str(), 1);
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

unsigned user_id() { return geteuid(); }

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

}  // namespace cudaredist
