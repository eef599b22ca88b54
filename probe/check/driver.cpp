#include "check/driver.h"

#include "base/files.h"
#include "catalog/releases.h"

namespace cudaredist {
namespace {

/// Machine code runs on later minors of its major; an "a" form only on its own.
bool has_machine_code_for(const Gpu& gpu, const std::vector<Architecture>& architectures) {
  return any(architectures, [&gpu](const Architecture& built) {
    if (built.number == 0) return true;
    const bool runs = ends_with(built.name, "a") ? built.number == gpu.architecture
                                                 : built.number / 10 == gpu.architecture / 10 &&
                                                       built.number <= gpu.architecture;
    return built.machine_code && runs;
  });
}

bool relies_on_ptx(const Driver& driver, const std::vector<Architecture>& architectures) {
  if (architectures.empty()) return false;
  if (!any(architectures, [](const Architecture& built) { return built.machine_code; }))
    return true;
  return any(driver.gpus,
             [&](const Gpu& gpu) { return !has_machine_code_for(gpu, architectures); });
}

}  // namespace

bool is_stub(const std::string& library) {
  const std::string real = real_path(library);
  // A copy of the driver's stub is known by its size: the real library has tens of megabytes.
  const bool small_driver = starts_with(file_name(real), "libcuda.so") &&
                            library_file_version(real).parts.size() < 2 &&
                            file_status(real).size < 1000000;
  return contains(real, "/stubs/") || small_driver;
}

Driver find_driver(const Context& context) {
  Driver driver;
  if (context.target.cross) return driver;
  Strings folders = context.environment.folders("LD_LIBRARY_PATH");
  for (const std::string& folder :
       Strings{"/usr/lib/wsl/lib", std::string("/usr/lib/") + context.target.platform().triplet,
               "/usr/lib64", "/usr/lib", "/run/opengl-driver/lib"}) {
    folders.push_back(context.system.top + folder);
  }
  for (const std::string& folder : folders) {
    for (const char* name : {"libcuda.so.1", "libcuda.so.1.1"}) {
      const std::string library = join_path(folder, name);
      if (driver.library.empty() && is_file(library) && !is_stub(library)) driver.library = library;
    }
  }
  // WSL's libcuda.so.1.1 is a copy of the Windows driver's, and 1.1 is no version.
  const std::string named(text_after(file_name(real_path(driver.library)), ".so."));
  if (Version::parse(named).major_part() >= 100) driver.version = named;

  return driver;
}

Findings check_driver(Inventory& inventory, const Driver& driver,
                      const std::vector<Architecture>& architectures) {
  if (!driver.present()) {
    return {{"no-driver", Severity::Note,
             "There is no NVIDIA driver here. Programs can be built, but cannot use a GPU.",
             "install the driver on the machine that runs them"}};
  }
  Findings findings;
  if (driver.version.empty()) return findings;

  const Version& cuda = inventory.toolkit().cuda();
  const int branch = Version::leading(driver.version).major_part();
  const Release* of_driver = release_of_driver(branch);
  const Release* of_toolkit = find_release(cuda);
  const int oldest = oldest_driver_for(cuda.major_part());
  const std::string older_toolkit =
      of_driver != nullptr ? fmt::format(", or use CUDA {}", of_driver->version().text()) : "";
  if (branch < oldest) {
    findings.push_back(
        {"driver-too-old", Severity::Warning,
         fmt::format(
             "Programs built with CUDA {} need driver {} or newer, and this machine has {}.",
             cuda.major_part(), oldest, driver.version),
         fmt::format("upgrade the driver to {} or newer{}", oldest, older_toolkit)});
    return findings;
  }
  // Past the last branch that we have a record of, a driver may know any release.
  const bool certain = of_driver != nullptr && (of_driver->driver == branch ||
                                                (of_toolkit != nullptr && of_toolkit->driver != 0));
  if (certain && of_driver->version() < cuda && relies_on_ptx(driver, architectures)) {
    findings.push_back(
        {"ptx-newer-than-driver", Severity::Warning,
         fmt::format("These architectures rely on PTX, and driver {} (CUDA {}) cannot compile PTX "
                     "from CUDA {}.",
                     driver.version, of_driver->version().text(), cuda.text()),
         "add the GPU's own architecture to the list, upgrade the driver" + older_toolkit});
  }
  return findings;
}

}  // namespace cudaredist
