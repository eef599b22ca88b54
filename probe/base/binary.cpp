#include "base/binary.h"

#include <charconv>

#include "base/files.h"

namespace cudaredist {
namespace {

constexpr size_t header_size = 1024;

/// A run of addresses, and where the file holds it.
struct Mapping {
  std::uint64_t address;
  std::uint64_t size;
  std::uint64_t offset;
};

std::uint64_t file_offset(const std::vector<Mapping>& mappings, std::uint64_t address) {
  for (const Mapping& mapping : mappings) {
    if (address >= mapping.address && address - mapping.address < mapping.size) {
      return mapping.offset + (address - mapping.address);
    }
  }
  return 0;
}

Binary elf_identity(std::string_view header) {
  Binary binary;
  binary.format = Binary::Format::Elf;
  binary.machine = Machine::Other;
  const bool little_endian_64_bit = number_at(header, 4, 2) == 0x0102;
  for (const Machine machine : {Machine::X86_64, Machine::Arm64, Machine::Ppc64le}) {
    if (little_endian_64_bit && number_at(header, 18, 2) == static_cast<std::uint64_t>(machine)) {
      binary.machine = machine;
    }
  }
  return binary;
}

Binary parse_elf(const ReadBytes& read, std::string_view header) {
  enum : std::uint64_t { Load = 1, Dynamic = 2 };
  enum : std::uint64_t { Needed = 1, StringTable = 5, Soname = 14, Rpath = 15, Runpath = 29 };
  constexpr size_t segment_size = 56;
  constexpr size_t entry_size = 16;

  Binary binary = elf_identity(header);
  if (binary.machine == Machine::Other) return binary;

  std::vector<Mapping> mappings;
  std::string entries;
  std::uint64_t entries_at = 0;
  const std::string segments =
      read(number_at(header, 32, 8), number_at(header, 56, 2) * segment_size);
  for (size_t at = 0; at < segments.size(); at += segment_size) {
    const Mapping mapping{number_at(segments, at + 16, 8), number_at(segments, at + 32, 8),
                          number_at(segments, at + 8, 8)};
    const std::uint64_t type = number_at(segments, at, 4);
    if (type == Load) mappings.push_back(mapping);
    if (type != Dynamic) continue;
    entries_at = mapping.offset;
    entries = read(mapping.offset, std::min<std::uint64_t>(mapping.size, 16384));
  }

  std::uint64_t strings = 0;
  size_t end = 0;
  for (; number_at(entries, end, 8) != 0; end += entry_size) {
    if (number_at(entries, end, 8) == StringTable) {
      strings = file_offset(mappings, number_at(entries, end + 8, 8));
    }
  }
  for (size_t at = 0; strings != 0 && at < end; at += entry_size) {
    const std::uint64_t tag = number_at(entries, at, 8);
    const std::uint64_t text = strings + number_at(entries, at + 8, 8);
    if (tag == Needed) binary.needed.push_back(string_at(read, text));
    if (tag == Soname) binary.soname = string_at(read, text);
    if (tag == Rpath) binary.rpath = string_at(read, text);
    if (tag == Runpath) binary.runpath = string_at(read, text);
    if (tag == Rpath || tag == Runpath) binary.rpath_place = {text, entries_at + at, end - at};
  }
  return binary;
}

Binary coff_identity(std::uint64_t machine) {
  Binary binary;
  if (machine == 0x8664) binary.machine = Machine::X86_64;
  if (machine == 0xaa64) binary.machine = Machine::Arm64;
  if (machine == 0x14c) binary.machine = Machine::Other;
  if (binary.machine != Machine::Unknown) binary.format = Binary::Format::Pe;
  return binary;
}

Binary parse_pe(const ReadBytes& read, std::string_view dos_header) {
  constexpr size_t section_size = 40;
  constexpr size_t import_size = 20;
  constexpr size_t import_directory = 144;

  const std::uint64_t start = number_at(dos_header, 60, 4);
  const std::string header = read(start, header_size);
  if (!starts_with(header, {"PE\0\0", 4})) return {};
  Binary binary = coff_identity(number_at(header, 4, 2));
  if (number_at(header, 24, 2) != 0x20b) return binary;

  std::vector<Mapping> mappings;
  const std::string sections =
      read(start + 24 + number_at(header, 20, 2), number_at(header, 6, 2) * section_size);
  for (size_t at = 0; at < sections.size(); at += section_size) {
    mappings.push_back({number_at(sections, at + 12, 4), number_at(sections, at + 16, 4),
                        number_at(sections, at + 20, 4)});
  }
  const std::uint64_t table = file_offset(mappings, number_at(header, import_directory, 4));
  const std::string imports = table == 0 ? "" : read(table, 256 * import_size);
  for (size_t at = 12; number_at(imports, at, 4) != 0; at += import_size) {
    const std::uint64_t name = file_offset(mappings, number_at(imports, at, 4));
    if (name != 0) binary.needed.push_back(string_at(read, name));
  }
  return binary;
}

Binary parse_static_library(const ReadBytes& read) {
  constexpr size_t member_header = 60;
  std::uint64_t offset = 8;
  // At most three tables of symbols and names come before the first object.
  for (int skipped = 0; skipped < 4; ++skipped) {
    const std::string member = read(offset, member_header + 64);
    if (member.size() <= member_header) break;
    if (member[0] != '/' || is_digit(member[1])) {
      const std::string_view object = std::string_view(member).substr(member_header);
      if (starts_with(object, "\177ELF")) return elf_identity(object);
      const bool short_import = number_at(object, 0, 4) == 0xffff0000;
      return coff_identity(number_at(object, short_import ? 6 : 0, 2));
    }
    std::uint64_t size = 0;
    std::from_chars(&member[48], &member[58], size);
    offset += member_header + size + size % 2;
  }
  return {};
}

}  // namespace

std::uint64_t number_at(std::string_view bytes, std::uint64_t offset, size_t width) {
  std::uint64_t value = 0;
  for (size_t index = 0; index < width && offset + index < bytes.size(); ++index) {
    value |= std::uint64_t{static_cast<unsigned char>(bytes[offset + index])} << (8 * index);
  }
  return value;
}

std::string string_at(const ReadBytes& read, std::uint64_t offset) {
  std::string text = read(offset, 128);
  if (text.find('\0') == std::string::npos) text = read(offset, 65536);
  return text.substr(0, text.find('\0'));
}

std::string Binary::built_for() const {
  std::string processor = "another processor's";
  if (machine == Machine::X86_64) processor = "x86_64";
  if (machine == Machine::Arm64) processor = "aarch64";
  if (machine == Machine::Ppc64le) processor = "ppc64le";
  return processor + (format == Format::Pe ? " Windows" : " Linux");
}

Strings Binary::search_folders(const std::string& origin) const {
  Strings folders = rpath_entries();
  for (std::string& folder : folders) {
    folder = replace_all(replace_all(folder, "${ORIGIN}", "$ORIGIN"), "$ORIGIN", origin);
  }
  return folders;
}

Binary parse_binary(const ReadBytes& read) {
  const std::string header = read(0, header_size);
  if (starts_with(header, "\177ELF")) return parse_elf(read, header);
  if (starts_with(header, "MZ")) return parse_pe(read, header);
  if (starts_with(header, "!<arch>\n")) return parse_static_library(read);
  return {};
}

Binary read_binary(const std::string& path) {
  const InputFile file(path);
  return parse_binary([&](std::uint64_t offset, size_t count) { return file.read(offset, count); });
}

}  // namespace cudaredist
