#include "check/test_build.h"

#include "base/files.h"

namespace cudaredist {

void try_build(Context& context, const std::string& nvcc, const std::string& work,
               Diagnosis& diagnosis) {
  constexpr std::string_view kernel = R"(#include <cuda_fp16.h>
__global__ void halve(__half* value) { *value = __float2half(0.5f); }
int main() { halve<<<1, 1>>>(nullptr); }
)";
  const std::string source = join_path(work, "kernel.cu");
  write_file(source, kernel);
  Strings command{nvcc, source, "-o", join_path(work, "kernel")};
  if (diagnosis.host_compiler.must_be_named)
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
    return contains(line, "error") || contains(line, "fatal");
  });
  std::string cause = result.timed_out ? "nvcc did not finish" : "nvcc said nothing";
  if (!lines.empty()) cause = telling != lines.end() ? *telling : lines[0];
  const bool explained = count_of(diagnosis.findings, Severity::Error) > 0;
  diagnosis.findings.push_back(
      {"build-failed", Severity::Error, "A small kernel did not build: " + cause,
       explained ? "mend the other errors first"
                 : "to see all of nvcc's output: cudaredist run -- nvcc -v FILE.cu"});
}

}  // namespace cudaredist
