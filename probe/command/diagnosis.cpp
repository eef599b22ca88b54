#include "command/diagnosis.h"

#include "base/files.h"
#include "check/configure.h"
#include "check/environment.h"
#include "check/versions.h"
#include "command/doctor_checks.h"
#include "command/gpus.h"

namespace cudaredist {

Components all_products() {
  Components products;
  for (const Component& component : all_components()) {
    if (component.package().is_product()) products.push_back(&component);
  }
  return products;
}

Diagnosis diagnose(Context& context, const Request& request, const Resolution& resolution) {
  Diagnosis diagnosis;
  Findings& findings = diagnosis.findings;
  if (!resolution.chosen) {
    std::string message = resolution.headline;
    for (const Candidate& candidate : resolution.candidates) {
      message += fmt::format(" {} ({}): {}.", candidate.path, origin_name(candidate.origin),
                             candidate.reason());
    }
    findings.push_back({"no-toolkit", Severity::Error, message, resolution.fix});
    return diagnosis;
  }
  Inventory& inventory = *resolution.chosen;
  const std::vector<Architecture> architectures = listed_architectures(context);
  const Components everything = whole_catalog();

  append(findings, check_nvcc(inventory));
  const HostCompiler host = host_compiler_for(inventory);
  if (inventory.find(*known().nvcc) != nullptr) {
    diagnosis.host_compiler = host;
    append(findings, check_host_compiler(inventory, diagnosis.host_compiler));
    append(findings, check_architectures(inventory, requested_architectures(context)));
  }
  const std::string sysroot = real_path(sysroot_of(context, host));
  append(findings, check_sysroot(inventory, {join_path(sysroot, "usr/include")},
                                 with_needs(request.required, inventory.cuda_major(), false)));
  append(findings, check_drift(inventory, everything));
  append(findings, check_products(inventory, everything));
  append(findings, check_frameworks(inventory, true));
  append(findings, check_loader_path(inventory, everything));
  append(findings, check_search_variables(inventory));
  const Components named = request.required.empty()
                               ? everything
                               : with_needs(request.required, inventory.cuda_major(), true);
  append(findings, check_dependencies(inventory, named));
  append(findings, check_loadable(inventory, named));
  if (context.target.cross) return diagnosis;

  Driver& driver = diagnosis.driver = find_driver(context);
  ask_nvidia_smi(context, driver);
  append(findings, check_gpus(inventory, driver));
  const Findings compat = check_compat_driver(context, driver);
  append(findings, compat.empty() ? check_driver(inventory, driver, architectures) : compat);
  return diagnosis;
}

size_t count_of(const Findings& findings, Severity severity) {
  return static_cast<size_t>(
      std::count_if(findings.begin(), findings.end(),
                    [severity](const Finding& finding) { return finding.severity == severity; }));
}

}  // namespace cudaredist
