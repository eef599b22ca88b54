// clang-format off
#include <windows.h>
#include <shellapi.h>
// clang-format on
#include <fcntl.h>
#include <io.h>

#include <array>
#include <filesystem>
#include <memory>

#include "base/error.h"
#include "base/path.h"
#include "base/system.h"

namespace cudaredist {
namespace {

std::wstring wide(const std::string& text) { return std::filesystem::u8path(text).wstring(); }

std::string narrow(const std::wstring& text) { return std::filesystem::path(text).u8string(); }

/// A handle that can only be asked about the file, which works for folders too.
struct Inspected {
  explicit Inspected(const std::string& path)
      : handle(CreateFileW(wide(path).c_str(), 0,
                           FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                           OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr)) {}
  Inspected(const Inspected&) = delete;
  Inspected& operator=(const Inspected&) = delete;
  ~Inspected() {
    if (opened()) CloseHandle(handle);
  }
  bool opened() const { return handle != INVALID_HANDLE_VALUE; }

  HANDLE handle;
};

std::uint64_t from_halves(DWORD high, DWORD low) { return std::uint64_t{high} << 32 | low; }

/// Quotes a word so that CommandLineToArgvW reads it back.
std::string command_line_word(const std::string& word) {
  if (!word.empty() && word.find_first_of(" \t\"") == std::string::npos) return word;
  std::string text = "\"";
  size_t backslashes = 0;
  for (const char letter : word) {
    if (letter == '"') text.append(backslashes + 1, '\\');
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    text += letter;
  }
  return text.append(backslashes, '\\') + '"';
}

HANDLE start(Strings command, const Strings& environment, HANDLE output, HANDLE errors) {
  command[0] = replace_all(command[0], "/", "\\");
  for (std::string& word : command) word = command_line_word(word);
  std::wstring line = wide(join(command, " "));
  std::wstring block;
  for (const std::string& assignment : environment) block += wide(assignment) + L'\0';
  block += L'\0';

  STARTUPINFOW startup{};
  startup.cb = sizeof startup;
  if (output != nullptr) {
    startup.dwFlags = STARTF_USESTDHANDLES;
    startup.hStdOutput = output;
    startup.hStdError = errors;
  }
  PROCESS_INFORMATION child{};
  if (CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, CREATE_UNICODE_ENVIRONMENT,
                     block.data(), nullptr, &startup, &child) == 0) {
    return nullptr;
  }
  CloseHandle(child.hThread);
  return child.hProcess;
}

int finish(HANDLE child) {
  DWORD status = 1;
  WaitForSingleObject(child, INFINITE);
  GetExitCodeProcess(child, &status);
  CloseHandle(child);
  return static_cast<int>(status);
}

void drain(HANDLE pipe_end, std::string& output) {
  std::array<char, 16384> chunk{};
  DWORD count = 0;
  while (PeekNamedPipe(pipe_end, nullptr, 0, nullptr, &count, nullptr) != 0 && count > 0 &&
         ReadFile(pipe_end, chunk.data(), static_cast<DWORD>(chunk.size()), &count, nullptr) != 0) {
    output.append(chunk.data(), count);
  }
}

ProcessResult run_one(const Strings& command, const Strings& environment, int seconds) {
  ProcessResult result;
  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  HANDLE read_end = nullptr;
  HANDLE write_end = nullptr;
  if (CreatePipe(&read_end, &write_end, &inherited, 0) == 0) return result;
  HANDLE child = start(command, environment, write_end, write_end);
  CloseHandle(write_end);
  result.started = child != nullptr;
  if (result.started) {
    const ULONGLONG deadline = GetTickCount64() + 1000 * static_cast<ULONGLONG>(seconds);
    while (!result.timed_out && WaitForSingleObject(child, 2) == WAIT_TIMEOUT) {
      drain(read_end, result.output);
      result.timed_out = GetTickCount64() > deadline;
    }
    if (result.timed_out) TerminateProcess(child, 1);
    drain(read_end, result.output);
    result.status = finish(child);
  }
  CloseHandle(read_end);
  return result;
}

}  // namespace

FileStatus file_status(const std::string& path) {
  const Inspected file(path);
  BY_HANDLE_FILE_INFORMATION facts{};
  FileStatus status;
  if (!file.opened() || GetFileInformationByHandle(file.handle, &facts) == 0) return status;
  const bool folder = (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
  const std::uint64_t ticks =
      from_halves(facts.ftLastWriteTime.dwHighDateTime, facts.ftLastWriteTime.dwLowDateTime);
  constexpr std::int64_t seconds_from_1601_to_1970 = 11644473600;
  status.kind = folder ? FileStatus::Kind::Folder : FileStatus::Kind::File;
  status.executable = !folder && ends_with(lower_case(path), ".exe");
  status.size = from_halves(facts.nFileSizeHigh, facts.nFileSizeLow);
  status.modified = static_cast<std::int64_t>(ticks / 10000000) - seconds_from_1601_to_1970;

  status.stamp =
      (from_halves(facts.nFileIndexHigh, facts.nFileIndexLow) * 1000003 + status.size) * 1000003 +
      ticks;
  return status;
}

std::string real_path(const std::string& path) {
  const Inspected file(path);
  if (!file.opened()) return {};
  std::wstring name(32768, L'\0');
  name.resize(GetFinalPathNameByHandleW(file.handle, name.data(), 32767, 0));
  return clean_path(replace_all(replace_all(narrow(name), R"(\\?\UNC\)", "//"), R"(\\?\)", ""));
}

// On this host they run one after another.
std::vector<ProcessResult> run_captured(const std::vector<Strings>& commands,
                                        const Strings& environment, int seconds) {
  std::vector<ProcessResult> results;
  for (const Strings& command : commands) results.push_back(run_one(command, environment, seconds));
  return results;
}

int run_supervised(const Strings& command, const Strings& environment,
                   const std::function<void()>& tick) {
  // Windows ends a job's processes when its last handle closes, which ours does when we end.
  const std::unique_ptr<void, decltype(&CloseHandle)> job(CreateJobObjectW(nullptr, nullptr),
                                                          CloseHandle);
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
  HANDLE child = start(command, environment, nullptr, nullptr);
  if (child == nullptr)
    throw Error(fmt::format("Cannot run {}: Windows error {}.", command[0], GetLastError()));
  if (tick) AssignProcessToJobObject(job.get(), child);
  while (tick && WaitForSingleObject(child, 250) == WAIT_TIMEOUT) tick();
  return finish(child);
}

void with_folder_locked(const std::string& folder, const std::function<void()>& work) {
  const std::wstring name = wide("cudaredist-" + fingerprint(lower_case(real_path(folder))));
  const auto release = [](HANDLE held) {
    ReleaseMutex(held);
    CloseHandle(held);
  };
  const std::unique_ptr<void, decltype(release)> mutex(CreateMutexW(nullptr, FALSE, name.c_str()),
                                                       release);
  WaitForSingleObject(mutex.get(), INFINITE);
  work();
}

int hand_over_to(const Strings& command, const Strings& environment) {
  return run_supervised(command, environment, nullptr);
}

// Microsoft's tools and nvcc print their errors to the standard output, so only that is read.
RelayResult run_relayed(const Strings& command, bool /*hold_output*/) {
  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  HANDLE read_end = nullptr;
  HANDLE write_end = nullptr;
  if (CreatePipe(&read_end, &write_end, &inherited, 1 << 20) == 0)
    throw Error("Cannot make a pipe.");
  HANDLE child = start(command, process_environment(), write_end, GetStdHandle(STD_ERROR_HANDLE));
  CloseHandle(write_end);
  if (child == nullptr)
    throw Error(fmt::format("Cannot run {}: Windows error {}.", command[0], GetLastError()));
  RelayResult result;
  while (WaitForSingleObject(child, 2) == WAIT_TIMEOUT) drain(read_end, result.output);
  drain(read_end, result.output);
  result.status = finish(child);
  CloseHandle(read_end);
  // The held output goes out byte for byte.
  _setmode(_fileno(stdout), _O_BINARY);
  return result;
}

void exit_like(const RelayResult& result) {
  std::fflush(nullptr);
  std::_Exit(result.status);
}

void set_process_variable(const std::string& name, const std::string& value) {
  SetEnvironmentVariableW(wide(name).c_str(), wide(value).c_str());
}

Strings process_environment() {
  Strings assignments;
  wchar_t* block = GetEnvironmentStringsW();
  for (const wchar_t* entry = block; *entry != 0; entry += wcslen(entry) + 1) {
    assignments.push_back(narrow(entry));
  }
  FreeEnvironmentStringsW(block);
  return assignments;
}

// main's own arguments have been through the ANSI code page, which loses characters.
Strings process_arguments(int /*count*/, char** /*values*/) {
  // All that we print is UTF-8.
  SetConsoleOutputCP(CP_UTF8);

  int count = 0;
  wchar_t** words = CommandLineToArgvW(GetCommandLineW(), &count);
  Strings arguments;
  for (int index = 1; index < count; ++index) arguments.push_back(narrow(words[index]));
  LocalFree(words);
  return arguments;
}

std::string own_executable() {
  std::wstring name(32768, L'\0');
  name.resize(GetModuleFileNameW(nullptr, name.data(), 32767));
  return real_path(narrow(name));
}

int process_id() { return static_cast<int>(GetCurrentProcessId()); }

bool is_terminal(std::FILE* stream) {
  HANDLE console = GetStdHandle(stream == stderr ? STD_ERROR_HANDLE : STD_OUTPUT_HANDLE);
  DWORD mode = 0;
  return GetConsoleMode(console, &mode) != 0 &&
         SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

// Here the temporary folder is the user's own.
unsigned user_id() { return 0; }

}  // namespace cudaredist
