#include "base/files.h"

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "base/error.h"

namespace cudaredist {
namespace {

namespace fs = std::filesystem;

std::string utf8(const fs::path& path) {
  const auto text = path.u8string();
  return {text.begin(), text.end()};
}

void require_success(const std::error_code& error, const char* action, const std::string& path) {
  if (error) throw Error(fmt::format("Cannot {} {}: {}.", action, path, error.message()));
}

void guard(const std::string& path) {
  if (host_is_windows) return;
  std::error_code error;
  fs::permissions(fs::u8path(path), fs::perms::group_write | fs::perms::others_write,
                  fs::perm_options::remove, error);
  require_success(error, "protect", path);
}

}  // namespace

bool is_file(const std::string& path) { return file_status(path).kind == FileStatus::Kind::File; }

bool is_folder(const std::string& path) {
  return file_status(path).kind == FileStatus::Kind::Folder;
}

// Not by inode: conda hard-links one package's files into unrelated environments.
bool same_file(const std::string& left, const std::string& right) {
  const std::string real = real_path(left);
  return !real.empty() && (left == right || real == real_path(right));
}

Strings list_folder(const std::string& folder) {
  Strings names;
  std::error_code error;
  for (fs::directory_iterator entry(fs::u8path(folder), error), end; !error && entry != end;
       entry.increment(error)) {
    names.push_back(utf8(entry->path().filename()));
  }
  return names;
}

std::string link_target(const std::string& link) {
  std::error_code ignored;
  return utf8(fs::read_symlink(fs::u8path(link), ignored));
}

Strings sorted_names(const std::string& folder) {
  Strings names = list_folder(folder);
  std::sort(names.begin(), names.end());
  return names;
}

Strings files_below(const std::string& folder) {
  Strings files;
  for (const std::string& name : sorted_names(folder)) {
    const std::string path = join_path(folder, name);
    std::error_code ignored;
    if (!fs::is_directory(fs::symlink_status(fs::u8path(path), ignored))) {
      files.push_back(name);
      continue;
    }
    for (const std::string& file : files_below(path)) files.push_back(join_path(name, file));
  }
  return files;
}

std::string current_folder() { return real_path("."); }

void require_guarded(const std::string& path) {
  if (!file_status(path).open_to_others) return;
  throw Error(
      fmt::format("Another user could have written {}, so it is not trusted.\n"
                  "Fix: remove it, or set CUDARedist_CACHE_DIR to a folder of your own.",
                  path));
}

std::string folder_problem(const std::string& path) {
  const fs::path native = fs::u8path(path);
  std::error_code error;
  const fs::directory_iterator first(native, error);
  if (!error) return {};
  if (error == std::errc::too_many_symbolic_link_levels) return "is a loop of links";
  if (error == std::errc::permission_denied) return "cannot be read (permission denied)";
  if (is_file(path)) return "is a file, not a folder";
  std::error_code ignored;
  if (fs::is_symlink(native, ignored)) {
    return fmt::format("is a link to {}, which does not exist",
                       fs::read_symlink(native, ignored).string());
  }
  if (error == std::errc::no_such_file_or_directory) return "does not exist";
  return fmt::format("cannot be read ({})", error.message());
}

InputFile::InputFile(const std::string& path) {
  if (!is_file(path) || file_.open(fs::u8path(path), std::ios::in | std::ios::binary) == nullptr)
    return;
  // The size of the file that was opened, as another process may have just replaced it.
  size_ =
      static_cast<std::uint64_t>(std::max<std::streamoff>(file_.pubseekoff(0, std::ios::end), 0));
}

std::string InputFile::read(std::uint64_t offset, size_t count) const {
  if (offset >= size_) return {};
  std::string bytes(static_cast<size_t>(std::min<std::uint64_t>(count, size_ - offset)), '\0');
  file_.pubseekpos(static_cast<std::streamoff>(offset));
  bytes.resize(
      static_cast<size_t>(file_.sgetn(bytes.data(), static_cast<std::streamsize>(bytes.size()))));
  return bytes;
}

std::string read_file(const std::string& path, size_t limit) {
  return InputFile(path).read(0, limit);
}

std::string text_in_file(const std::string& path, std::string_view marker) {
  constexpr size_t block = size_t{1} << 19;
  constexpr size_t overlap = 128;
  const InputFile file(path);
  for (std::uint64_t offset = 0; offset < file.size(); offset += block) {
    const std::string bytes = file.read(offset, block + overlap);
    for (size_t at = bytes.find(marker); at < block; at = bytes.find(marker, at + 1)) {
      if (is_digit(bytes[at + marker.size()])) return bytes.substr(at + marker.size(), 40);
    }
  }
  return {};
}

void write_file(const std::string& path, std::string_view content) {
  make_folders(parent_path(path));
  const std::string draft = fmt::format("{}.{}.tmp", path, process_id());
  std::ofstream stream(fs::u8path(draft), std::ios::binary);
  stream.write(content.data(), static_cast<std::streamsize>(content.size()));
  stream.close();
  if (!stream || !rename_path(draft, path)) {
    const std::string cause = std::strerror(errno);
    remove_tree(draft);
    throw Error(fmt::format("Cannot write {}: {}.", path, cause));
  }
}

void update_file(const std::string& path, std::string_view content) {
  if (read_file(path, content.size() + 1) != content) write_file(path, content);
}

void patch_file(const std::string& path, std::uint64_t offset, std::string_view bytes) {
  const fs::path native = fs::u8path(path);
  std::error_code ignored;
  const fs::perms before = fs::status(native, ignored).permissions();
  fs::permissions(native, fs::perms::owner_write, fs::perm_options::add, ignored);
  std::fstream stream(native, std::ios::in | std::ios::out | std::ios::binary);
  stream.seekp(static_cast<std::streamoff>(offset));
  stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  stream.close();
  fs::permissions(native, before, ignored);
  if (!stream) throw Error(fmt::format("Cannot change {}.", path));
}

void duplicate_file(const std::string& from, const std::string& to) {
  std::error_code error;
  fs::create_hard_link(fs::u8path(from), fs::u8path(to), error);
  if (error) fs::copy_file(fs::u8path(from), fs::u8path(to), error);
  require_success(error, "make", to);
}

void make_folders(const std::string& path) {
  if (path.empty() || is_folder(path)) return;
  std::error_code error;
  fs::create_directories(fs::u8path(path), error);
  require_success(error, "make the folder", path);
}

void make_guarded_folder(const std::string& path) {
  if (!is_folder(path)) {
    make_folders(path);
    guard(path);
  }
  require_guarded(path);
}

void write_guarded_file(const std::string& path, std::string_view content) {
  write_file(path, content);
  guard(path);
}

void write_program(const std::string& path, std::string_view content) {
  if (file_status(path).executable && read_file(path) == content) return;
  write_guarded_file(path, content);
  std::error_code error;
  fs::permissions(fs::u8path(path),
                  fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                  fs::perm_options::add, error);
  require_success(error, "make a program of", path);
}

void touch_file(const std::string& path) {
  std::error_code ignored;
  fs::last_write_time(fs::u8path(path), fs::file_time_type::clock::now(), ignored);
}

void make_link(const std::string& target, const std::string& link) {
  make_folders(parent_path(link));
  std::error_code error;
  if (!host_is_windows) {
    fs::create_symlink(target, link, error);
  } else if (is_folder(target)) {
    // Symbolic links need a privilege on Windows, and hard links one volume.
    for (const std::string& name : list_folder(target)) {
      make_link(join_path(target, name), join_path(link, name));
    }
  } else {
    duplicate_file(target, link);
  }
  require_success(error, "make the link", link);
}

bool rename_path(const std::string& from, const std::string& to) {
  std::error_code error;
  fs::rename(fs::u8path(from), fs::u8path(to), error);
  return !error;
}

void remove_tree(const std::string& path) {
  std::error_code ignored;
  fs::remove_all(fs::u8path(path), ignored);
}

void print(std::FILE* stream, std::string_view text) {
  const bool written =
      std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
  if (!written && stream == stdout) throw Error("Cannot write the output.");
}

}  // namespace cudaredist
