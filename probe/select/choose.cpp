#include "select/choose.h"

#include <unordered_set>

#include "base/files.h"
#include "discover/places.h"
#include "select/advice.h"
#include "select/bindings.h"
#include "select/judge.h"
#include "select/package_advice.h"

namespace cudaredist {
namespace {

constexpr const char* shadowed_headline =
    "Other CUDA headers would come before those of the toolkit that fits.";

std::string identity(const Candidate& candidate) {
  return candidate.inventory ? join(candidate.inventory->toolkit().roots(), "\n")
                             : origin_name(candidate.origin) + candidate.path;
}

/// Judges candidates in the order of their arrival. Of those that serve, the first with the fewest
/// drawbacks wins.
class Ranking {
 public:
  Ranking(const Request& request, Resolution& resolution, const Framework* framework = nullptr)
      : request_(request), resolution_(resolution), framework_(framework) {}

  /// With `excluded_by`, the candidates are only listed.
  void enter(Candidates candidates, std::optional<Origin> excluded_by = {}) {
    for (Candidate& candidate : candidates) {
      if (is_over()) return;
      if (!seen_.insert(identity(candidate)).second) continue;
      judge(candidate, request_);
      if (candidate.serves() && excluded_by) {
        candidate.verdict = Verdict::Excluded;
        candidate.detail = origin_name(*excluded_by);
      } else if (candidate.serves() && (!winner_ || drawbacks(candidate) < drawbacks(*winner_))) {
        winner_ = candidate;
      }
      resolution_.candidates.push_back(std::move(candidate));
    }
  }

  bool has_winner() const { return winner_.has_value(); }
  bool is_over() const { return winner_ && drawbacks(*winner_) == 0 && !request_.judge_all; }

  void close() {
    if (!winner_) return;
    resolution_.chosen = winner_->inventory;
    resolution_.origin = winner_->origin;
    for (Candidate& candidate : resolution_.candidates) {
      if (candidate.verdict != Verdict::Serves || candidate.inventory == winner_->inventory)
        continue;
      const unsigned worse = drawbacks(candidate) & ~drawbacks(*winner_);
      candidate.verdict = (worse & NoNvcc) != 0 ? Verdict::HasNoNvcc : Verdict::ComesLater;
      if ((worse & (OtherMajor | OtherWheels)) == 0) continue;
      candidate.verdict = Verdict::NotFrameworks;
      candidate.detail = framework_->name;
    }
  }

 private:
  /// The higher weighs more than all below it.
  enum Drawback : unsigned { NeedsDownload = 1, OtherMajor = 2, NoNvcc = 4, OtherWheels = 8 };

  unsigned drawbacks(const Candidate& candidate) const {
    Inventory& inventory = *candidate.inventory;
    const bool no_nvcc = request_.prefer_nvcc && inventory.find(*known().nvcc) == nullptr;
    const bool other_major =
        framework_ != nullptr && inventory.cuda_major() != framework_->cuda_major;
    if (!request_.completing) return (no_nvcc ? NoNvcc : 0U) | (other_major ? OtherMajor : 0U);
    // When a compiler can be downloaded, nothing beats the framework's own CUDA.
    const bool other_wheels =
        framework_ != nullptr &&
        (other_major || inventory.toolkit().main->records_dir != framework_->site);
    return (no_nvcc || !missing_for(inventory, request_).empty() ? NeedsDownload : 0U) |
           (other_major ? OtherMajor : 0U) | (other_wheels ? OtherWheels : 0U);
  }

  const Request& request_;
  Resolution& resolution_;
  const Framework* framework_;
  std::unordered_set<std::string> seen_;
  std::optional<Candidate> winner_;
};

/// "has cufft in version 12...<13"
std::string requirement(const Request& request) {
  Strings names;
  for (const Component* component : request.required) names.emplace_back(component->name);
  const std::string parts = names.empty() ? "usable runtime headers and cudart" : enumerate(names);
  return "has " + parts + (request.range.is_open() ? "" : " in " + request.range.wanted());
}

void explain_failure(Context& context, const Request& request, const Bindings& bindings,
                     Resolution& resolution) {
  const Candidates& candidates = resolution.candidates;
  const bool any_toolkit =
      any(candidates, [](const Candidate& candidate) { return candidate.inventory != nullptr; });
  if (!bindings.earlier_roots.empty()) {
    resolution.headline =
        fmt::format("An earlier call in this configure chose a toolkit, and it cannot serve{}.",
                    request.required.empty() && request.range.is_open()
                        ? " as the project now stands"
                        : " a call for one that " + requirement(request));
  } else if (bindings.any()) {
    resolution.headline = fmt::format(
        fmt::runtime(bindings.is_pinned() ? "There is no CUDA toolkit in {}{}."
                                          : "{} names no CUDA toolkit{}."),
        origin_name(bindings.origin()), any_toolkit ? " that " + requirement(request) : "");
  } else {
    resolution.headline = any_toolkit ? fmt::format("No CUDA toolkit {}.", requirement(request))
                                      : "No CUDA toolkit was found.";
  }
  for (const Candidate& candidate : candidates) {
    if (candidate.fix.empty()) continue;
    if (candidate.verdict == Verdict::Shadowed) resolution.headline = shadowed_headline;
    resolution.fix = candidate.fix;
    return;
  }

  const Fix root = setting(context, "ROOT", "FOLDER");
  if (!bindings.earlier_roots.empty()) {
    resolution.fix = "ask for this in the first call too, or name a toolkit with " + root;
  } else if (bindings.is_pinned()) {
    resolution.fix =
        any_toolkit
            ? "require a CUDA of " + request.range.wanted()
            : recipe_advice(
                  context, request.required.empty() ? Components{known().cudart} : request.required,
                  {});
  } else if (bindings.any()) {
    resolution.fix = fmt::format("point {} at a toolkit{}, or leave it out to search",
                                 origin_name(bindings.origin()), any_toolkit ? " that does" : "");
  } else {
    resolution.fix = "name one with " + root + ", or download one with " +
                     download_advice(context, request.range, request.required);
  }
}

void note_passed_over(Context& context, const Request& request, Search& search,
                      Resolution& resolution) {
  const Toolkit& chosen = resolution.chosen->toolkit();
  Candidates pointed_at = search.pointed_at();
  std::vector<Origin> satisfied;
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
    const Fix root = setting(context, "ROOT", candidate.path);
    Fix why = fmt::format("{} comes first. To use it: ", origin_name(resolution.origin)) + root;
    if (!candidate.serves()) {
      const bool of_a_part =
          candidate.verdict == Verdict::WrongVersion || candidate.verdict == Verdict::PartRefused;
      why = fmt::format("{} {}.", of_a_part ? "its" : "it", candidate.reason());
      if (candidate.inventory)
        why = why + (candidate.fix.empty() ? " To insist on it: " + root
                                           : " To use it: " + candidate.fix);
    }
    resolution.notes.push_back(
        fmt::format("Passed over {} ({}): {}", origin_name(candidate.origin), what, why.text()));
  }
}

/// Chooses by `bindings`, or without any by the search order.
Resolution choose_by(Context& context, const Request& request, const Bindings& bindings) {
  Resolution resolution;
  Search search(context, request);
  Ranking ranking(request, resolution,
                  bindings.earlier_roots.empty() ? search.framework() : nullptr);
  if (bindings.any()) {
    Prefixes adopted_before;
    for (const std::string& root :
         request.history.roots.size() > 1 ? request.history.roots : Strings()) {
      for (const auto& prefix : read_prefix(context, root).prefixes) {
        if (!prefix->nvcc.empty()) adopted_before.push_back(prefix);
      }
    }
    search.prefer_to_adopt(adopted_before);
    const Candidates bound = bound_candidates(context, request, search, bindings, resolution);
    if (!resolution.headline.empty()) return resolution;
    ranking.enter(bound);
    for (const Candidate& candidate : bound) {
      if (!candidate.inventory && ranking.has_winner() && !is_folder(candidate.path)) {
        resolution.notes.push_back(fmt::format("{} in {} {}.", candidate.path,
                                               origin_name(candidate.origin), candidate.reason()));
      }
    }
    if (!ranking.has_winner()) explain_failure(context, request, bindings, resolution);
  }
  if (!bindings.any() || request.judge_all) {
    for (const SearchStep& step : search.steps()) {
      if (!ranking.is_over())
        ranking.enter(step(), bindings.any() ? std::optional(bindings.origin()) : std::nullopt);
    }
  }
  ranking.close();
  if (!bindings.any() && resolution.chosen) note_passed_over(context, request, search, resolution);
  if (!bindings.any() && !resolution.chosen)
    explain_failure(context, request, bindings, resolution);
  return resolution;
}

/// What the environment would choose now, without downloading anything for the question.
std::string environment_points_at(Context& context, const Request& request, const Toolkit& kept) {
  const Bindings bindings = bindings_in_environment(context, request);
  if (bindings.fetch) {
    return ends_with(request.history.environment,
                     fingerprint(context.environment.get("CUDARedist_FETCH")))
               ? ""
               : "CUDARedist_FETCH=" + bindings.fetch.values[0];
  }
  const Resolution fresh = choose_by(context, request, bindings);
  if (!fresh.chosen)
    return bindings.any() && !fresh.candidates.empty() ? fresh.candidates[0].path : "";
  const std::string& root = fresh.chosen->toolkit().main->root;
  // Falling back on a standard place is not pointing.
  return root == kept.main->root || fresh.origin == Origin::StandardPlace
             ? ""
             : fmt::format("{} ({})", root, origin_name(fresh.origin));
}

Resolution choose_remembered(Context& context, const Request& request) {
  const History& history = request.history;
  Resolution resolution;
  if (history.roots.empty() ||
      (!request.before_project && !has(history.variables, variables_fingerprint(context, request))))
    return resolution;
  Search search(context, request);
  Ranking ranking(request, resolution);
  ranking.enter(search.in_recorded_roots(Origin::BuildDirectory, history.roots));
  ranking.close();
  if (resolution.chosen && history.environment != environment_fingerprint(context)) {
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

Resolution choose_installed(Context& context, const Request& request) {
  const Bindings variables = bindings_in_variables(context, request);
  if (variables.any()) return choose_by(context, request, variables);

  Resolution remembered = choose_remembered(context, request);
  if (remembered.chosen) return remembered;
  const Candidate* last = remembered.candidates.empty() ? nullptr : remembered.candidates.data();
  // A shell that shadows the toolkit is no reason to switch to that shell's.
  if (last != nullptr && last->verdict == Verdict::Shadowed) {
    remembered.headline = shadowed_headline;
    remembered.fix = last->fix + ", or choose again with cmake --fresh";
    return remembered;
  }

  Resolution resolution = choose_by(context, request, bindings_in_environment(context, request));
  if (resolution.chosen && last != nullptr &&
      last->path != resolution.chosen->toolkit().main->root) {
    resolution.notes.push_back(fmt::format("Left this build directory's last toolkit, {}: {}.",
                                           last->path, last->reason()));
  }
  return resolution;
}

/// Downloads what the best installed toolkit lacks, in that toolkit's release.
Resolution choose_and_complete(Context& context, const Request& request) {
  Request lenient = request;
  lenient.completing = true;
  Resolution base = choose_installed(context, lenient);
  if (!base.chosen) return base;
  Components wanted = request.wanted();
  if (request.prefer_nvcc) wanted.push_back(known().nvcc);
  // nvcc links these two by itself.
  if (has(wanted, known().nvcc)) append(wanted, {known().cudart_static, known().cudadevrt});
  wanted.push_back(known().runtime_headers);
  lenient.required = base.chosen->missing(wanted);
  lenient.optional.clear();
  const Version& cuda = base.chosen->toolkit().cuda();
  remove_where(lenient.required, [&](const Component* part) {
    return part->package().is_product() || !part->absence_from(cuda).empty();
  });

  Strings roots = base.chosen->toolkit().roots();
  if (!lenient.required.empty()) {
    for (const std::string& root : request.fetch(context, cuda.text(), lenient, true))
      add_unique(roots, root);
    context.places.clear();
  }
  Resolution completed = choose_by(context, request, {{}, {base.origin, roots}, {}, {}, {}});
  completed.notes = base.notes;
  return completed;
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
  return fetches_missing(context) && !request.rechecking ? choose_and_complete(context, request)
                                                         : choose_installed(context, request);
}

Candidates installed_toolkits(Context& context, const Request& request, bool only_roots) {
  Search search(context, request);
  Candidates all;
  append(all, search.in_roots(Origin::RootOption,
                              context.paths.list(context.inputs.root.empty()
                                                     ? context.environment.get("CUDARedist_ROOT")
                                                     : context.inputs.root)));
  if (!only_roots) {
    for (const SearchStep& step : search.steps()) append(all, step());
  }
  std::unordered_set<std::string> seen;
  const auto is_repeat = [&seen](const Candidate& candidate) {
    return !candidate.inventory || !seen.insert(identity(candidate)).second;
  };
  remove_where(all, is_repeat);
  return all;
}

}  // namespace cudaredist
