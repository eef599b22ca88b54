#include "select/search_order.h"

#include <utility>

#include "base/files.h"
#include "discover/layouts.h"
#include "discover/places.h"

namespace cudaredist {
namespace {

bool has_nvcc(const Candidate& candidate) {
  return candidate.inventory &&
         prefix_with_nvcc(candidate.inventory->toolkit().prefixes) != nullptr;
}

Candidates only(const Candidates& candidates, bool with_nvcc) {
  Candidates kept;
  for (const Candidate& candidate : candidates) {
    if (has_nvcc(candidate) == with_nvcc) kept.push_back(candidate);
  }
  return kept;
}

Candidate without_toolkit(Origin origin, const std::string& path, const std::string& problem) {
  return {origin, path, nullptr, Verdict::Unusable, problem};
}

}  // namespace

Candidates Search::from_list(Origin origin, const Prefixes& prefixes, bool adopt) {
  const auto compilers = [this] {
    if (!adoptable_) {
      adoptable_ = preferred_;
      for (const Place& place : compilers_on_path()) append(*adoptable_, place.prefixes);
    }
    return *adoptable_;
  };
  Components wanted = request_.wanted();
  append(wanted, request_.sought);
  Candidates candidates;
  for (Toolkit& toolkit :
       form_toolkits(context_, prefixes, adopt ? compilers : std::function<Prefixes()>())) {
    const std::string root = toolkit.main->root;
    candidates.push_back(
        {origin, root, std::make_shared<Inventory>(context_, std::move(toolkit), wanted)});
  }
  return candidates;
}

Candidates Search::each_alone(Origin origin, const Prefixes& prefixes) {
  Candidates candidates;
  // A toolkit in a sysroot needs the host's compiler.
  for (const auto& prefix : prefixes)
    append(candidates, from_list(origin, {prefix}, context_.target.cross));
  return candidates;
}

Candidates Search::in_roots(Origin origin, const Strings& paths) {
  Prefixes prefixes;
  Candidates empty;
  for (const std::string& path : paths) {
    const Place& place = read_root(context_, path);
    append(prefixes, place.prefixes);
    if (place.prefixes.empty()) empty.push_back(without_toolkit(origin, path, place.problem));
  }
  Candidates candidates = from_list(origin, prefixes, true);
  append(candidates, empty);
  return candidates;
}

Candidates Search::in_recorded_roots(Origin origin, const Strings& roots) {
  Prefixes prefixes;
  for (const std::string& root : roots) {
    const Prefixes& held = read_prefix(context_, root).prefixes;
    const auto same = std::find_if(held.begin(), held.end(),
                                   [&](const auto& prefix) { return prefix->root == root; });
    if (same == held.end()) return {};
    prefixes.push_back(*same);
  }
  Candidates candidates = from_list(origin, prefixes, false);
  // In a cross build the list also has the host's toolkit, which only lends its compiler.
  const auto is_part = [this](const Candidate& candidate) {
    return !foreign_platforms(context_, *candidate.inventory->toolkit().main).empty();
  };
  if (candidates.size() > 1) remove_where(candidates, is_part);
  if (candidates.size() > 1) candidates.resize(1);
  return candidates;
}

Candidates Search::in_prefixes(Origin origin, const Strings& paths, bool adopt) {
  Prefixes prefixes;
  for (const std::string& path : paths) {
    if (!path.empty()) append(prefixes, read_prefix(context_, path).prefixes);
  }
  return from_list(origin, prefixes, adopt);
}

Candidates Search::around_compiler(Origin origin, const Place& place) {
  if (place.prefixes.empty()) return {};
  const auto& first = place.prefixes[0];
  if (first->is(LayoutFacts::SharedLauncher)) return each_alone(origin, place.prefixes);
  Prefixes prefixes = place.prefixes;
  if (first->runtime_dir.empty() && ends_with(first->root, "-archive")) {
    append(prefixes, read_root(context_, parent_path(first->root)).prefixes);
  }
  const std::string host_prefix = real_path(context_.environment.get("PREFIX"));
  if (same_file(first->root, context_.environment.get("BUILD_PREFIX")) && !host_prefix.empty()) {
    const Prefixes& host = read_prefix(context_, host_prefix).prefixes;
    prefixes.insert(prefixes.begin(), host.begin(), host.end());
  }
  return from_list(origin, prefixes, false);
}

std::vector<Place> Search::compilers_on_path() {
  std::vector<Place> places;
  if (context_.inputs.skips_path) return places;
  for (const std::string& folder : context_.environment.folders("PATH")) {
    const std::string nvcc = join_path(folder, std::string("nvcc") + program_suffix);
    if (is_file(nvcc)) places.push_back(read_compiler(context_, nvcc));
  }
  return places;
}

Candidates Search::hold_back_wheels(const Candidates& candidates) {
  Candidates kept;
  for (const Candidate& candidate : candidates) {
    const bool wheels =
        candidate.inventory && candidate.inventory->toolkit().main->is(LayoutFacts::PulledIn);
    (wheels && !has_nvcc(candidate) ? wheels_without_nvcc_ : kept).push_back(candidate);
  }
  return kept;
}

Candidates Search::in_prefix_path() {
  Strings paths = context_.paths.list(context_.inputs.prefix_path);
  append(paths, context_.paths.list(context_.environment.get("CMAKE_PREFIX_PATH")));
  Candidates candidates = in_prefixes(Origin::PrefixPath, paths, true);
  // Conan names the include and lib folders of its packages, and not their prefixes.
  paths.clear();
  for (const std::string& folder : context_.inputs.include_and_library_path)
    paths.push_back(parent_path(clean_path(folder)));
  append(candidates, in_prefixes(Origin::LibraryPath, paths, true));
  return candidates;
}

Candidates Search::in_python_environments() {
  Candidates candidates;
  for (const auto& [origin, python] : {std::pair{Origin::Python, context_.inputs.python},
                                       {Origin::Python3, context_.inputs.python3}}) {
    for (const std::string& site : site_packages_of_python(clean_path(python)))
      append(candidates, in_prefixes(origin, {site}));
  }
  return candidates;
}

Candidates Search::in_virtual_environments() {
  Candidates candidates;
  for (const std::string& prefix : virtual_environments(context_))
    append(candidates, in_prefixes(Origin::VirtualEnv, {prefix}));
  return candidates;
}

Candidates Search::in_conda_environment() {
  const std::string active = context_.paths.absolute(context_.environment.get("CONDA_PREFIX"));
  return active.empty() ? Candidates()
                        : each_alone(Origin::CondaPrefix, read_prefix(context_, active).prefixes);
}

Candidates Search::in_cuda_variables() {
  Candidates candidates;
  for (const Origin origin : {Origin::CudaPath, Origin::CudaHome}) {
    if (origin == Origin::CudaPath && is_installer_cuda_path(context_)) continue;
    append(candidates,
           in_roots(origin, context_.paths.list(context_.environment.get(origin_name(origin)))));
  }
  return candidates;
}

Candidates Search::on_path() {
  Candidates candidates;
  for (const Place& place : compilers_on_path())
    append(candidates, around_compiler(Origin::Path, place));
  return candidates;
}

Candidates Search::in_standard_places() {
  if (context_.inputs.skips_standard_places) return {};
  return each_alone(Origin::StandardPlace, standard_prefixes(context_));
}

Candidates Search::pointed_at() {
  const size_t held_back = wheels_without_nvcc_.size();
  Candidates candidates = in_virtual_environments();
  append(candidates, in_conda_environment());
  candidates = hold_back_wheels(candidates);
  wheels_without_nvcc_.resize(held_back);
  append(candidates, in_cuda_variables());
  return candidates;
}

std::vector<SearchStep> Search::steps() {
  return {
      [this] {
        return hold_back_wheels(
            in_prefixes(Origin::OwnSitePackages, {context_.inputs.own_site_packages}));
      },
      [this] { return hold_back_wheels(in_prefix_path()); },
      [this] { return hold_back_wheels(in_python_environments()); },
      [this] { return hold_back_wheels(in_virtual_environments()); },
      [this] {
        const Framework* steering = framework();
        return hold_back_wheels(
            in_prefixes(Origin::Framework, {steering != nullptr ? steering->site : ""}));
      },
      [this] { return only(in_conda_environment(), true); },
      [this] { return in_cuda_variables(); },
      [this] { return hold_back_wheels(only(in_conda_environment(), false)); },
      [this] { return on_path(); },
      [this] { return in_standard_places(); },
      [this] { return std::exchange(wheels_without_nvcc_, {}); },
  };
}

const Framework* Search::framework() {
  if (!frameworks_) frameworks_ = find_frameworks(context_);
  return frameworks_->empty() ? nullptr : frameworks_->data();
}

}  // namespace cudaredist
