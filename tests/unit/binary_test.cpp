#include "catalog/platforms.h"
#include "catch.h"
#include "made_up/made_up.h"
#include "stage/driver_stub.h"

namespace cudaredist {
namespace {

Binary parsed(const std::string& bytes) {
  return parse_binary([&bytes](std::uint64_t offset, size_t count) {
    return offset < bytes.size() ? bytes.substr(offset, count) : "";
  });
}

}  // namespace

TEST_CASE("This test program's own header is read") {
  const Binary self = read_binary(own_executable());
  CHECK(self.format == (host_is_windows ? Binary::Format::Pe : Binary::Format::Elf));
  CHECK(self.machine == platforms_of(host_system(), host_processor()).at(0)->machine);
  if (host_is_windows) CHECK(has(self.needed, "KERNEL32.dll"));
}

TEST_CASE("An ELF library's dynamic section") {
  const std::string bytes = made_up_elf(Machine::Arm64, "liba.so.1", {"libb.so.2", "libc.so.6"},
                                        "$ORIGIN/../b:${ORIGIN}");
  const Binary binary = parsed(bytes);
  CHECK(binary.built_for() == "aarch64 Linux");
  CHECK(binary.soname == "liba.so.1");
  CHECK(binary.needed == Strings{"libb.so.2", "libc.so.6"});
  CHECK(binary.search_folders("/x") == Strings{"/x/../b", "/x"});
  for (size_t length = 0; length <= 512; ++length)
    CHECK(parsed(bytes.substr(0, length)).soname.empty());
}

TEST_CASE("The stub has every name that a cuda.h can link") {
  const Strings symbols = driver_symbols(
      "#define cuMemAlloc   cuMemAlloc_v2\n#define cuMemcpy __CUDA_API_PTDS(cuMemcpy_v2)\n#define "
      "CUDAAPI\n"
      "CUresult CUDAAPI cuInit(unsigned);\nCUresult CUDAAPI\ncuMemAlloc(void);\ntypedef void "
      "(CUDAAPI *CUhostFn)(void);\n");
  CHECK(symbols ==
        Strings{"cuInit", "cuMemAlloc", "cuMemAlloc_v2", "cuMemcpy_v2", "cuMemcpy_v2_ptds"});
  const Binary stub = parsed(driver_stub_image(symbols, Machine::Ppc64le));
  CHECK(stub.soname == "libcuda.so.1");
  CHECK(stub.machine == Machine::Ppc64le);
}

}  // namespace cudaredist
