#include "select/judge.h"

#include "base/files.h"
#include "select/advice.h"
#include "select/shadow.h"

namespace cudaredist {
namespace {

std::string spoken_name(const Component& component) {
  if (component.name == "runtime_headers")
    return fmt::format("runtime headers ({})", runtime_header_name);
  if (component.name == "crt") return "crt headers";
  return std::string(component.name);
}

std::string uncarriable_reason(const Toolkit& toolkit) {
  for (const auto& prefix : toolkit.prefixes) {
    const std::string part = uncarriable_part(prefix->root);
    if (!part.empty()) return fmt::format("has {} in its path, which CMake cannot carry", part);
  }
  return {};
}

Components missing_for(Inventory& inventory, const Request& request) {
  Components needed{&component_named("runtime_headers")};
  append(needed, request.required);
  const auto has_files = [&](const char* name) {
    const Components absent = inventory.missing({&component_named(name)});
    return !has(absent, &component_named(name));
  };
  if (!has_files("cudart_static") && !has_files("cudart") && !request.asks_for("cudart_static")) {
    needed.push_back(&component_named("cudart"));
  }
  return inventory.missing(needed);
}

}  // namespace

std::string describe_missing(Inventory& inventory, const Components& missing) {
  Strings absent;
  Strings reasons;
  Strings refusals;
  for (const Component* component : missing) {
    // Without nvcc, its inner parts go without saying.
    if (component->kind == Component::Kind::CompilerFile && has(missing, &component_named("nvcc")))
      continue;
    const std::string& refusal = inventory.refusal(*component);
    const std::string absence = component->absence_from(inventory.toolkit().cuda());
    if (!absence.empty()) {
      reasons.push_back(fmt::format("{} {}", component->name, absence));
    } else if (refusal.empty()) {
      absent.push_back(spoken_name(*component));
    } else if (!has(refusals, refusal)) {
      refusals.push_back(refusal);
      reasons.push_back(fmt::format("{} {}", spoken_name(*component), refusal));
    }
  }
  if (!absent.empty())
    reasons.insert(reasons.begin(), "has no " + replace_all(enumerate(absent), " and ", " or "));
  const Strings& left_out = inventory.toolkit().left_out;
  if (!absent.empty() && !left_out.empty()) reasons.push_back("does not match " + left_out[0]);
  return join(reasons, "; ");
}

void judge(Candidate& candidate, const Request& request) {
  if (candidate.judged || !candidate.inventory) return;
  candidate.judged = true;
  Inventory& inventory = *candidate.inventory;
  const Toolkit& toolkit = inventory.toolkit();
  const Context& context = inventory.context();
  const auto lose = [&candidate](std::string reason, std::string fix = {}) {
    candidate.reason = std::move(reason);
    candidate.fix = std::move(fix);
  };

  if (!toolkit.main->problem.empty()) return lose(toolkit.main->problem);
  if (toolkit.cuda().known() && !request.range.accepts(toolkit.cuda()))
    return lose(request.range.refusal());
  if (const std::string reason = uncarriable_reason(toolkit); !reason.empty()) {
    return lose(reason, "move or rename the toolkit's folder");
  }
  const Components missing = missing_for(inventory, request);
  if (!missing.empty()) {
    const Strings platforms = foreign_platforms(context, *toolkit.main);
    if (!platforms.empty()) {
      return lose(
          fmt::format("has no {}, only {}", context.target.platform().name, enumerate(platforms)),
          platform_advice(inventory));
    }
    return lose(describe_missing(inventory, missing), install_advice(inventory, missing));
  }
  if (const std::optional<Shadow> shadow = find_shadow(inventory, request)) {
    candidate.shadowed = true;
    return lose(fmt::format("would be shadowed by the {} headers in {} ({})", shadow->version,
                            shadow->folder, shadow->origin),
                shadow->fix);
  }
  candidate.serves = true;
}

std::string Candidate::version_text() const {
  if (!inventory || !inventory->toolkit().cuda().known()) return "-";
  return inventory->version().text();
}

}  // namespace cudaredist
