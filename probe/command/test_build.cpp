#include "command/test_build.h"

#include "base/files.h"
#include "command/flags.h"
#include "command/setup.h"

namespace cudaredist {

void try_build(const View& view, const Components& components, const std::string& standard,
               Diagnosis& diagnosis) {
  const Context& context = view.inventory.context();
  const std::string work = make_scratch_folder(context);
  constexpr std::string_view kernel = R"(#include <cuda_fp16.h>
#include <chrono>
#include <memory>
#include <string>
#include <type_traits>
__global__ void halve(__half* value) { *value = __float2half(0.5f); }
int main() { halve<<<1, 1>>>(nullptr); }
)";
  const std::string source = join_path(work, "kernel.cu");
  std::string includes;
  for (const Component* component : components) {
    const Item* item = view.inventory.find(*component);
    const Strings headers = split(component->headers, " ");
    const auto header = std::find_if(
        headers.begin(), headers.end(),
        [item](const std::string& name) { return is_file(join_path(item->include_dir, name)); });
    if (header != headers.end()) includes += fmt::format("#include <{}>\n", *header);
  }
  write_file(source, includes + std::string(kernel));
  Strings command{view.compiler(), source, "-o", join_path(work, "kernel")};
  const LinkLine link = link_line(view, components);
  append(command, compile_flags(link));
  append(command, link_flags(context, link));
  if (view.inventory.find(*known().cudart_static) == nullptr)
    command.emplace_back("-cudart=shared");
  if (!standard.empty())
    command.push_back("-std=c++" + replace_all(lower_case(standard), "c++", ""));
  if (diagnosis.host_compiler.must_be_named())
    append(command, {"-ccbin", diagnosis.host_compiler.path});
  append(command, split_words(context.environment.get("CUDAFLAGS")));
  for (const Architecture& architecture : listed_architectures(context)) {
    command.push_back(architecture.number == 0
                          ? "-arch=" + architecture.name
                          : fmt::format("-gencode=arch=compute_{0},code={1}_{0}", architecture.name,
                                        architecture.machine_code ? "sm" : "compute"));
  }
  const ProcessResult result = context.runner.run(command, 300);
  remove_tree(work);
  if (result.succeeded()) {
    diagnosis.build = "compiled and linked a kernel";
    return;
  }
  const Strings lines = split(result.output, "\n");
  const auto telling = std::find_if(lines.begin(), lines.end(), [](const std::string& line) {
    return contains(line, "error") || contains(line, "fatal") ||
           contains(line, "undefined reference") || contains(line, "cannot find");
  });
  std::string cause = result.timed_out ? "nvcc did not finish" : "nvcc said nothing";
  if (!lines.empty()) cause = telling != lines.end() ? *telling : lines[0];
  if (contains(cause, "/c++/"))
    cause +=
        " That header is part of the host compiler's libstdc++, which is too new for this nvcc.";
  const bool explained = count_of(diagnosis.findings, Severity::Error) > 0;
  diagnosis.findings.push_back(
      {"build-failed", Severity::Error, "A small kernel did not build: " + cause,
       explained ? Fix("repair the other errors first")
                 : "name a host compiler that this toolkit supports with --host-compiler. To see "
                   "all of nvcc's output: " +
                       Fix::command({"cudaredist", "run", "--", "nvcc", "-v", "FILE.cu"})});
}

}  // namespace cudaredist
