#include "check/versions.h"

#include "discover/places.h"
#include "discover/python.h"
#include "select/advice.h"

namespace cudaredist {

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
      for (const Component* part : {known().nvcc, known().libdevice, known().crt}) {
        if (has_compiler || part == known().crt) add_unique(to_pin, part);
      }
      continue;
    }
    const bool linker = component->is_with(known().nvjitlink);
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

Findings check_frameworks(Inventory& inventory, bool needs_nvcc) {
  Findings findings;
  Context& context = inventory.context();
  for (const Framework& framework : find_frameworks(context)) {
    // What makes the framework's own wheels the toolkit.
    Fix own_wheels;
    for (const auto& wheels : read_prefix(context, framework.site).prefixes) {
      if (wheels->cuda.major_part() != framework.cuda_major) continue;
      own_wheels = setting(context, "ROOT", wheels->root);
      Inventory own(context, form_toolkits(context, {wheels})[0], {});
      Components missing = own.missing({known().runtime_headers});
      if (needs_nvcc) missing = own.missing({known().nvcc, known().runtime_headers});
      if (missing.empty()) continue;
      const Fix completion = install_advice(own, missing);
      own_wheels =
          names_a_root(context) ? completion + ", and then name it: " + own_wheels : completion;
      if (!needs_nvcc || !wheels->nvcc.empty()) continue;
      const bool served =
          inventory.toolkit().cuda() == wheels->cuda && inventory.find(*known().nvcc) != nullptr;
      if (served || framework.cuda_major != inventory.cuda_major()) continue;
      findings.push_back({"framework-without-nvcc", Severity::Note,
                          fmt::format("{} brings CUDA {} without a compiler.", framework.name,
                                      wheels->cuda.text()),
                          completion});
    }
    if (framework.cuda_major == inventory.cuda_major()) continue;
    const VersionRange same_major = VersionRange::parse(fmt::format("={}", framework.cuda_major));
    findings.push_back(
        {"framework-mismatch", Severity::Warning,
         fmt::format(
             "{} in {} uses CUDA {}, but the toolkit is CUDA {}. An extension would load both.",
             framework.name, framework.site, framework.cuda_major,
             inventory.toolkit().cuda().text()),
         !own_wheels.empty()
             ? own_wheels
             : fmt::format("install {} for CUDA {}, or build with CUDA {}: ", framework.name,
                           inventory.cuda_major(), framework.cuda_major) +
                   download_advice(context, same_major, {})});
  }
  return findings;
}

}  // namespace cudaredist
