#include "command/doctor_checks.h"

#include "base/files.h"
#include "check/driver.h"
#include "command/loader.h"
#include "discover/places.h"
#include "select/advice.h"
#include "select/bindings.h"
#include "select/judge.h"

namespace cudaredist {
namespace {

bool is_part_of(const Place& place, const Toolkit& toolkit) {
  return any(place.prefixes,
             [&](const auto& prefix) { return has(toolkit.roots(), prefix->root); });
}

Fix activation_advice(const std::string& roots) {
  // cmd cannot take in another program's output, so it gets a new shell.
  if (user_shell() == Shell::Cmd)
    return Fix::command({"cudaredist", "run", "--root", roots, "--", "cmd"});
  Strings words{"cudaredist", "env", "--root", roots};
  if (user_shell() == Shell::PowerShell) return Fix::command(words) + " | Invoke-Expression";
  if (host_is_windows) append(words, {"--shell", "sh"});
  return fmt::format("eval \"$({})\"", Fix::command(words).text());
}

Findings check_agreement(Inventory& inventory) {
  Context& context = inventory.context();
  Strings elsewhere;
  const auto compare = [&](const std::string& what, const std::string& path, const Place& place) {
    if (is_part_of(place, inventory.toolkit())) return;
    const bool versioned = !place.prefixes.empty() && place.prefixes[0]->cuda.known();
    elsewhere.push_back(
        fmt::format("{} is {} ({})", what, path,
                    versioned ? "CUDA " + place.prefixes[0]->cuda.text() : "no whole toolkit"));
  };
  for (const std::string name : {"CUDA_PATH", "CUDA_HOME"}) {
    const Strings paths = context.paths.list(context.environment.get(name));
    if (!paths.empty()) compare(name, paths[0], read_root(context, paths[0]));
  }
  const std::string nvcc = context.environment.find_program("nvcc");
  if (!nvcc.empty()) compare("the nvcc on PATH", nvcc, read_compiler(context, nvcc));
  if (elsewhere.empty()) return {};
  // Whoever names a root knows that it is not the shell's.
  const bool deliberate = names_a_root(context) || fetches_missing(context);

  return {{"environment-disagrees", deliberate ? Severity::Note : Severity::Warning,
           fmt::format("Other tools will not use this toolkit: {}.", enumerate(elsewhere)),
           activation_advice(join(inventory.toolkit().roots(), ";"))}};
}

}  // namespace

Findings check_nvcc(Inventory& inventory) {
  const Component& nvcc = *known().nvcc;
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

Findings check_search_variables(Inventory& inventory) {
  Findings findings = check_agreement(inventory);
  const Variables& environment = inventory.context().environment;
  for (const std::string& folder : environment.folders("LIBRARY_PATH")) {
    for (const char* name :
         {"libcudart.so", "libcudart_static.a", "libcublas.so", "libnvrtc.so", "libcuda.so"}) {
      const std::string file = join_path(folder, name);
      if (!is_file(file)) continue;
      // Any release's driver stub links alike.
      const bool harmless = name == std::string_view("libcuda.so");
      if (owns_library(inventory.toolkit().prefixes, file)) break;
      findings.push_back({"other-toolkit-on-link-path",
                          harmless ? Severity::Note : Severity::Warning,
                          fmt::format("LIBRARY_PATH has {}, where -l finds another toolkit's {}{}.",
                                      folder, is_stub(file) ? "stub " : "", name),
                          removal_advice(inventory.context(), folder, "LIBRARY_PATH")});
      break;
    }
  }
  for (const std::string& folder : environment.folders("CPATH")) {
    const std::string header = join_path(folder, runtime_header_name);
    if (!is_file(header) || same_file(header, inventory.toolkit().main->runtime_header())) continue;
    findings.push_back(
        {"other-toolkit-on-include-path", Severity::Warning,
         fmt::format("CPATH has {}, so another toolkit's headers come first.", folder),
         removal_advice(inventory.context(), folder, "CPATH")});
  }
  return findings;
}

Findings check_loadable(Inventory& inventory, const Components& components) {
  Findings findings;
  Loader loader(inventory.context());
  const auto add = [&](const Component* component, const std::string& lack, const Fix& fix) {
    findings.push_back({"dependency-missing", Severity::Warning,
                        fmt::format("{} needs {}.", component->name, lack), fix});
  };
  for (const Component* component : components) {
    if (component->kind != Component::Kind::Shared) continue;
    const Components missing = inventory.missing({component});
    if (!missing.empty() && missing[0] != component && missing[0]->kind == Component::Kind::Shared)
      add(component, fmt::format("{}, which the toolkit lacks", missing[0]->name),
          install_advice(inventory, missing));
    const Item* item = inventory.find(*component);
    if (item == nullptr || component->is(Component::OptionalSystem) ||
        inventory.context().target.cross)
      continue;
    for (const std::string& needed : item->binary.needed) {
      if (component_of_shared_library(needed) == nullptr &&
          loader.locate(needed, {{item->file, item->binary}}).empty())
        add(component, needed + ", which the loader does not find",
            "install the package that has " + needed);
    }
  }
  return findings;
}

}  // namespace cudaredist
