// One libFuzzer target for each parser, chosen by the macro PARSER.

#include <cstdlib>

#include "base/binary.h"
#include "base/error.h"
#include "base/macros.h"
#include "base/path.h"
#include "discover/inventory.h"
#include "fetch/lock_file.h"
#include "fetch/plan.h"
#include "stage/driver_stub.h"

#ifndef PARSER
#define PARSER "elf"
#endif
#include "base/sections.h"
#include "catalog/headers.h"
#include "protocol/module_request.h"
#include "verify/command_line.h"

namespace cudaredist {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

void fuzz_binary(const std::string& bytes) {
  const Binary binary = parse_binary([&bytes](std::uint64_t offset, size_t count) {
    return offset < bytes.size() ? bytes.substr(offset, count) : std::string();
  });
  binary.search_folders("/origin");
  require(cuda_major_shown_by(binary) >= 0);
}

void fuzz_version(const std::string& text) {
  const Version version = Version::leading(text);
  require(Version::parse(version.text()).parts == version.parts);
  record_in_name(text);
  library_stem(text);
  component_of_shared_library(text);
  try {
    VersionRange::parse(text).accepts(version);
  } catch (const UsageError&) {
    FetchOrder::parse(text).cuda_labels();
  }
}

void check_archives(const Archives& archives) {
  for (const Archive& archive : archives)
    require(stays_inside(archive.relative_path) && archive.sha256.size() == 64);
}

void fuzz(std::string_view parser, const std::string& input) {
  if (parser == "elf") fuzz_binary(starts_with(input, "!<arch>") ? input : "\177ELF" + input);
  if (parser == "pe") fuzz_binary("MZ" + input);
  if (parser == "version") fuzz_version(input);
  if (parser == "macros") {
    macro_number(input, "CUDART_VERSION");
    driver_symbols(input);
  }
  if (parser == "request")
    parse_module_request("module_version=" CUDAREDIST_VERSION "\x1e" + input);
  if (parser == "dependencies") {
    parse_dependency_file(with_prerequisite(input, "stamp"));
    for (const std::string& path : parse_dependency_file(input)) cuda_header(path);
  }
  if (parser == "response") {
    parse_response_file(input, true);
    const Strings words = parse_response_file("cc " + input, false);
    require(LinkCommand(words).names.size() <= input.size());
    output_of(words);
  }
  if (parser == "sections") {
    const auto read = [&input](std::uint64_t offset, size_t count) {
      return offset < input.size() ? input.substr(offset, count) : std::string();
    };
    parse_device_code(read);
    parse_symbol_versions(read);
  }
  if (parser == "manifest") check_archives(parse_manifest(input, "/cuda/redistrib_1.json"));
  if (parser == "lock_file") {
    const Lock lock = parse_lock_file(input, "lock");
    check_archives(lock.archives);
    require(parse_lock_file(lock_file_text(lock), "lock").archives.size() == lock.archives.size());
  }
}

}  // namespace
}  // namespace cudaredist

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  try {
    cudaredist::fuzz(PARSER, std::string(data, size));
  } catch (const cudaredist::Error&) {
    // Refusing is right; any other exception is a fault.
  }
  return 0;
}
