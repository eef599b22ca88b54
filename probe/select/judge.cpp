#include "select/judge.h"

#include "base/files.h"
#include "select/advice.h"
#include "select/shadow.h"

namespace cudaredist {
namespace {

std::string spoken_name(const Component& component) {
  if (&component == known().runtime_headers)
    return fmt::format("runtime headers ({})", runtime_header_name);
  if (&component == known().crt) return "crt headers";
  return std::string(component.name);
}

std::string uncarriable_reason(const Toolkit& toolkit) {
  for (const auto& prefix : toolkit.prefixes) {
    const std::string part = uncarriable_part(prefix->root);
    if (!part.empty()) return fmt::format("has {} in its path, which CMake cannot carry", part);
  }
  return {};
}

}  // namespace

Components missing_for(Inventory& inventory, const Request& request) {
  Components needed{known().runtime_headers};
  append(needed, request.required);
  const auto lacks = [&](const Component* runtime) {
    return has(inventory.missing({runtime}), runtime);
  };
  if (lacks(known().cudart_static) && lacks(known().cudart) &&
      !request.asks_for(known().cudart_static))
    needed.push_back(known().cudart);
  return inventory.missing(needed);
}

std::string describe_missing(Inventory& inventory, const Components& missing) {
  Strings absent;
  Strings reasons;
  Strings refusals;
  for (const Component* component : missing) {
    // Without nvcc, its inner parts go without saying.
    if (component->kind == Component::Kind::CompilerFile && has(missing, known().nvcc)) continue;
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
  if (candidate.verdict != Verdict::Unjudged) return;
  Inventory& inventory = *candidate.inventory;
  const Toolkit& toolkit = inventory.toolkit();
  const Context& context = inventory.context();
  const auto lose = [&candidate](Verdict verdict, std::string detail, Fix fix = {}) {
    candidate.verdict = verdict;
    candidate.detail = std::move(detail);
    candidate.fix = std::move(fix);
  };

  if (!toolkit.main->problem.empty()) return lose(Verdict::Unusable, toolkit.main->problem);
  if (toolkit.cuda().known() && !request.range.accepts(toolkit.cuda()))
    return lose(Verdict::WrongVersion, request.range.refusal());
  if (const std::string reason = uncarriable_reason(toolkit); !reason.empty())
    return lose(Verdict::Unusable, reason, "move or rename the toolkit's folder");
  const Components missing = missing_for(inventory, request);
  const Strings platforms = missing.empty() ? Strings() : foreign_platforms(context, *toolkit.main);
  if (!platforms.empty()) {
    return lose(
        Verdict::Unusable,
        fmt::format("has no {}, only {}", context.target.platform().name, enumerate(platforms)),
        platform_advice(inventory));
  }
  if (!missing.empty() && !(request.completing && toolkit.cuda().known())) {
    const bool absent = any(missing, [&](const Component* component) {
      return inventory.refusal(*component).empty() &&
             component->absence_from(toolkit.cuda()).empty();
    });
    return lose(absent ? Verdict::Unusable : Verdict::PartRefused,
                describe_missing(inventory, missing), install_advice(inventory, missing));
  }
  const bool strict = parse_verify_level(context.options.verify) == VerifyLevel::Error;
  if (const std::optional<Shadow> shadow = strict ? find_shadow(inventory, request) : std::nullopt)
    return lose(Verdict::Shadowed, "would be shadowed by " + shadow->headers, shadow->fix);
  candidate.verdict = Verdict::Serves;
}

}  // namespace cudaredist
