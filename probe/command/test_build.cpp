#include "command/test_build.h"

#include "base/files.h"
#include "command/flags.h"
#include "command/setup.h"
#include "select/bindings.h"
#include "stage/staging.h"

namespace cudaredist {

namespace {

std::string kernel_source(Inventory& inventory, const Components& components) {
  std::string includes;
  for (const Component* component : components) {
    const Item* item = inventory.find(*component);
    // The header that marks CCCL as present would compile under any standard.
    const Strings headers = component == known().cccl ? Strings{"thrust/device_vector.h"}
                                                      : split(component->headers, " ");
    const auto header = std::find_if(
        headers.begin(), headers.end(),
        [item](const std::string& name) { return is_file(join_path(item->include_dir, name)); });
    if (header != headers.end()) includes += fmt::format("#include <{}>\n", *header);
  }
  // An old nvcc often fails on these headers of a new standard library.
  return includes + R"(#include <cuda_fp16.h>
#include <chrono>
#include <memory>
#include <string>
#include <type_traits>
__global__ void halve(__half* value) { *value = __float2half(0.5f); }
int main() { halve<<<1, 1>>>(nullptr); }
)";
}

Strings nvcc_command(const View& view, const HostCompiler& host) {
  Strings command{view.compiler()};
  if (view.inventory.find(*known().cudart_static) == nullptr)
    command.emplace_back("-cudart=shared");
  if (host.must_be_named()) append(command, {"-ccbin", host.path});
  for (const Architecture& architecture : listed_architectures(view.inventory.context())) {
    command.push_back(architecture.number == 0
                          ? "-arch=" + architecture.name
                          : fmt::format("-gencode=arch=compute_{0},code={1}_{0}", architecture.name,
                                        architecture.machine_code ? "sm" : "compute"));
  }
  return command;
}

Strings clang_command(const View& view, const std::string& clang) {
  Strings command{clang, "--cuda-path=" + view.folder};
  append(command, clang_include_flags(view));
  // Clang's own default may be an architecture that the toolkit has dropped.
  Strings names;
  for (const Architecture& architecture : listed_architectures(view.inventory.context())) {
    if (architecture.number != 0) names.push_back(architecture.name);
  }
  for (const std::string& name : names.empty() ? Strings{"75"} : names)
    command.push_back("--cuda-gpu-arch=sm_" + name);
  return command;
}

std::string first_error(const ProcessResult& result) {
  const Strings lines = split(result.output, "\n");
  for (const std::string& line : lines) {
    for (const char* sign : {"error", "fatal", "undefined reference", "cannot find"}) {
      if (contains(line, sign)) return line;
    }
  }
  if (!lines.empty()) return lines[0];
  return result.timed_out ? "the compiler did not finish" : "the compiler said nothing";
}

}  // namespace

void try_build(const View& view, const Components& components, const std::string& standard,
               Diagnosis& diagnosis) {
  const Context& context = view.inventory.context();
  const std::string work = make_scratch_folder(context);
  const std::string source = join_path(work, "kernel.cu");
  write_file(source, kernel_source(view.inventory, components));

  const std::string clang = named_clang(context);
  Strings command =
      clang.empty() ? nvcc_command(view, diagnosis.host_compiler) : clang_command(view, clang);
  append(command, {source, "-o", join_path(work, "kernel")});
  Components linked = components;
  if (!clang.empty()) linked.push_back(known().cudart);  // Only nvcc links the runtime by itself.
  const LinkLine link = link_line(view, linked);
  append(command, compile_flags(link));
  for (const std::string& flag : link_flags(context, link)) {
    // nvcc hands the linker's options to a shell as they are.
    command.push_back(clang.empty() && starts_with(flag, "-rpath=") ? fmt::format("\"{}\"", flag)
                                                                    : flag);
  }
  append(command, split_words(context.environment.get("CUDAFLAGS")));
  Strings with_standard = command;
  if (!standard.empty()) with_standard.push_back("-std=c++" + standard);

  const ProcessResult result = context.runner.run(with_standard, 300);
  const bool only_standard =
      !result.succeeded() && !standard.empty() && context.runner.run(command, 300).succeeded();
  remove_tree(work);
  if (result.succeeded()) {
    diagnosis.build = "compiled and linked a kernel";
    return;
  }
  std::string cause = first_error(result);
  if (contains(cause, "/c++/"))
    cause +=
        " That header is part of the host compiler's libstdc++, which is too new for this nvcc.";
  Fix fix =
      "name a host compiler that this toolkit supports with --host-compiler. To see all of nvcc's "
      "output: " +
      Fix::command({"cudaredist", "run", "--", "nvcc", "-v", "FILE.cu"});
  if (only_standard) fix = "use another C++ standard; it builds with the compiler's default";
  if (count_of(diagnosis.findings, Severity::Error) > 0) fix = "repair the other errors first";
  diagnosis.findings.push_back(
      {"build-failed", Severity::Error, "A small kernel did not build: " + cause, fix});
}

}  // namespace cudaredist
