#include "check/architectures.h"

#include "base/error.h"
#include "base/files.h"
#include "catalog/releases.h"
#include "check/host_compiler.h"
#include "discover/nvcc.h"
#include "select/choose.h"

namespace cudaredist {
namespace {

bool is_keyword(const std::string& name) {
  return has(Strings{"native", "all", "all-major"}, name);
}

Architecture parse_architecture(const std::string& typed) {
  std::string name = lower_case(unquote(typed));
  if (is_keyword(name)) return {name};
  Architecture architecture;
  architecture.ptx = !ends_with(name, "-real");
  architecture.machine_code = !ends_with(name, "-virtual") && !starts_with(name, "compute_");
  for (const char* noise : {"-real", "-virtual", "+ptx", "sm_", "compute_", "."})
    name = replace_all(name, noise, "");
  architecture.number = Version::leading(name).major_part();
  architecture.name = name;
  const std::string number = std::to_string(architecture.number);
  if (architecture.number < 10 || !has(Strings{number, number + "a", number + "f"}, name)) {
    throw UsageError(fmt::format(
        "'{}' is not a GPU architecture. Write 80, 90a, 86-real, 120-virtual, native or all.",
        typed));
  }
  return architecture;
}

std::string releases_with(const std::string& name) {
  Strings releases;
  for (const Release& release : all_releases()) {
    if (has(release.all_architectures(), name)) releases.push_back(release.version().text());
  }
  if (releases.empty()) return "No CUDA release that we know has it.";
  if (releases.back() == all_releases().back().version().text())
    return fmt::format("CUDA {} and newer have it.", releases[0]);
  if (releases[0] == all_releases()[0].version().text())
    return fmt::format("CUDA {} and older have it.", releases.back());
  return fmt::format("CUDA {} to {} have it.", releases[0], releases.back());
}

/// An installed toolkit that has all of `architectures`, else dropping the bad one.
Fix remedy(Context& context, const std::vector<Architecture>& architectures,
           const std::string& bad) {
  const Request any;
  for (const Candidate& candidate : installed_toolkits(context, any)) {
    if (filter_architectures(*candidate.inventory, architectures).size() == architectures.size()) {
      return fmt::format("drop {}, or use the installed CUDA {}: ", bad, candidate.version_text()) +
             setting(context, "ROOT", join(candidate.inventory->toolkit().roots(), ";"));
    }
  }
  return fmt::format("drop {} from the architectures, or use a CUDA release that has it", bad);
}

/// Asks the helper that nvcc itself uses for "native".
bool sees_a_gpu(Inventory& inventory) {
  const std::string query = join_path(parent_path(inventory.nvcc_path()),
                                      std::string("__nvcc_device_query") + program_suffix);
  const ProcessResult answer = inventory.context().runner.run({query}, 30);
  return answer.succeeded() && Version::leading(trim(answer.output)).known();
}

}  // namespace

std::string Architecture::entry() const {
  if (machine_code && ptx) return name;
  return name + (ptx ? "-virtual" : "-real");
}

std::vector<Architecture> parse_architectures(std::string_view typed) {
  std::vector<Architecture> architectures;
  // That sentence is what CMAKE_CUDA_ARCHITECTURES_NATIVE holds where there is no GPU.
  for (const std::string& entry :
       split(replace_all(unquote(typed), "No CUDA devices found.", "native"), ";, ")) {
    if (is_on(entry)) architectures.push_back(parse_architecture(entry));
  }
  return architectures;
}

std::vector<Architecture> listed_architectures(const Context& context) {
  const std::string& listed = context.inputs.compilers.architectures;
  return parse_architectures(listed.empty() ? context.environment.get("CUDAARCHS") : listed);
}

std::vector<Architecture> requested_architectures(const Context& context) {
  std::vector<Architecture> all = architectures_in_flags(nvcc_flags(context));
  append(all, listed_architectures(context));
  return all;
}

Strings supported_architectures(Inventory& inventory) {
  const Item* nvcc = inventory.find(*known().nvcc);
  return nvcc != nullptr ? nvcc_facts(inventory.context(), nvcc->file).architectures : Strings();
}

Strings filter_architectures(Inventory& inventory, const std::vector<Architecture>& wishes) {
  const Strings supported = supported_architectures(inventory);
  Strings kept;
  for (const Architecture& wish : wishes) {
    if (has(supported, wish.name) || (is_keyword(wish.name) && !supported.empty()))
      kept.push_back(wish.entry());
  }
  return kept;
}

Findings check_architectures(Inventory& inventory, const std::vector<Architecture>& architectures) {
  Findings findings;
  const Strings supported = architectures.empty() ? Strings() : supported_architectures(inventory);
  if (supported.empty()) return findings;
  Context& context = inventory.context();
  Strings seen;
  for (const Architecture& architecture : architectures) {
    if (has(seen, architecture.name)) continue;
    seen.push_back(architecture.name);
    if (architecture.name == "native" && !sees_a_gpu(inventory)) {
      const Strings example = context.inputs.from_module
                                  ? Strings{"-DCMAKE_CUDA_ARCHITECTURES=80;86"}
                                  : Strings{"--arch", "80;86"};
      findings.push_back({"native-without-gpu", Severity::Error,
                          "The architecture is 'native', but no GPU is visible here.",
                          "list the architectures of the GPUs that will run it, such as " +
                              Fix::options(example)});
    } else if (!is_keyword(architecture.name) && !has(supported, architecture.name)) {
      findings.push_back({"architecture-unsupported", Severity::Error,
                          fmt::format("CUDA {} cannot compile for architecture {}. {}",
                                      inventory.toolkit().cuda().text(), architecture.name,
                                      releases_with(architecture.name)),
                          remedy(context, architectures, architecture.name)});
    }
  }
  return findings;
}

std::vector<Architecture> architectures_in_flags(const Strings& words) {
  std::vector<Architecture> architectures;
  for (const char* option : {"-gencode", "--generate-code", "-arch", "--gpu-architecture"}) {
    for (const std::string& piece : split(join(option_values(words, option), ","), "=,[]\\\"")) {
      const std::string name(text_after(piece, "_"));
      if ((starts_with(piece, "sm_") || starts_with(piece, "compute_")) &&
          Version::leading(name).known())
        architectures.push_back({name, Version::leading(name).major_part()});
    }
  }
  return architectures;
}

}  // namespace cudaredist
