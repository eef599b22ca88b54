#include "stage/driver_stub.h"

#include <set>

#include "base/files.h"

namespace cudaredist {
namespace {

struct Field {
  std::uint64_t value;
  size_t width;
};

std::string packed(std::initializer_list<Field> fields) {
  std::string bytes;
  for (const Field& field : fields) {
    for (size_t index = 0; index < field.width; ++index)
      bytes += static_cast<char>(field.value >> (8 * index));
  }
  return bytes;
}

std::string_view identifier_at(std::string_view text) {
  text = text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  return text.substr(
      0, text.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"));
}

bool is_function_name(std::string_view name) {
  return name.size() > 2 && starts_with(name, "cu") && name[2] >= 'A' && name[2] <= 'Z';
}

/// "return 34".
std::string function_body(Machine machine) {
  if (machine == Machine::Arm64) return packed({{0x52800440, 4}, {0xd65f03c0, 4}});
  if (machine == Machine::Ppc64le) return packed({{0x38600022, 4}, {0x4e800020, 4}});
  return packed({{0xb8, 1}, {34, 4}, {0xc3, 1}, {0, 2}});
}

}  // namespace

Strings driver_symbols(std::string_view header) {
  std::set<std::string> names;
  for (std::string_view rest = text_after(header, "CUDAAPI"); !rest.empty();
       rest = text_after(rest, "CUDAAPI")) {
    if (is_function_name(identifier_at(rest))) names.emplace(identifier_at(rest));
  }
  // "#define cuMemcpy __CUDA_API_PTDS(cuMemcpy_v2)" gives both cuMemcpy_v2 and cuMemcpy_v2_ptds.
  for (std::string_view rest = text_after(header, "define cu"); !rest.empty();
       rest = text_after(rest, "define cu")) {
    const Strings words = split(rest.substr(0, rest.find('\n')), " \t()");
    if (words.size() > 1 && is_function_name(words[1])) names.insert(words[1]);
    if (words.size() > 2 && starts_with(words[1], "__CUDA_API_PT") && is_function_name(words[2])) {
      names.insert(words[2]);
      names.insert(words[2] + lower_case(words[1].substr(words[1].rfind('_'))));
    }
  }
  return {names.begin(), names.end()};
}

std::string driver_stub_image(const Strings& symbols, Machine machine) {
  constexpr std::uint64_t page = 0x10000;
  constexpr std::uint64_t header_size = 64;
  constexpr std::uint64_t segment_size = 56;
  constexpr std::uint64_t symbol_size = 24;
  constexpr std::uint64_t segment_count = 4;
  enum : std::uint64_t { Text = 1, Symbols, Names, Hash, Dynamic, SectionCount };

  // One string table serves the symbols and the sections.
  std::string names(1, '\0');
  const auto name = [&names](std::string_view text) {
    const std::uint64_t offset = names.size();
    names.append(text).push_back('\0');
    return offset;
  };
  const std::uint64_t soname = name("libcuda.so.1");
  const std::vector<std::uint64_t> section_names{
      0, name(".text"), name(".dynsym"), name(".dynstr"), name(".hash"), name(".dynamic")};

  const std::uint64_t text_at = header_size + segment_count * segment_size;
  const std::string text = function_body(machine);
  std::string table(symbol_size, '\0');
  // A single bucket, whose chain runs through all symbols.
  std::string hash = packed({{1, 4}, {symbols.size() + 1, 4}, {symbols.size(), 4}, {0, 4}});
  for (size_t index = 0; index < symbols.size(); ++index) {
    constexpr std::uint64_t global_function = 0x12;
    table += packed({{name(symbols[index]), 4},
                     {global_function, 1},
                     {0, 1},
                     {Text, 2},
                     {text_at, 8},
                     {text.size(), 8}});
    hash += packed({{index, 4}});
  }
  names.resize((names.size() + 7) / 8 * 8);
  hash.resize((hash.size() + 7) / 8 * 8);

  const std::uint64_t table_at = text_at + text.size();
  const std::uint64_t names_at = table_at + table.size();
  const std::uint64_t hash_at = names_at + names.size();
  const std::uint64_t dynamic_at = hash_at + hash.size();
  // The loader writes to the dynamic section, so it is mapped apart from the code.
  const std::uint64_t dynamic_address = dynamic_at + (dynamic_at / page + 1) * page;
  const std::string dynamic = packed({{14, 8},
                                      {soname, 8},
                                      {4, 8},
                                      {hash_at, 8},
                                      {5, 8},
                                      {names_at, 8},
                                      {6, 8},
                                      {table_at, 8},
                                      {10, 8},
                                      {names.size(), 8},
                                      {11, 8},
                                      {symbol_size, 8},
                                      {0, 8},
                                      {0, 8}});

  const auto segment = [](std::uint64_t type, std::uint64_t flags, std::uint64_t at,
                          std::uint64_t address, std::uint64_t size, std::uint64_t alignment) {
    return packed({{type, 4},
                   {flags, 4},
                   {at, 8},
                   {address, 8},
                   {address, 8},
                   {size, 8},
                   {size, 8},
                   {alignment, 8}});
  };
  const auto section = [&](std::uint64_t index, std::uint64_t type, std::uint64_t flags,
                           std::uint64_t at, std::uint64_t size, std::uint64_t link,
                           std::uint64_t entry) {
    return packed({{section_names[index], 4},
                   {type, 4},
                   {flags, 8},
                   {index == Dynamic ? dynamic_address : at, 8},
                   {at, 8},
                   {size, 8},
                   {link, 4},
                   {index == Symbols ? 1U : 0U, 4},
                   {8, 8},
                   {entry, 8}});
  };
  const std::uint64_t abi = machine == Machine::Ppc64le ? 2 : 0;
  return "\177ELF" +
         packed({{0x010102, 4},
                 {0, 8},
                 {3, 2},
                 {static_cast<std::uint64_t>(machine), 2},
                 {1, 4},
                 {0, 8},
                 {header_size, 8},
                 {dynamic_at + dynamic.size(), 8},
                 {abi, 4},
                 {header_size, 2},
                 {segment_size, 2},
                 {segment_count, 2},
                 {header_size, 2},
                 {SectionCount, 2},
                 {Names, 2}}) +
         segment(1, 5, 0, 0, dynamic_at, page) +
         segment(1, 6, dynamic_at, dynamic_address, dynamic.size(), page) +
         segment(2, 6, dynamic_at, dynamic_address, dynamic.size(), 8) +
         segment(0x6474e551, 6, 0, 0, 0, 16) + text + table + names + hash + dynamic +
         std::string(header_size, '\0') + section(Text, 1, 6, text_at, text.size(), 0, 0) +
         section(Symbols, 11, 2, table_at, table.size(), Names, symbol_size) +
         section(Names, 3, 2, names_at, names.size(), 0, 0) +
         section(Hash, 5, 2, hash_at, hash.size(), Symbols, 4) +
         section(Dynamic, 6, 3, dynamic_at, dynamic.size(), Names, 16);
}

std::string driver_stub_for(const std::string& include_dir, Machine machine) {
  std::string headers;
  for (const char* name : {"cuda.h", "cudaGL.h", "cudaEGL.h", "cudaVDPAU.h", "cudaProfiler.h"}) {
    headers += read_file(join_path(include_dir, name), size_t{16} << 20);
  }
  return driver_stub_image(driver_symbols(headers), machine);
}

}  // namespace cudaredist
