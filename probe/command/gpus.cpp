#include "command/gpus.h"

#include "base/files.h"
#include "catalog/releases.h"
#include "select/advice.h"

namespace cudaredist {

void ask_nvidia_smi(Context& context, Driver& driver) {
  std::string program = context.environment.find_program("nvidia-smi");
  if (program.empty() && !driver.library.empty())
    program = join_path(parent_path(driver.library), "nvidia-smi");
  if (!is_file(program)) return;
  const ProcessResult answer = context.runner.run(
      {program, "--query-gpu=driver_version,compute_cap,name", "--format=csv,noheader"}, 20);
  for (const std::string& line : answer.succeeded() ? split(answer.output, "\n") : Strings()) {
    const Strings fields = split(line, ",");
    if (fields.size() < 3 || !Version::parse(fields[0]).known()) continue;
    // A forward-compatibility package makes the library newer than the kernel's driver.
    if (driver.version.empty()) driver.version = fields[0];
    driver.kernel_version = fields[0];
    const Version capability = Version::parse(fields[1]);
    if (capability.known())
      driver.gpus.push_back({fields[2], capability.part(0) * 10 + capability.part(1)});
  }
}

Findings check_gpus(Inventory& inventory, const Driver& driver) {
  Findings findings;
  const Strings supported = driver.gpus.empty() ? Strings() : supported_architectures(inventory);
  Strings seen;
  for (const Gpu& gpu : driver.gpus) {
    const std::string name = std::to_string(gpu.architecture);
    if (supported.empty() || has(supported, name) || has(seen, name)) continue;
    seen.push_back(name);
    std::string fix = "use a CUDA release that has it";
    const bool too_old = gpu.architecture < Version::leading(supported[0]).major_part();
    for (const Release& release : all_releases()) {
      if (!has(release.all_architectures(), name)) continue;
      fix = fmt::format("use CUDA {} or {}", release.version().text(), too_old ? "older" : "newer");
      if (!too_old) break;
    }
    findings.push_back(
        {"gpu-unsupported", Severity::Warning,
         fmt::format("CUDA {} cannot compile for this machine's {} (architecture {}).",
                     inventory.toolkit().cuda().text(), gpu.name, name),
         fix});
  }
  return findings;
}

Findings check_compat_driver(const Context& context, const Driver& driver) {
  const std::string folder = parent_path(driver.library);
  if (Version::leading(driver.version).first(1) >= Version::leading(driver.kernel_version).first(1))
    return {};
  const bool on_path = has(context.environment.folders("LD_LIBRARY_PATH"), folder);
  return {
      {"compat-driver-too-old", Severity::Warning,
       fmt::format("Programs would load the libcuda {} in {}, which is older than this machine's "
                   "driver {}. They fail with error 803.",
                   driver.version, folder, driver.kernel_version),
       on_path ? removal_advice(context, folder, "LD_LIBRARY_PATH") : "remove " + driver.library}};
}

}  // namespace cudaredist
