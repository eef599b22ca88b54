#include "base/sections.h"

#include "base/files.h"

namespace cudaredist {
namespace {

struct Section {
  std::string name;
  std::uint64_t offset;
  std::uint64_t size;
  /// Where the string table that it refers to starts.
  std::uint64_t strings;
};

/// Those that are named `wanted`. An object can have tens of thousands of others.
std::vector<Section> sections_named(const ReadBytes& read, const Strings& wanted) {
  constexpr size_t entry = 64;
  const std::string header = read(0, entry);
  if (!starts_with(header, "\177ELF\2\1")) return {};
  const std::string table = read(number_at(header, 40, 8), number_at(header, 60, 2) * entry);
  const std::uint64_t of_names = number_at(header, 62, 2) * entry;
  const std::string names =
      read(number_at(table, of_names + 24, 8),
           std::min<std::uint64_t>(number_at(table, of_names + 32, 8), 1 << 24));
  std::vector<Section> found;
  for (size_t at = 0; at < table.size() && found.size() < 16; at += entry) {
    const std::string_view name =
        &names[std::min<std::uint64_t>(number_at(table, at, 4), names.size())];
    if (!has(wanted, name)) continue;
    found.push_back({std::string(name), number_at(table, at + 24, 8), number_at(table, at + 32, 8),
                     number_at(table, number_at(table, at + 40, 4) * entry + 24, 8)});
  }
  return found;
}

/// Older cubins have the release as their ELF version, and newer ones in a note near their start.
Version release_of_cubin(std::string_view start) {
  if (!starts_with(start, "\177ELF")) return {};  // It is compressed.
  const auto number = static_cast<int>(number_at(start, 20, 2));
  if (number >= 100) return {{number / 10, number % 10}};
  return Version::leading(text_after(start, "Cuda compilation tools, release ")).release();
}

/// nvcc writes the newest PTX that its release has. PTX 8.5 is that of both CUDA 12.5 and 12.6.
Version release_of_ptx(int major, int minor) {
  if (major == 8 && minor == 5) return {{12}};
  return {{major + 4, major == 8 && minor > 5 ? minor + 1 : minor}};
}

/// A fat binary is a header and then images, each of which has a header of its own.
void add_images(const ReadBytes& read, std::uint64_t at, std::uint64_t end, bool by_nvcc,
                DeviceCode& code) {
  constexpr std::uint64_t cubin = 2;
  constexpr std::uint64_t specific = 0x100000;
  Version of_ptx;
  Version of_cubin;
  while (at < end) {
    const std::string image = read(at, 48);
    const std::uint64_t payload = at + number_at(image, 4, 4);
    const std::uint64_t next = payload + number_at(image, 8, 8);
    if (next < at + 48) break;
    const bool machine_code = number_at(image, 0, 2) == cubin;
    if (code.architectures.size() < 256) {
      add_unique(code.architectures,
                 fmt::format("{}_{}{}", machine_code ? "sm" : "compute", number_at(image, 28, 4),
                             (number_at(image, 40, 8) & specific) != 0 ? "a" : ""));
    }
    if (machine_code && !of_cubin.known()) of_cubin = release_of_cubin(read(payload, 8192));
    if (!machine_code && by_nvcc)
      of_ptx = release_of_ptx(static_cast<int>(number_at(image, 26, 2)),
                              static_cast<int>(number_at(image, 24, 2)));
    at = next;
  }
  const Version& release = of_cubin.known() ? of_cubin : of_ptx;
  if (release.known() && code.releases.size() < 256) add_unique(code.releases, release);
}

}  // namespace

DeviceCode parse_device_code(const ReadBytes& read) {
  constexpr std::uint64_t magic = 0xba55ed50;
  constexpr const char* nvcc_mark = "__nv_module_id";
  const auto sections = sections_named(read, {".nv_fatbin", "__nv_relfatbin", nvcc_mark});
  // Clang picks a PTX version of its own, which says nothing of the toolkit.
  const bool by_nvcc =
      any(sections, [&](const Section& section) { return section.name == nvcc_mark; });
  DeviceCode code;
  for (const Section& section : sections) {
    for (std::uint64_t at = section.offset; at - section.offset < section.size;) {
      const std::string header = read(at, 16);
      const std::uint64_t end = at + 16 + number_at(header, 8, 7);
      if (number_at(header, 0, 4) != magic) break;
      add_images(read, at + 16, end, by_nvcc, code);
      at = (end + 7) / 8 * 8;
    }
  }
  return code;
}

DeviceCode read_device_code(const std::string& path) {
  const InputFile file(path);
  return parse_device_code([&](std::uint64_t at, size_t count) { return file.read(at, count); });
}

SymbolVersions parse_symbol_versions(const ReadBytes& read) {
  SymbolVersions versions;
  for (const Section& section : sections_named(read, {".gnu.version_r", ".gnu.version_d"})) {
    const std::string list = read(section.offset, std::min<std::uint64_t>(section.size, 16384));
    const auto text = [&](std::uint64_t at) {
      return string_at(read, section.strings + number_at(list, at, 4));
    };
    const bool needs = section.name == ".gnu.version_r";
    // Each record has the distance to the next, which is 0 in the last.
    for (std::uint64_t at = 0, step = 1; step != 0 && at < list.size(); at += step) {
      step = number_at(list, at + (needs ? 12 : 16), 4);
      if (!needs) versions.defined.push_back(text(at + number_at(list, at + 12, 4)));
      std::uint64_t inner = needs ? number_at(list, at + 8, 4) : 0;
      for (std::uint64_t entry = at + inner; inner != 0 && versions.needed.size() < 1024;
           entry += inner) {
        versions.needed.emplace_back(text(at + 4), text(entry + 8));
        inner = number_at(list, entry + 12, 4);
      }
    }
  }
  return versions;
}

SymbolVersions read_symbol_versions(const std::string& path) {
  const InputFile file(path);
  return parse_symbol_versions(
      [&](std::uint64_t at, size_t count) { return file.read(at, count); });
}

}  // namespace cudaredist
