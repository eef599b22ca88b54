#include "discover/places.h"

#include "base/files.h"
#include "discover/layouts.h"
#include "discover/nvcc.h"

namespace cudaredist {
namespace {

/// The prefix that `nvcc` really lies in, if that is a whole toolkit.
std::shared_ptr<Prefix> whole_home_of(Context& context, const std::string& nvcc) {
  for (const auto& home : read_prefix(context, parent_path(nvcc, 2)).prefixes) {
    if (home->nvcc == nvcc && !home->runtime_dir.empty()) return home;
  }
  return nullptr;
}

/// A folder whose nvcc only leads to another toolkit stands for that one, unless its headers
/// differ.
void follow_wrapper(Context& context, std::shared_ptr<Prefix>& prefix) {
  if (prefix->nvcc.empty() || has(prefix->tool_dirs, parent_path(prefix->nvcc))) return;
  const auto home = whole_home_of(context, prefix->nvcc);
  if (!home) return;
  if (prefix->runtime_dir.empty() || same_file(prefix->runtime_header(), home->runtime_header())) {
    prefix = home;
  } else {
    prefix->nvcc.clear();
  }
}

Prefixes read_view(Context& context, const Folder& view) {
  Prefixes found;
  const Strings lines = split(read_file(view / view_record_name), "\n");
  for (size_t line = 1; line < lines.size(); ++line) {
    append(found, read_prefix(context, lines[line]).prefixes);
  }
  return found;
}

Prefixes read_folder(Context& context, const Folder& folder) {
  if (folder.holds(view_record_name)) return read_view(context, folder);
  Prefixes found;
  for (const LayoutReader reader :
       {read_wheels, read_hpc_sdk, read_conda, read_debian, read_fedora, read_classic}) {
    if (found.empty()) found = reader(context, folder);
  }
  for (auto& prefix : found) follow_wrapper(context, prefix);
  if (folder.holds("conda-meta") || folder.holds("pyvenv.cfg")) {
    for (const std::string& site : site_packages_of(folder.path)) {
      append(found, read_prefix(context, site).prefixes);
    }
  }
  return found;
}

/// The folder above `path` if it is some toolkit's targets/<name>, else `path`.
std::string above_targets(const std::string& path) {
  std::string above = parent_path(path, 2);
  for (const Platform& platform : all_platforms()) {
    if (!platform.windows && path == fmt::format("{}/targets/{}", above, platform.folder))
      return above;
  }
  return path;
}

/// The prefix that `folder` is the include, lib or targets/<name> of, or an environment's bin.
std::string enclosing_prefix(const Folder& folder) {
  for (const std::string& name : folder.names) {
    const bool marker = name == runtime_header_name || name == "activate" ||
                        components_with_library(library_stem(name)) != nullptr;
    if (!marker || !is_file(folder / name)) continue;
    const std::string parent = parent_path(folder.path);
    const bool nested = file_name(parent) == "lib" || file_name(parent) == "include";
    return above_targets(nested ? parent_path(parent) : parent);
  }
  return above_targets(folder.path);
}

Prefixes read_children(Context& context, const Folder& folder) {
  Prefixes found;
  for (const std::string& site : site_packages_of(folder.path)) {
    append(found, read_prefix(context, site).prefixes);
  }
  if (!found.empty()) return found;
  Strings names = folder.names;
  std::sort(names.begin(), names.end());
  for (const std::string& name : names) append(found, read_prefix(context, folder / name).prefixes);
  sort_newest_first(found);
  return found;
}

/// The real path of the folder that is meant; empty, with the reason in `place`, if there is none.
std::string usable_folder(const std::string& path, Place& place) {
  std::string real = real_path(path);
  if (real.empty()) place.problem = folder_problem(path);
  return real;
}

void explain_if_empty(const std::string& path, Place& place) {
  if (!place.prefixes.empty()) return;
  place.problem = folder_problem(path);
  if (place.problem.empty())
    place.problem = list_folder(path).empty() ? "is empty" : "holds no CUDA toolkit";
}

Strings installer_variables(const Context& context) {
  Strings paths;
  for (const auto& [name, value] : context.environment.starting_with("CUDA_PATH_V")) {
    paths.push_back(context.paths.absolute(value));
  }
  return paths;
}

void add_children(Strings& paths, const std::string& folder, std::string_view start) {
  for (const std::string& name : sorted_names(folder)) {
    if (starts_with(name, start)) paths.push_back(join_path(folder, name));
  }
}

}  // namespace

const Place& read_prefix(Context& context, const std::string& path) {
  const auto [known, is_new] = context.places.try_emplace(path);
  Place& place = known->second;
  if (!is_new) return place;
  const std::string real = usable_folder(path, place);
  if (real == path) {
    place.prefixes = read_folder(context, Folder(real));
  } else if (!real.empty()) {
    place = read_prefix(context, real);
  }
  return place;
}

const Place& read_root(Context& context, const std::string& path) {
  const auto [known, is_new] = context.places.try_emplace("root " + path);
  Place& place = known->second;
  if (!is_new) return place;
  if (starts_with(file_name(path), "nvcc") && is_file(path))
    return place = read_compiler(context, path);
  const std::string real = usable_folder(path, place);
  if (real.empty()) return place;

  const Folder folder(real);
  place = read_prefix(context, enclosing_prefix(folder));
  for (const char* name : {"nvcc", "nvcc.exe"}) {
    if (place.prefixes.empty() && is_file(folder / name))
      place = read_compiler(context, folder / name);
  }
  if (place.prefixes.empty()) place.prefixes = read_children(context, folder);
  explain_if_empty(path, place);
  if (!place.prefixes.empty()) place.problem.clear();
  return place;
}

Place read_compiler(Context& context, const std::string& nvcc) {
  const std::string called_from = parent_path(nvcc, 2);
  if (is_file(join_path(called_from, view_record_name))) return read_prefix(context, called_from);
  const std::string real = see_through_launcher(context, nvcc);
  if (real.empty()) return {{}, "does not exist"};
  if (const auto home = whole_home_of(context, real)) return {{home}, {}};

  // A tree of links, as Nix makes, may have the rest of the toolkit; the HPC SDK's launcher has
  // several.
  Place place{{}, "belongs to no CUDA toolkit"};
  for (const auto& prefix : read_prefix(context, called_from).prefixes) {
    if ((prefix->nvcc == real && !prefix->runtime_dir.empty()) ||
        prefix->is(LayoutFacts::SharedLauncher)) {
      place.prefixes.push_back(prefix);
    }
  }
  for (const auto& prefix : read_prefix(context, parent_path(real, 2)).prefixes) {
    if (place.prefixes.empty() && prefix->nvcc == real) place.prefixes.push_back(prefix);
  }
  return place;
}

bool is_installer_cuda_path(const Context& context) {
  const std::string path = context.paths.absolute(context.environment.get("CUDA_PATH"));
  const Strings installed = installer_variables(context);
  return any(installed,
             [&path](const std::string& versioned) { return same_file(path, versioned); });
}

Prefixes standard_prefixes(Context& context) {
  Strings defaults;
  Strings others = installer_variables(context);
  if (is_installer_cuda_path(context))
    defaults.push_back(context.paths.absolute(context.environment.get("CUDA_PATH")));
  const std::string& program_files = context.environment.get("ProgramFiles");
  if (!program_files.empty()) {
    add_children(others, clean_path(program_files) + "/NVIDIA GPU Computing Toolkit/CUDA", "v");
  }
  for (const std::string& top : context.target.windows() ? Strings() : context.system.roots()) {
    append(defaults, {top + "/usr/local/cuda", top + "/opt/cuda"});
    add_children(others, top + "/usr/local", "cuda");
    add_children(others, top + "/opt", "cuda");
    // Reading /usr is slow, so look for a sign first.
    for (const char* sign : {"include/cuda_runtime_api.h", "include/cuda/cuda_runtime_api.h"}) {
      if (is_file(fmt::format("{}/usr/{}", top, sign))) others.push_back(top + "/usr");
    }
    Strings hosts;
    add_children(hosts, top + "/opt/nvidia/hpc_sdk", "Linux_");
    for (const std::string& host : hosts) add_children(others, host, "");
  }

  Prefixes found;
  for (const std::string& path : others) append(found, read_prefix(context, path).prefixes);
  sort_newest_first(found);
  for (const std::string& path : defaults) {
    const Prefixes& first = read_prefix(context, path).prefixes;
    found.insert(found.begin(), first.begin(), first.end());
    if (!first.empty()) break;
  }
  return found;
}

std::shared_ptr<Prefix> prefix_owning(Context& context, const std::string& folder) {
  // The deepest such folders are lib/<triplet> and extras/CUPTI/lib64.
  for (int levels = 1; levels <= 3; ++levels) {
    for (const auto& prefix :
         read_prefix(context, above_targets(parent_path(folder, levels))).prefixes) {
      if (has(prefix->include_dirs, folder) || has(prefix->library_dirs, folder)) return prefix;
    }
  }
  return nullptr;
}

}  // namespace cudaredist
