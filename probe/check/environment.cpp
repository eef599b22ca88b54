#include "check/environment.h"

#include "base/files.h"
#include "check/driver.h"
#include "check/loader.h"
#include "discover/places.h"
#include "select/advice.h"

namespace cudaredist {
namespace {

std::string removal(const std::string& folder, const char* variable) {
  return fmt::format("remove {} from {}", folder, variable);
}

bool is_part_of(const Place& place, const Toolkit& toolkit) {
  return std::any_of(place.prefixes.begin(), place.prefixes.end(),
                     [&](const auto& prefix) { return has(toolkit.prefixes, prefix); });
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
    const Strings paths = context.path_list(context.environment.get(name));
    if (!paths.empty()) compare(name, paths[0], read_root(context, paths[0]));
  }
  const std::string nvcc = context.environment.find_program("nvcc");
  if (!nvcc.empty()) compare("the nvcc on PATH", nvcc, read_compiler(context, nvcc));
  if (elsewhere.empty()) return {};
  // Whoever names a root knows that it is not the shell's.
  const bool deliberate = !context.input("CUDARedist_ROOT").empty() ||
                          !context.input("CUDAToolkit_ROOT").empty() ||
                          !context.input("CUDARedist_FETCH").empty();
  return {{"environment-disagrees", deliberate ? Severity::Note : Severity::Warning,
           fmt::format("Other tools will not use this toolkit: {}.", enumerate(elsewhere)),
           fmt::format("eval \"$(cudaredist env --root {})\"",
                       shell_word(join(inventory.toolkit().roots(), ";")))}};
}

}  // namespace

Findings check_loader_path(Inventory& inventory, const Components& components) {
  Findings findings;
  if (inventory.context().target.cross || inventory.context().target.windows()) return findings;
  Strings settled;
  for (const std::string& folder : inventory.context().environment.folders("LD_LIBRARY_PATH")) {
    Strings stubs;
    Strings foreign;
    for (const Component* component : components) {
      const Item* item = inventory.find(*component);
      if (item == nullptr || !component->is_library() || component->kind == Component::Kind::Static)
        continue;
      const bool driver = component->kind == Component::Kind::Driver;
      const std::string soname =
          driver ? fmt::format("lib{}.so.1", component->file_names()[0]) : item->binary.soname;
      const std::string file = join_path(folder, soname);
      if (has(settled, soname) || !is_file(file)) continue;
      settled.push_back(soname);
      if (is_stub(file)) {
        stubs.push_back(soname);
      } else if (!driver && !same_file(file, item->file)) {
        foreign.push_back(soname);
      }
    }
    if (!stubs.empty() ||
        (file_name(folder) == "stubs" && is_file(join_path(folder, "libcuda.so")))) {
      findings.push_back(
          {"stubs-on-loader-path", Severity::Warning,
           fmt::format(
               "LD_LIBRARY_PATH has {}, whose stubs are for linking only and fail when they run.",
               folder),
           removal(folder, "LD_LIBRARY_PATH")});
    } else if (!foreign.empty()) {
      findings.push_back(
          {"other-toolkit-on-loader-path", Severity::Warning,
           fmt::format(
               "LD_LIBRARY_PATH has {}, so programs will load its {} and not the toolkit's.",
               folder, enumerate(foreign)),
           removal(folder, "LD_LIBRARY_PATH")});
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
                          removal(folder, "LIBRARY_PATH")});
      break;
    }
  }
  for (const std::string& folder : environment.folders("CPATH")) {
    const std::string header = join_path(folder, runtime_header_name);
    if (!is_file(header) || same_file(header, inventory.toolkit().main->runtime_header())) continue;
    findings.push_back(
        {"other-toolkit-on-include-path", Severity::Warning,
         fmt::format("CPATH has {}, so another toolkit's headers come first.", folder),
         removal(folder, "CPATH")});
  }
  return findings;
}

Findings check_dependencies(Inventory& inventory, const Components& components, bool others_too) {
  Findings findings;
  Loader loader(inventory.context());
  for (const Component* component : components) {
    const Item* item =
        component->kind == Component::Kind::Shared ? inventory.find(*component) : nullptr;
    if (item == nullptr) {
      // A library that is there but lacks what the catalog says it needs has no target.
      const Components missing = others_too && component->kind == Component::Kind::Shared
                                     ? inventory.missing({component})
                                     : Components();
      if (missing.empty() || missing[0] == component || missing[0]->kind != Component::Kind::Shared)
        continue;
      findings.push_back(
          {"dependency-missing", Severity::Warning,
           fmt::format("{} needs {}, which the toolkit lacks.", component->name, missing[0]->name),
           install_advice(inventory, missing)});
      continue;
    }
    for (const std::string& needed : item->binary.needed) {
      const Component* known = component_of_shared_library(needed);
      if (known != nullptr && known->kind == Component::Kind::Shared &&
          inventory.find(*known) == nullptr) {
        findings.push_back(
            {"dependency-missing", Severity::Warning,
             fmt::format("{} needs {}, which the toolkit lacks.", component->name, needed),
             install_advice(inventory, {known})});
      } else if (known == nullptr && others_too && !inventory.context().target.cross &&
                 component->name != "cuFile_rdma" &&
                 loader.locate(needed, {{item->file, item->binary}}).empty()) {
        findings.push_back(
            {"dependency-missing", Severity::Warning,
             fmt::format("{} needs {}, which the loader does not find.", component->name, needed),
             fmt::format("install the package that has {}", needed)});
      }
    }
  }
  return findings;
}

}  // namespace cudaredist
