// clang-format off
#include <windows.h>
#include <shellapi.h>
// clang-format on
#include <io.h>

#include <array>
#include <filesystem>

#include "base/error.h"
#include "base/journal.h"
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

HANDLE start(Strings command, const Strings& environment, HANDLE output) {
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
    startup.hStdOutput = startup.hStdError = output;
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
  constexpr size_t output_limit = size_t{4} << 20;
  std::array<char, 16384> chunk{};
  DWORD count = 0;
  while (output.size() < output_limit &&
         PeekNamedPipe(pipe_end, nullptr, 0, nullptr, &count, nullptr) != 0 && count > 0 &&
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
  HANDLE child = start(command, environment, write_end);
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
  Journal::note_reading(path);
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
  status.changed = status.modified;
  status.stamp =
      (from_halves(facts.nFileIndexHigh, facts.nFileIndexLow) * 1000003 + status.size) * 1000003 +
      ticks;
  return status;
}

std::string real_path(const std::string& path) {
  Journal::note_reading(path);
  const Inspected file(path);
  if (!file.opened()) return {};
  std::wstring name(32768, L'\0');
  name.resize(GetFinalPathNameByHandleW(file.handle, name.data(), 32767, 0));
  return clean_path(replace_all(replace_all(narrow(name), R"(\\?\UNC\)", "//"), R"(\\?\)", ""));
}

Strings list_folder(const std::string& folder) {
  Journal::note_reading(folder);
  Strings names;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(wide(folder), error), end; !error && entry != end;
       entry.increment(error)) {
    names.push_back(entry->path().filename().u8string());
  }
  return names;
}

std::FILE* open_file(const std::string& path, const char* mode) {
  return _wfopen(wide(path).c_str(), wide(mode).c_str());
}

void read_at(std::FILE* file, std::uint64_t offset, std::string& bytes) {
  const bool there = _fseeki64(file, static_cast<std::int64_t>(offset), SEEK_SET) == 0;
  bytes.resize(there ? std::fread(bytes.data(), 1, bytes.size(), file) : 0);
}

// On this host they run one after another.
std::vector<ProcessResult> run_captured(const std::vector<Strings>& commands,
                                        const Strings& environment, int seconds) {
  Journal::note_side_effect();
  std::vector<ProcessResult> results;
  for (const Strings& command : commands) results.push_back(run_one(command, environment, seconds));
  return results;
}

int run_attached(const Strings& command, const Strings& environment) {
  Journal::note_side_effect();
  HANDLE child = start(command, environment, nullptr);
  if (child == nullptr) {
    throw Error(fmt::format("Cannot run {}: Windows error {}.", command[0], GetLastError()));
  }
  return finish(child);
}

int hand_over_to(const Strings& command, const Strings& environment) {
  return run_attached(command, environment);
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

bool stdout_is_terminal() {
  HANDLE console = GetStdHandle(STD_OUTPUT_HANDLE);
  DWORD mode = 0;
  return GetConsoleMode(console, &mode) != 0 &&
         SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

}  // namespace cudaredist
