#include "check/configure.h"

#include "base/path.h"
#include "check/environment.h"
#include "check/host_compiler.h"
#include "check/versions.h"
#include "select/advice.h"
#include "select/shadow.h"

namespace cudaredist {

Components whole_catalog() {
  Components all;
  for (const Component& component : all_components()) all.push_back(&component);
  return all;
}

Findings check_request(Inventory& inventory, const Request& request) {
  const Context& context = inventory.context();
  Components libraries = with_needs(request.wanted(), inventory.cuda_major(), true);
  remove_where(libraries, [](const Component* component) { return !component->is_library(); });
  // A project may link any library, whichever it names.
  Findings findings = check_loader_path(inventory, whole_catalog());
  append(findings, check_dependencies(inventory, libraries));
  append(findings, check_drift(inventory, libraries));
  append(findings, check_sysroot(inventory, context.inputs.compilers.implicit_includes,
                                 with_needs(request.required, inventory.cuda_major(), false)));
  append(findings,
         check_frameworks(inventory, request.prefer_nvcc || request.asks_for(known().nvcc)));
  if (const Driver driver = find_driver(context); driver.present())
    append(findings, check_driver(inventory, driver, {}));
  // At the default level, such a toolkit has lost already.
  const bool lenient = parse_verify_level(context.options.verify) == VerifyLevel::Warn;
  if (const auto shadow = lenient ? find_shadow(inventory, request) : std::nullopt)
    findings.push_back({"other-toolkit-on-include-path", Severity::Warning,
                        "The toolkit is shadowed by " + shadow->headers + ".", shadow->fix});
  return findings;
}

Findings check_device_targets(Inventory& inventory) {
  const Context& context = inventory.context();
  Findings findings = check_architectures(inventory, requested_architectures(context));
  if (const Driver driver = find_driver(context); driver.present())
    append(findings, check_driver(inventory, driver, listed_architectures(context)));
  return findings;
}

Findings check_clang(Inventory& inventory, const std::string& clang, const std::string& view,
                     const Strings& flags) {
  const Context& context = inventory.context();
  Strings command{clang,
                  "-x",
                  "cuda",
                  "-fsyntax-only",
                  "--cuda-host-only",
                  "--cuda-path=" + view,
                  host_is_windows ? "NUL" : "/dev/null"};
  append(command, flags);
  const ProcessResult result = context.runner.run(command, 60);
  // Any other failure is left to CMake's own test of the compiler.
  for (const std::string& line : result.succeeded() ? Strings() : split(result.output, "\n")) {
    if (!contains(line, "error: ") || !contains(line, "cuda")) continue;
    return {{"clang-unsupported", Severity::Error,
             fmt::format("{} cannot read the headers of CUDA {}: {}", clang,
                         inventory.toolkit().cuda().text(), text_after(line, "error: ")),
             "use a newer Clang, or leave CMAKE_CUDA_COMPILER and CUDACXX unset to get the "
             "toolkit's nvcc"}};
  }
  return {};
}

}  // namespace cudaredist
