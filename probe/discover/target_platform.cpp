#include "discover/target_platform.h"

#include "base/error.h"
#include "base/files.h"

namespace cudaredist {

TargetPlatform::TargetPlatform(const SystemInputs& inputs, const std::string& named,
                               const std::string& top) {
  const std::string system = inputs.name.empty() ? host_system() : inputs.name;
  std::string processor = inputs.compiler_processor;
  if (platforms_of(system, processor).empty()) processor = inputs.processor;
  if (processor.empty()) processor = host_processor();
  platforms = platforms_of(system, processor);
  description = fmt::format("{} on {}", system, processor);
  if (inputs.pointer_size == "4") {
    platforms.clear();
    description = "32-bit " + description;
  }
  if (!named.empty()) {
    const Platform* chosen = &platform_named(named);
    if (!inputs.name.empty() && !inputs.pointer_size.empty() && !has(platforms, chosen)) {
      throw Error(fmt::format("CUDARedist_PLATFORM is {}, but this project is compiled for {}.",
                              chosen->name, description),
                  fmt::format("give a CMAKE_TOOLCHAIN_FILE for {}, or unset CUDARedist_PLATFORM.",
                              chosen->name));
    }
    platforms = {chosen};
  }
  if (platforms.empty()) return;
  cross = !has(platforms_of(host_system(), host_processor()), &platform());
  sysroot = real_path(inputs.sysroot);
  if (platforms.size() == 1) return;

  // An Arm processor is a server's or a Jetson's, and only a Jetson has this file.
  ambiguous = cross && sysroot.empty();
  if (!ambiguous && is_file((cross ? sysroot : top) + "/etc/nv_tegra_release"))
    std::swap(platforms[0], platforms[1]);
}

Strings SystemFolders::roots() const {
  return sysroot.empty() || sysroot == "/" ? Strings{top} : Strings{sysroot, top};
}

bool SystemFolders::holds(const std::string& folder) const {
  for (const std::string& root : roots()) {
    if (!starts_with(folder, root)) continue;
    std::string_view rest = std::string_view(folder).substr(root.size());
    if (starts_with(rest, "/usr")) rest.remove_prefix(4);
    if (ends_with(rest, "-linux-gnu")) rest = rest.substr(0, rest.rfind('/'));
    if (rest == "/include" || rest == "/lib" || rest == "/lib64" || rest == "/bin") return true;
  }
  return false;
}

Strings SystemFolders::left_out_of(Strings folders) const {
  remove_where(folders, [this](const std::string& folder) { return holds(folder); });
  return folders;
}

}  // namespace cudaredist
