#include "select/choose.h"

#include <unordered_set>

#include "base/files.h"
#include "discover/places.h"
#include "select/advice.h"
#include "select/bindings.h"
#include "select/judge.h"

namespace cudaredist {
namespace {

constexpr const char* shadowed_headline =
    "Other CUDA headers would come before those of the toolkit that fits.";

std::string identity(const Candidate& candidate) {
  return candidate.inventory ? join(candidate.inventory->toolkit().roots(), "\n")
                             : candidate.origin + candidate.path;
}

/// Judges candidates in the order of their arrival, and keeps the first that serves.
class Contest {
 public:
  Contest(const Request& request, Resolution& resolution)
      : request_(request), resolution_(resolution) {}

  /// With `excluded_by`, the candidates are only listed.
  void enter(Candidates candidates, const std::string& excluded_by = {}) {
    for (Candidate& candidate : candidates) {
      if (is_over()) return;
      if (!seen_.insert(identity(candidate)).second) continue;
      judge(candidate, request_);
      if (candidate.serves && !excluded_by.empty()) {
        candidate.reason = fmt::format("would serve, but {} names another", excluded_by);
      } else if (candidate.serves && (!winner_ || (!is_ideal(*winner_) && is_ideal(candidate)))) {
        winner_ = candidate;
      }
      resolution_.candidates.push_back(std::move(candidate));
    }
  }

  bool has_winner() const { return winner_.has_value(); }
  bool is_over() const { return winner_ && is_ideal(*winner_) && !request_.judge_all; }

  void close() {
    if (!winner_) return;
    resolution_.chosen = winner_->inventory;
    resolution_.origin = winner_->origin;
    for (Candidate& candidate : resolution_.candidates) {
      if (!candidate.reason.empty() || candidate.inventory == winner_->inventory) continue;
      candidate.reason =
          is_ideal(candidate) ? "would serve, but comes later in the order" : "has no nvcc";
    }
  }

 private:
  bool is_ideal(const Candidate& candidate) const {
    return !request_.prefer_nvcc || candidate.inventory->find("nvcc") != nullptr;
  }

  const Request& request_;
  Resolution& resolution_;
  std::unordered_set<std::string> seen_;
  std::optional<Candidate> winner_;
};

/// "has cufft in version 12...<13"
std::string wish(const Request& request) {
  Strings names;
  for (const Component* component : request.required) names.emplace_back(component->name);
  const std::string parts = names.empty() ? "usable runtime headers and cudart" : enumerate(names);
  return "has " + parts + (request.range.is_open() ? "" : " in " + request.range.wanted());
}

void explain_failure(Context& context, const Request& request, const Bindings& bindings,
                     Resolution& resolution) {
  const Candidates& candidates = resolution.candidates;
  const bool any_toolkit =
      std::any_of(candidates.begin(), candidates.end(),
                  [](const Candidate& candidate) { return candidate.inventory != nullptr; });
  if (!bindings.earlier_roots.empty()) {
    resolution.headline =
        fmt::format("An earlier call in this configure chose a toolkit, and it cannot serve{}.",
                    request.required.empty() && request.range.is_open()
                        ? " as the project now stands"
                        : " a call for one that " + wish(request));
  } else if (bindings.any()) {
    resolution.headline = fmt::format("{} names no CUDA toolkit{}.", bindings.name(),
                                      any_toolkit ? " that " + wish(request) : "");
  } else {
    resolution.headline = any_toolkit ? fmt::format("No CUDA toolkit {}.", wish(request))
                                      : "No CUDA toolkit was found.";
  }
  for (const Candidate& candidate : candidates) {
    if (resolution.fix.empty()) resolution.fix = candidate.fix;
    if (candidate.shadowed && resolution.fix == candidate.fix)
      resolution.headline = shadowed_headline;
  }
  if (!resolution.fix.empty()) return;
  const std::string download = download_advice(context, request.range, request.required);
  if (!bindings.earlier_roots.empty()) {
    resolution.fix = "ask for this in the first call too, or name a toolkit with " +
                     context.setting("ROOT", "FOLDER");
  } else if (bindings.any()) {
    resolution.fix =
        fmt::format("point {} at a toolkit that does, or leave it out to search", bindings.name());
    if (!any_toolkit) resolution.fix = replace_all(resolution.fix, " that does", "");
  } else {
    resolution.fix = fmt::format("name one with {}, or download one with {}",
                                 context.setting("ROOT", "FOLDER"), download);
  }
}

void note_passed_over(Context& context, const Request& request, Search& search,
                      Resolution& resolution) {
  const Toolkit& chosen = resolution.chosen->toolkit();
  Candidates pointed_at = search.pointed_at();
  Strings satisfied;
  for (const Candidate& candidate : pointed_at) {
    if (candidate.inventory && has(chosen.prefixes, candidate.inventory->toolkit().main))
      satisfied.push_back(candidate.origin);
  }
  for (Candidate& candidate : pointed_at) {
    if (has(satisfied, candidate.origin)) continue;
    satisfied.push_back(candidate.origin);
    judge(candidate, request);
    const std::string what =
        candidate.inventory ? fmt::format("CUDA {} in {}", candidate.version_text(), candidate.path)
                            : candidate.path;
    std::string why = fmt::format("{} comes first. To use it: {}", resolution.origin,
                                  context.setting("ROOT", candidate.path));
    if (!candidate.serves) {
      why = fmt::format("it {}.", candidate.reason);
      if (!starts_with(candidate.reason, "has ") && !starts_with(candidate.reason, "would ") &&
          candidate.inventory)
        why = fmt::format("its {}.", candidate.reason);
      if (candidate.inventory) {
        why += candidate.fix.empty()
                   ? " To insist on it: " + context.setting("ROOT", candidate.path)
                   : " To use it: " + candidate.fix;
      }
    }
    resolution.notes.push_back(fmt::format("Passed over {} ({}): {}", candidate.origin, what, why));
  }
}

/// Chooses by `bindings`, or without any by the search order.
Resolution choose_by(Context& context, const Request& request, const Bindings& bindings) {
  Resolution resolution;
  Search search(context, request);
  Contest contest(request, resolution);
  if (bindings.any()) {
    Prefixes adopted_before;
    for (const std::string& root :
         request.memory.roots.size() > 1 ? request.memory.roots : Strings()) {
      for (const auto& prefix : read_prefix(context, root).prefixes) {
        if (!prefix->nvcc.empty()) adopted_before.push_back(prefix);
      }
    }
    search.prefer_to_adopt(adopted_before);
    const Candidates bound = bound_candidates(context, request, search, bindings, resolution);
    if (!resolution.headline.empty()) return resolution;
    contest.enter(bound);
    for (const Candidate& candidate : bound) {
      if (!candidate.inventory && contest.has_winner() && !is_folder(candidate.path)) {
        resolution.notes.push_back(
            fmt::format("{} in {} {}.", candidate.path, candidate.origin, candidate.reason));
      }
    }
    if (!contest.has_winner()) explain_failure(context, request, bindings, resolution);
  }
  if (!bindings.any() || request.judge_all) {
    for (const SearchStep& step : search.steps()) {
      if (!contest.is_over()) contest.enter(step(), bindings.any() ? bindings.name() : "");
    }
  }
  contest.close();
  if (!bindings.any() && resolution.chosen) note_passed_over(context, request, search, resolution);
  if (!bindings.any() && !resolution.chosen)
    explain_failure(context, request, bindings, resolution);
  return resolution;
}

/// What the environment would choose now, without downloading anything for the question.
std::string environment_points_at(Context& context, const Request& request, const Toolkit& kept) {
  const Bindings bindings = bindings_in_environment(context, request);
  if (bindings.fetch) {
    return ends_with(request.memory.environment,
                     fingerprint(context.environment.get("CUDARedist_FETCH")))
               ? ""
               : "CUDARedist_FETCH=" + bindings.fetch.value;
  }
  const Resolution fresh = choose_by(context, request, bindings);
  if (!fresh.chosen)
    return bindings.any() && !fresh.candidates.empty() ? fresh.candidates[0].path : "";
  const std::string& root = fresh.chosen->toolkit().main->root;
  // Falling back on a standard place is not pointing.
  return root == kept.main->root || fresh.origin == "standard place"
             ? ""
             : fmt::format("{} ({})", root, fresh.origin);
}

Resolution choose_remembered(Context& context, const Request& request) {
  const Memory& memory = request.memory;
  Resolution resolution;
  if (memory.roots.empty() || !has(memory.variables, variables_fingerprint(context, request)))
    return resolution;
  Search search(context, request);
  Contest contest(request, resolution);
  contest.enter(search.in_recorded_roots("this build directory", memory.roots));
  contest.close();
  if (resolution.chosen && memory.environment != environment_fingerprint(context)) {
    const Toolkit& kept = resolution.chosen->toolkit();
    const std::string elsewhere = environment_points_at(context, request, kept);
    if (!elsewhere.empty()) {
      resolution.notes.push_back(
          fmt::format("The environment now points at {}; this build directory keeps {}. To switch: "
                      "cmake --fresh",
                      elsewhere, kept.main->root));
    }
  }
  return resolution;
}

}  // namespace

Resolution choose(Context& context, const Request& request) {
  if (context.target.platforms.empty()) {
    Resolution resolution;
    resolution.headline =
        fmt::format("There is no CUDA toolkit for {}.", context.target.description);
    resolution.fix = "build without CUDA, or for 64-bit Linux or Windows";
    return resolution;
  }
  check_component_roots(context);
  const Bindings variables = bindings_in_variables(context, request);
  if (variables.any()) return choose_by(context, request, variables);

  Resolution remembered = choose_remembered(context, request);
  if (remembered.chosen) return remembered;
  const Candidate* last = remembered.candidates.empty() ? nullptr : remembered.candidates.data();
  // A shell that shadows the toolkit is no reason to switch to that shell's.
  if (last != nullptr && last->shadowed) {
    remembered.headline = shadowed_headline;
    remembered.fix = last->fix + ", or choose again with cmake --fresh";
    return remembered;
  }

  Resolution resolution = choose_by(context, request, bindings_in_environment(context, request));
  if (resolution.chosen && last != nullptr &&
      last->path != resolution.chosen->toolkit().main->root) {
    resolution.notes.push_back(
        fmt::format("Left this build directory's last toolkit, {}: {}.", last->path, last->reason));
  }
  return resolution;
}

Candidates installed_toolkits(Context& context, const Request& request, bool only_roots) {
  Search search(context, request);
  Candidates all;
  append(all, search.in_roots("root", context.path_list(context.input("CUDARedist_ROOT"))));
  if (!only_roots) {
    for (const SearchStep& step : search.steps()) append(all, step());
  }
  std::unordered_set<std::string> seen;
  const auto is_repeat = [&seen](const Candidate& candidate) {
    return !candidate.inventory || !seen.insert(identity(candidate)).second;
  };
  all.erase(std::remove_if(all.begin(), all.end(), is_repeat), all.end());
  return all;
}

}  // namespace cudaredist
