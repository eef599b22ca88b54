#pragma once

// Reads the headers of ELF and PE files and of static libraries, without loading them.

#include <cstdint>
#include <functional>

#include "base/text.h"

namespace cudaredist {

/// The values are ELF's own.
enum class Machine : std::uint16_t {
  Unknown = 0,
  Other = 1,
  Ppc64le = 21,
  X86_64 = 62,
  Arm64 = 183
};

struct Binary {
  enum class Format { Unknown, Elf, Pe };
  Format format = Format::Unknown;
  Machine machine = Machine::Unknown;
  std::string soname;
  Strings needed;
  std::string rpath;
  std::string runpath;
  /// Where the file has the text of either, the dynamic entry that names it, and how many bytes
  /// that entry and those after it take.
  struct {
    std::uint64_t text = 0;
    std::uint64_t entry = 0;
    size_t entries_size = 0;
  } rpath_place;

  /// The entries of RUNPATH, else of RPATH, as they are written.
  Strings rpath_entries() const { return split(runpath.empty() ? rpath : runpath, ":"); }

  /// "aarch64 Linux", for messages.
  std::string built_for() const;
  /// The folders of RUNPATH, else of RPATH, for a file that was opened in `origin`.
  Strings search_folders(const std::string& origin) const;
};

/// Gives up to `count` bytes from `offset`.
using ReadBytes = std::function<std::string(std::uint64_t offset, size_t count)>;

/// The little-endian number at `offset`; bytes past the end count as zero.
std::uint64_t number_at(std::string_view bytes, std::uint64_t offset, size_t width);
std::string string_at(const ReadBytes& read, std::uint64_t offset);

/// A static library reports the format and machine of its first object.
Binary parse_binary(const ReadBytes& read);
Binary read_binary(const std::string& path);

}  // namespace cudaredist
