#include "check/versions.h"

#include "base/files.h"
#include "discover/layouts.h"
#include "discover/places.h"
#include "select/advice.h"
#include "select/judge.h"

namespace cudaredist {
namespace {

struct Framework {
  std::string name;
  int cuda_major = 0;
};

int runtime_wheel_major(Context& context, const std::string& site, int preferred) {
  int major = 0;
  for (const auto& prefix : read_prefix(context, site).prefixes) {
    if (prefix->nvcc.empty() && major != preferred && prefix->cuda.known())
      major = prefix->cuda.major_part();
  }
  return major;
}

std::vector<Framework> frameworks_in(Context& context, const std::string& site, int chosen_major) {
  std::vector<Framework> found;
  for (const std::string& entry : sorted_names(site)) {
    if (!ends_with(entry, ".dist-info")) continue;
    const std::string name = entry.substr(0, entry.find('-'));
    if (!has(Strings{"torch", "tensorflow"}, name) && !starts_with(name, "cupy_cuda") &&
        !(starts_with(name, "jax_cuda") && ends_with(name, "plugin"))) {
      continue;
    }
    int major = Version::leading(text_after(name, "_cuda")).major_part();
    if (major == 0) major = Version::leading(text_after(entry, "+cu").substr(0, 2)).major_part();
    if (major == 0 && name == "torch") {
      const std::string source = read_file(join_path(site, "torch/version.py"));
      const std::string_view line = text_after(source, "\ncuda");
      major = Version::leading(text_after(line.substr(0, line.find('\n')), "'")).major_part();
    }
    if (major == 0) major = runtime_wheel_major(context, site, chosen_major);
    found.push_back({name, major});
  }
  return found;
}

}  // namespace

Findings check_drift(Inventory& inventory, const Components& components) {
  const Version& cuda = inventory.toolkit().cuda();
  Strings drifted;
  Components to_pin;
  std::vector<const Package*> seen;
  for (const Component* component : components) {
    const Package& package = component->package();
    if (has(seen, &package)) continue;
    seen.push_back(&package);
    if (package.role == Package::Role::Compiler) {
      if (inventory.compiler_drift().empty()) continue;
      for (const std::string& part : inventory.compiler_drift()) add_unique(drifted, part);
      const bool has_compiler = !inventory.nvcc_path().empty();
      for (const char* name : {"nvcc", "libdevice", "crt"}) {
        if (has_compiler || name == std::string_view("crt"))
          add_unique(to_pin, &component_named(name));
      }
      continue;
    }
    const bool linker = package.name == "nvjitlink";
    if ((!package.follows_cuda_release() && !linker) || inventory.source_of(package).rooted ||
        inventory.find(*component) == nullptr)
      continue;
    const Version version = inventory.record_of(package).version;
    // A newer nvJitLink reads what older compilers wrote.
    if (version.known() && (linker ? version.release() < cuda : version.release() != cuda)) {
      drifted.push_back(fmt::format("{} {}", package.name, version.text()));
      to_pin.push_back(component);
    }
  }
  if (drifted.empty()) return {};
  return {{"version-drift", Severity::Warning,
           fmt::format("The runtime headers are CUDA {}, but {} {} installed beside them.",
                       cuda.text(), enumerate(drifted), drifted.size() == 1 ? "is" : "are"),
           install_advice(inventory, to_pin)}};
}

Findings check_nvcc(Inventory& inventory) {
  const Component& nvcc = component_named("nvcc");
  const Components missing = inventory.missing({&nvcc});
  if (missing.empty() || !inventory.compiler_drift().empty()) return {};
  const bool absent = inventory.nvcc_path().empty();
  const bool foreign = inventory.context().target.cross;
  return {{absent ? "no-nvcc" : "nvcc-unusable",
           absent || foreign ? Severity::Note : Severity::Warning,
           absent ? "This toolkit has no nvcc. It serves host code only."
                  : fmt::format("This toolkit cannot compile .cu files: {}.",
                                describe_missing(inventory, missing)),
           install_advice(inventory, missing)}};
}

Findings check_products(Inventory& inventory, const Components& components) {
  Findings findings;
  std::vector<const Package*> seen;
  for (const Component* component : components) {
    const Package& package = component->package();
    if (!package.is_product() || has(seen, &package)) continue;
    seen.push_back(&package);
    const Source& source = inventory.source_of(package);
    if (source.prefixes.empty() && !source.refusal.empty()) {
      findings.push_back({"product-mismatch", Severity::Warning,
                          fmt::format("{} {}; the toolkit is CUDA {}.", package.name,
                                      source.refusal, inventory.toolkit().cuda().text()),
                          install_advice(inventory, {component})});
    } else if (!source.prefixes.empty() && !source.cuda_major_known) {
      findings.push_back(
          {"product-cuda-unknown", Severity::Note,
           fmt::format("It is unknown which CUDA major {} {} in {} is built for.", package.name,
                       inventory.version_of(package).text(), source.prefixes[0]->root),
           fmt::format("make sure that it is the build for CUDA {}", inventory.cuda_major())});
    }
  }
  return findings;
}

Findings check_frameworks(Inventory& inventory, const Strings& python_prefixes) {
  Findings findings;
  Context& context = inventory.context();
  Strings sites;
  for (const std::string& prefix : python_prefixes) {
    for (const std::string& site : prefix.empty() ? Strings() : site_packages_of(prefix))
      add_unique(sites, site);
  }
  for (const std::string& site : sites) {
    for (const Framework& framework : frameworks_in(context, site, inventory.cuda_major())) {
      if (framework.cuda_major == 0 || framework.cuda_major == inventory.cuda_major()) continue;
      const VersionRange same_major = VersionRange::parse(fmt::format("={}", framework.cuda_major));
      findings.push_back(
          {"framework-mismatch", Severity::Warning,
           fmt::format(
               "{} in {} uses CUDA {}, but the toolkit is CUDA {}. An extension would load both.",
               framework.name, site, framework.cuda_major, inventory.toolkit().cuda().text()),
           fmt::format("install {} for CUDA {}, or build with CUDA {}: {}", framework.name,
                       inventory.cuda_major(), framework.cuda_major,
                       download_advice(context, same_major, {}))});
    }
  }
  return findings;
}

}  // namespace cudaredist
