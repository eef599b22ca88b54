#include "check/diagnosis.h"

#include "base/files.h"
#include "check/environment.h"
#include "check/versions.h"

namespace cudaredist {
namespace {

Components whole_catalog() {
  Components all;
  for (const Component& component : all_components()) all.push_back(&component);
  return all;
}

Strings named_pythons(const Context& context) {
  Strings prefixes;
  for (const char* name : {"Python_EXECUTABLE", "Python3_EXECUTABLE"}) {
    prefixes.push_back(parent_path(clean_path(context.variables.get(name)), 2));
  }
  return prefixes;
}

}  // namespace

Components all_products() {
  Components products;
  for (const Component& component : all_components()) {
    if (component.package().is_product()) products.push_back(&component);
  }
  return products;
}

Findings check_request(Inventory& inventory, const Request& request, bool with_host_compiler) {
  const Components named = with_needs(request.wanted(), inventory.cuda_major(), true);
  // Whoever names no component may link any.
  Findings findings =
      check_loader_path(inventory, request.required.empty() ? whole_catalog() : named);
  append(findings, check_dependencies(inventory, named, false));
  Components libraries;
  for (const Component* component : named) {
    if (component->is_library()) libraries.push_back(component);
  }
  append(findings, check_drift(inventory, libraries));
  append(findings, check_frameworks(inventory, named_pythons(inventory.context())));
  append(findings, check_driver(inventory, find_driver(inventory.context(), false), {}));
  if (with_host_compiler) {
    // A project that has no C++ compiler yet may still name one.
    const HostCompiler compiler = host_compiler_for(inventory);
    if (compiler.must_be_named || is_file(compiler.path))
      append(findings, check_host_compiler(inventory, compiler));
  }
  return findings;
}

Findings check_targets(Inventory& inventory, const std::vector<Architecture>& architectures) {
  Findings findings = check_architectures(inventory, architectures);
  for (const Finding& finding :
       check_driver(inventory, find_driver(inventory.context(), false), architectures)) {
    if (finding.id == "ptx-newer-than-driver") findings.push_back(finding);
  }
  return findings;
}

Diagnosis diagnose(Context& context, const Request& request, const Resolution& resolution) {
  Diagnosis diagnosis;
  Findings& findings = diagnosis.findings;
  if (!resolution.chosen) {
    std::string message = resolution.headline;
    for (const Candidate& candidate : resolution.candidates) {
      message += fmt::format(" {} ({}): {}.", candidate.path, candidate.origin, candidate.reason);
    }
    findings.push_back({"no-toolkit", Severity::Error, message, resolution.fix});
    return diagnosis;
  }
  Inventory& inventory = *resolution.chosen;
  const std::vector<Architecture> architectures = listed_architectures(context);
  const Components everything = whole_catalog();

  append(findings, check_nvcc(inventory));
  if (inventory.find("nvcc") != nullptr) {
    diagnosis.host_compiler = host_compiler_for(inventory);
    append(findings, check_host_compiler(inventory, diagnosis.host_compiler));
    append(findings, check_architectures(inventory, architectures));
  }
  append(findings, check_drift(inventory, everything));
  append(findings, check_products(inventory, everything));
  Strings pythons = named_pythons(context);
  for (const char* name : {"VIRTUAL_ENV", "CONDA_PREFIX"})
    pythons.push_back(context.absolute(context.environment.get(name)));
  append(findings, check_frameworks(inventory, pythons));
  append(findings, check_loader_path(inventory, everything));
  append(findings, check_search_variables(inventory));
  append(findings,
         check_dependencies(inventory,
                            request.required.empty()
                                ? everything
                                : with_needs(request.required, inventory.cuda_major(), true),
                            true));
  diagnosis.driver = find_driver(context, true);
  if (!context.target.cross)
    append(findings, check_driver(inventory, diagnosis.driver, architectures));
  return diagnosis;
}

}  // namespace cudaredist
