#pragma once

// Paths are UTF-8 strings with forward slashes on every host. Nothing here touches the disk.

#include "base/text.h"

namespace cudaredist {

#ifdef _WIN32
inline constexpr bool host_is_windows = true;
#else
inline constexpr bool host_is_windows = false;
#endif
inline constexpr const char* path_list_separator = host_is_windows ? ";" : ":";
inline constexpr const char* program_suffix = host_is_windows ? ".exe" : "";

/// A path as typed, without quotes, backslashes, doubled slashes or a trailing slash.
std::string clean_path(std::string_view typed);

std::string join_path(std::string_view folder, std::string_view name);
std::string parent_path(std::string_view path, int levels = 1);
std::string file_name(std::string_view path);
bool is_absolute(std::string_view path);
/// An absolute path without "." and "..", by its spelling alone.
std::string normal_path(std::string_view path);
/// The way from the folder `from` to `to`, such as "../lib". Both are absolute.
std::string relative_path(std::string_view from, std::string_view to);
bool is_inside(std::string_view path, std::string_view folder);

/// Whether a path from a manifest stays in the folder that it is relative to.
bool stays_inside(std::string_view relative);

/// What in `path` CMake and its generators would misread; empty if nothing.
std::string uncarriable_part(std::string_view path);

}  // namespace cudaredist
