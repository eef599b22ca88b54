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

Candidate without_toolkit(const std::string& origin, const std::string& path,
                          const std::string& problem) {
  return {origin, path, nullptr, problem, {}, false, true};
}

}  // namespace

Candidates Search::from_list(const std::string& origin, const Prefixes& prefixes, bool adopt) {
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
        {origin, root, std::make_shared<Inventory>(context_, std::move(toolkit), wanted), {}, {}});
  }
  return candidates;
}

Candidates Search::each_alone(const std::string& origin, const Prefixes& prefixes) {
  Candidates candidates;
  // A toolkit in a sysroot needs the host's compiler.
  for (const auto& prefix : prefixes)
    append(candidates, from_list(origin, {prefix}, context_.target.cross));
  return candidates;
}

Candidates Search::in_roots(const std::string& origin, const Strings& paths) {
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

Candidates Search::in_recorded_roots(const std::string& origin, const Strings& roots) {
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
  const auto is_lender = [this](const Candidate& candidate) {
    return !foreign_platforms(context_, *candidate.inventory->toolkit().main).empty();
  };
  if (candidates.size() > 1)
    candidates.erase(std::remove_if(candidates.begin(), candidates.end(), is_lender),
                     candidates.end());
  if (candidates.size() > 1) candidates.resize(1);
  return candidates;
}

Candidates Search::in_prefixes(const std::string& origin, const Strings& paths, bool adopt) {
  Prefixes prefixes;
  for (const std::string& path : paths) {
    if (!path.empty()) append(prefixes, read_prefix(context_, path).prefixes);
  }
  return from_list(origin, prefixes, adopt);
}

Candidates Search::around_compiler(const std::string& origin, const Place& place) {
  if (place.prefixes.empty()) return {};
  const auto& first = place.prefixes[0];
  if (first->layout == Layout::HpcSdk) return each_alone(origin, place.prefixes);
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
  if (!context_.searches("CMAKE_FIND_USE_SYSTEM_ENVIRONMENT_PATH")) return places;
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
        candidate.inventory && candidate.inventory->toolkit().layout() == Layout::Wheels;
    (wheels && !has_nvcc(candidate) ? wheels_without_nvcc_ : kept).push_back(candidate);
  }
  return kept;
}

Candidates Search::in_prefix_path() {
  Strings paths = context_.path_list(context_.variables.get("CMAKE_PREFIX_PATH"));
  append(paths, context_.path_list(context_.environment.get("CMAKE_PREFIX_PATH")));
  const Strings pair{real_path(context_.environment.get("PREFIX")),
                     real_path(context_.environment.get("BUILD_PREFIX"))};
  if (!pair[0].empty() && !pair[1].empty() &&
      std::any_of(paths.begin(), paths.end(),
                  [&](const std::string& path) { return has(pair, real_path(path)); })) {
    append(paths, pair);
  }
  return in_prefixes("CMAKE_PREFIX_PATH", paths, true);
}

Candidates Search::in_python_environments() {
  Candidates candidates;
  for (const char* name : {"Python_EXECUTABLE", "Python3_EXECUTABLE"}) {
    const std::string python = clean_path(context_.variables.get(name));
    if (!is_absolute(python)) continue;
    // The link is what tells a venv from the Python that it was made with.
    const std::string versioned = file_name(real_path(python));
    const std::string wanted = contains(versioned, "python3.") ? versioned : "";
    for (const std::string& prefix : {parent_path(python, 2), parent_path(python)}) {
      for (const std::string& site : site_packages_of(prefix, wanted))
        append(candidates, in_prefixes(name, {site}));
    }
  }
  return candidates;
}

Candidates Search::in_conda_environment() {
  const Variables& environment = context_.environment;
  Candidates candidates;
  if (!environment.get("BUILD_PREFIX").empty() && !environment.get("PREFIX").empty()) {
    candidates =
        in_prefixes("PREFIX, BUILD_PREFIX", {context_.absolute(environment.get("PREFIX")),
                                             context_.absolute(environment.get("BUILD_PREFIX"))});
  }
  const std::string active = context_.absolute(environment.get("CONDA_PREFIX"));
  if (!active.empty())
    append(candidates, each_alone("CONDA_PREFIX", read_prefix(context_, active).prefixes));
  return candidates;
}

Candidates Search::in_cuda_variables() {
  Candidates candidates;
  for (const std::string name : {"CUDA_PATH", "CUDA_HOME"}) {
    if (name == "CUDA_PATH" && is_installer_cuda_path(context_)) continue;
    append(candidates, in_roots(name, context_.path_list(context_.environment.get(name))));
  }
  return candidates;
}

Candidates Search::on_path() {
  Candidates candidates;
  for (const Place& place : compilers_on_path()) append(candidates, around_compiler("PATH", place));
  return candidates;
}

Candidates Search::in_standard_places() {
  if (!context_.searches("CMAKE_FIND_USE_CMAKE_SYSTEM_PATH")) return {};
  return each_alone("standard place", standard_prefixes(context_));
}

Candidates Search::pointed_at() {
  const size_t held_back = wheels_without_nvcc_.size();
  Candidates candidates =
      in_prefixes("VIRTUAL_ENV", {context_.absolute(context_.environment.get("VIRTUAL_ENV"))});
  append(candidates, in_conda_environment());
  candidates = hold_back_wheels(candidates);
  wheels_without_nvcc_.resize(held_back);
  append(candidates, in_cuda_variables());
  return candidates;
}

std::vector<SearchStep> Search::steps() {
  const auto in_environment = [this](const char* origin, const std::string& path) {
    return hold_back_wheels(in_prefixes(origin, {context_.absolute(path)}));
  };
  return {
      [this, in_environment] {
        return in_environment("this module's site-packages",
                              context_.variables.get("site_packages"));
      },
      [this] { return hold_back_wheels(in_prefix_path()); },
      [this] { return hold_back_wheels(in_python_environments()); },
      [this, in_environment] {
        return in_environment("VIRTUAL_ENV", context_.environment.get("VIRTUAL_ENV"));
      },
      [this] { return only(in_conda_environment(), true); },
      [this] { return in_cuda_variables(); },
      [this] { return hold_back_wheels(only(in_conda_environment(), false)); },
      [this] { return on_path(); },
      [this] { return in_standard_places(); },
      [this] { return std::exchange(wheels_without_nvcc_, {}); },
  };
}

}  // namespace cudaredist
