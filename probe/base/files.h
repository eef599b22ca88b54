#pragma once

#include <fstream>

#include "base/path.h"
#include "base/system.h"

namespace cudaredist {

bool is_file(const std::string& path);
bool is_folder(const std::string& path);
/// Whether both exist and are one file, however they are spelled.
bool same_file(const std::string& left, const std::string& right);
/// The names in a folder in no order; empty if it cannot be read.
Strings list_folder(const std::string& folder);
/// Where a symbolic link points; empty for anything else.
std::string link_target(const std::string& link);
Strings sorted_names(const std::string& folder);
/// Every file and link below `folder`, relative to it and sorted. Links are not followed.
Strings files_below(const std::string& folder);
std::string current_folder();

/// Throws unless only this user or root can have changed `path`, whose programs we are about to
/// run.
void require_guarded(const std::string& path);

/// Why `path` is no readable folder ("does not exist"...); empty if it is one.
std::string folder_problem(const std::string& path);

class InputFile {
 public:
  explicit InputFile(const std::string& path);
  /// Up to `count` bytes: fewer at the end of the file, and none if it cannot be read.
  std::string read(std::uint64_t offset, size_t count) const;
  std::uint64_t size() const { return size_; }

 private:
  mutable std::filebuf file_;
  std::uint64_t size_ = 0;
};

/// The first `limit` bytes; empty if the file cannot be read.
std::string read_file(const std::string& path, size_t limit = size_t{4} << 20);

/// A few bytes that start with a digit and follow `marker` in a large file; empty if there are
/// none.
std::string text_in_file(const std::string& path, std::string_view marker);

// These throw an Error that names the path. They make missing parent folders.

/// Replaces the file in one step, so that no reader sees half of it.
void write_file(const std::string& path, std::string_view content);
/// The same, but a file that already has this content keeps its time.
void update_file(const std::string& path, std::string_view content);
/// Overwrites a part of a file, even a read-only one.
void patch_file(const std::string& path, std::uint64_t offset, std::string_view bytes);
/// Makes a hard link, or a copy where that is not possible.
void duplicate_file(const std::string& from, const std::string& to);
/// Like write_file, for a file that only its owner can change.
void write_guarded_file(const std::string& path, std::string_view content);
void write_program(const std::string& path, std::string_view content);
void make_folders(const std::string& path);
/// Makes a folder that only its owner can change. Throws if others can change it after all.
void make_guarded_folder(const std::string& path);
void make_link(const std::string& target, const std::string& link);

/// Marks a file as changed now, where that is allowed.
void touch_file(const std::string& path);
/// False if `to` is a folder that is already there.
bool rename_path(const std::string& from, const std::string& to);
/// Removes links, never what they point to.
void remove_tree(const std::string& path);

/// Throws if a result cannot be written whole to the standard output.
void print(std::FILE* stream, std::string_view text);

}  // namespace cudaredist
