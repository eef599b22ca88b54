#include "select/bindings.h"

#include "base/files.h"
#include "discover/places.h"
#include "select/advice.h"
#include "select/judge.h"

namespace cudaredist {
namespace {

/// Whether a root is set only so that find_package can find this package.
bool only_locates_us(Context& context, const std::string& path) {
  if (!read_prefix(context, path).prefixes.empty()) return false;
  const Strings folders{".", "cmake", "share/cmake/CUDARedist",
                        "cudaredist/share/cmake/CUDARedist"};
  return any(folders, [&path](const std::string& folder) {
    return is_file(fmt::format("{}/{}/CUDARedistConfig.cmake", path, folder));
  });
}

Binding root_in(Context& context, Origin origin, const std::string& ours,
                const std::string& stock) {
  Strings paths = context.paths.list(ours);
  remove_where(paths, [&](const std::string& path) { return only_locates_us(context, path); });
  return paths.empty() ? Binding{Origin::ToolkitRoot, context.paths.list(stock)}
                       : Binding{origin, paths};
}

/// Clang's way of naming a toolkit.
Binding root_in_flags(const Context& context, const std::string& flags) {
  const Strings paths = option_values(split_words(flags), "--cuda-path=");
  return {Origin::CudaPathFlag,
          paths.empty() ? Strings() : Strings{context.paths.absolute(paths.back())}};
}

Binding root_in_variables(Context& context, const History& history) {
  const Inputs& inputs = context.inputs;
  Binding root = root_in(context, inputs.from_module ? Origin::Root : Origin::RootOption,
                         inputs.root, inputs.toolkit_root);
  if (!root && is_on(inputs.legacy_root) && inputs.legacy_root != history.our_legacy_root)
    root = {Origin::LegacyRoot, {context.paths.absolute(inputs.legacy_root)}};
  return root;
}

Binding root_in_environment(Context& context) {
  const Variables& environment = context.environment;
  const Binding root = root_in(context, Origin::Root, environment.get("CUDARedist_ROOT"),
                               environment.get("CUDAToolkit_ROOT"));
  return root ? root
              : root_in_flags(context,
                              environment.get("CXXFLAGS") + " " + environment.get("CUDAFLAGS"));
}

/// The root that the compiler itself is told to use, which has to agree with every other input.
Binding compilers_root(const Context& context) {
  const Inputs& inputs = context.inputs;
  // Visual Studio takes a folder, or the version of an installed toolkit.
  if (const std::string& toolset = inputs.visual_studio_toolset; !toolset.empty()) {
    const std::string installed =
        context.environment.get("CUDA_PATH_V" + replace_all(toolset, ".", "_"));
    return {Origin::VisualStudioToolset,
            context.paths.list(Version::parse(toolset).known() ? installed : toolset)};
  }
  return root_in_flags(context, inputs.compilers.flags_in("CMAKE_CXX_FLAGS") + " " +
                                    inputs.compilers.flags_in("CMAKE_CUDA_FLAGS"));
}

bool is_clang(const std::string& compiler) {
  return contains(lower_case(file_name(compiler)), "clang");
}

Binding compiler_in(const Context& context, const History& history, Origin origin,
                    const std::string& setting) {
  if (!is_on(setting) || setting == history.our_compiler || ends_with(setting, no_compiler))
    return {};
  const std::string program = compiler_program(context, setting);
  return is_clang(program) || program == history.our_compiler ? Binding()
                                                              : Binding{origin, {program}};
}

Binding fetch_in(const Context& context, const std::string& setting) {
  const std::string order(unquote(setting));
  return is_on(order) && !fetches_missing(context) ? Binding{Origin::Fetch, {order}} : Binding();
}

/// The prefixes of a conda recipe, or NVIDIA's wheels among a pip build's requirements.
Bindings bindings_of_pinned_build(Context& context) {
  Bindings bindings;
  if (is_conda_build(context)) {
    bindings.root = {Origin::CondaBuild,
                     {context.paths.absolute(context.environment.get("PREFIX")),
                      context.paths.absolute(context.environment.get("BUILD_PREFIX"))}};
    return bindings;
  }
  for (const std::string& site : isolated_site_packages(context)) {
    // Wheels without nvcc that came with a framework were not the package's own choice.
    const bool pulled_in = !frameworks_in(context, {site}).empty();
    for (const auto& wheels : read_prefix(context, site).prefixes) {
      if (!wheels->nvcc.empty() || (!pulled_in && wheels->cuda.known()))
        bindings.root = {Origin::PipBuild, {site}};
    }
  }
  return bindings;
}

bool same_runtime(const Candidate& left, const Candidate& right) {
  const auto header = [](const Candidate& candidate) {
    return candidate.inventory->toolkit().main->runtime_header();
  };
  return left.inventory && right.inventory && same_file(header(left), header(right));
}

std::string version_of(const Candidate& candidate) {
  if (!candidate.inventory) return "no toolkit";
  if (candidate.inventory->toolkit().cuda().known()) return "CUDA " + candidate.version_text();
  return "CUDA " + candidate.inventory->version_of_compiler().text();
}

void report_conflict(const Context& context, Candidate first, Candidate second,
                     Resolution& resolution) {
  const char* other = origin_name(second.origin);
  resolution.headline =
      fmt::format("{} is {} from {}, but {} names {} in {}.", origin_name(first.origin),
                  version_of(first), first.path, other, version_of(second), second.path);
  resolution.fix =
      second.origin == Origin::EarlierCall
          ? "name one toolkit for the whole build with " + setting(context, "ROOT", first.path)
          : Fix(fmt::format("unset {}, or make both name one toolkit", other));
  if (first.origin == Origin::CudaCompiler && second.inventory &&
      !second.inventory->nvcc_path().empty()) {
    resolution.fix = compiler_advice(*second.inventory, second.path);
  }
  first.verdict = Verdict::Conflicts;
  first.detail = other;
  if (second.inventory) {
    second.verdict = Verdict::Conflicts;
    second.detail = origin_name(first.origin);
  }
  resolution.candidates = {std::move(first), std::move(second)};
}

Candidates fetched_candidates(Context& context, const Request& request, Search& search,
                              const Bindings& bindings) {
  const History& history = request.history;
  // What this build directory fetched before is kept, so that a warm run plans nothing.
  Strings held;
  if (has(history.variables, variables_fingerprint(context, request)) &&
      (is_on(context.inputs.options.fetch) ||
       history.environment == environment_fingerprint(context))) {
    held = history.roots;
  }
  Candidates before = search.in_recorded_roots(bindings.fetch.origin, held);
  if (before.empty()) held.clear();
  for (Candidate& candidate : before) {
    judge(candidate, request);
    if (candidate.serves() && candidate.inventory->missing(request.optional).empty()) return before;
  }
  const auto fetch = [&](bool repair) {
    Strings roots = request.fetch(context, bindings.fetch.values[0], request, repair);
    context.places.clear();  // Some that were missing are there now.
    for (const std::string& root : held) add_unique(roots, root);
    Candidates candidates = search.in_roots(bindings.fetch.origin, roots);
    if (candidates.size() > 1) candidates.resize(1);
    return candidates;
  };
  // A new build directory checks the cache's files. A later configure does so if it misses one.
  if (context.inputs.from_module && !history.roots.empty()) {
    Candidates candidates = fetch(false);
    if (!candidates.empty()) judge(candidates[0], request);
    if (!candidates.empty() && candidates[0].serves()) return candidates;
  }
  return fetch(true);
}

/// For a compiler that comes alone, as Nix's does: the lists that may have the rest.
Candidates lists_for_compiler(Context& context, const Request& request, Search& search) {
  Candidates candidates = search.in_recorded_roots(Origin::BuildDirectory, request.history.roots);
  const Binding root = root_in_environment(context);
  if (root) append(candidates, search.in_roots(root.origin, root.values));
  for (const SearchStep& step : search.steps()) append(candidates, step());
  return candidates;
}

}  // namespace

Origin Bindings::origin() const {
  if (!earlier_roots.empty()) return Origin::EarlierCall;
  for (const Binding* binding : {&compiler, &root, &compilers_root}) {
    if (*binding) return binding->origin;
  }
  return Origin::Fetch;
}

bool fetches_missing(const Context& context) {
  return lower_case(context.options.fetch) == "missing";
}

std::string compiler_program(const Context& context, std::string_view setting) {
  std::string program = clean_path(setting);
  if (!is_file(context.paths.absolute(program))) {
    const Strings words = split_words(program.substr(0, program.find(';')));
    if (!words.empty()) program = words[0];
  }
  if (contains(program, "/")) return context.paths.absolute(program);
  const std::string found = context.environment.find_program(program);
  return found.empty() ? program : found;
}

std::string named_clang(const Context& context) {
  const std::string& variable = context.inputs.compilers.cuda;
  const std::string& setting = is_on(variable) ? variable : context.environment.get("CUDACXX");
  return is_clang(setting) ? compiler_program(context, setting) : "";
}

Bindings bindings_in_variables(Context& context, const Request& request) {
  const History& history = request.history;
  const bool enabled = history.language_enabled && history.cached.exists();
  Bindings bindings{compiler_in(context, history, Origin::CudaCompiler,
                                enabled ? history.cached.nvcc() : context.inputs.compilers.cuda),
                    {},
                    {},
                    compilers_root(context),
                    history.earlier_roots};
  if (request.rechecking && !history.earlier_roots.empty()) return bindings;
  bindings.root = root_in_variables(context, history);
  bindings.fetch = fetch_in(context, context.inputs.options.fetch);
  // A root in the environment must not be passed over because a compiler is already set.
  if (bindings.compiler && !bindings.root && !bindings.fetch)
    bindings.root = root_in_environment(context);

  // A later call may need more of a toolkit that was fetched for an earlier one.
  const Binding fetch = fetch_in(context, context.options.fetch);
  if (fetch && !history.earlier_roots.empty() &&
      is_inside(history.earlier_roots[0], real_path(cache_folder(context))))
    bindings.fetch = fetch;
  return bindings;
}

Bindings bindings_in_environment(Context& context, const Request& request) {
  Bindings bindings{
      compiler_in(context, request.history, Origin::Cudacxx, context.environment.get("CUDACXX")),
      root_in_environment(context),
      fetch_in(context, context.options.fetch),
      {},
      {}};
  return bindings.any() ? bindings : bindings_of_pinned_build(context);
}

Candidates bound_candidates(Context& context, const Request& request, Search& search,
                            const Bindings& bindings, Resolution& resolution) {
  // Each input allows some candidates. The first input's that all the others allow remain.
  std::vector<Candidates> allowed;
  Candidates of_compiler;
  if (bindings.compiler) {
    const std::string& nvcc = bindings.compiler.values[0];
    const Place place =
        is_absolute(nvcc) ? read_compiler(context, nvcc) : Place{{}, "is not on PATH"};
    if (place.prefixes.empty())
      return {{bindings.compiler.origin, nvcc, nullptr, Verdict::Unusable, place.problem}};
    search.adopt_from(place.prefixes);
    of_compiler = search.around_compiler(bindings.compiler.origin, place);
  }
  if (bindings.fetch) allowed.push_back(fetched_candidates(context, request, search, bindings));
  if (!bindings.earlier_roots.empty())
    allowed.push_back(search.in_recorded_roots(Origin::EarlierCall, bindings.earlier_roots));
  for (const Binding& root : {bindings.root, bindings.compilers_root}) {
    // A recipe's prefixes are taken as they are, with no compiler from elsewhere.
    if (root)
      allowed.push_back(root.origin == Origin::CondaBuild
                            ? search.in_prefixes(root.origin, root.values)
                            : search.in_roots(root.origin, root.values));
  }

  if (allowed.empty()) {
    const Toolkit& alone = of_compiler[0].inventory->toolkit();
    const bool whole = alone.cuda().known() &&
                       (!context.target.cross || foreign_platforms(context, *alone.main).empty());
    allowed.push_back(whole ? Candidates() : lists_for_compiler(context, request, search));
    append(allowed[0], of_compiler);
  }
  Candidates candidates = allowed[0];
  if (candidates.empty() || !candidates[0].inventory) return candidates;

  const auto keep_if = [&](const Candidate& other, bool other_first,
                           const std::function<bool(const Candidate&)>& agrees) {
    const Candidate first = candidates[0];
    const auto disagrees = [&](const Candidate& candidate) {
      return !candidate.inventory || !agrees(candidate);
    };
    remove_where(candidates, disagrees);
    if (candidates.empty())
      report_conflict(context, other_first ? other : first, other_first ? first : other,
                      resolution);
  };
  for (size_t index = 1; index < allowed.size() && !candidates.empty(); ++index) {
    const Candidates& others = allowed[index];
    if (others.empty()) continue;
    keep_if(others[0], false, [&](const Candidate& candidate) {
      return any(others, [&](const Candidate& other) { return same_runtime(candidate, other); });
    });
  }
  if (!of_compiler.empty() && !candidates.empty()) {
    keep_if(of_compiler[0], true, [&](const Candidate& candidate) {
      return any(of_compiler, [&](const Candidate& other) {
        return candidate.inventory->nvcc_path() == other.inventory->nvcc_path();
      });
    });
  }
  return candidates;
}

std::string variables_fingerprint(Context& context, const Request& request) {
  const Inputs& inputs = context.inputs;
  const SharedOptions& options = inputs.options;
  Strings values =
      compiler_in(context, request.history, Origin::CudaCompiler, inputs.compilers.cuda).values;
  append(values, {inputs.root, inputs.toolkit_root, options.fetch, options.platform,
                  options.cache_dir, options.lock_file, inputs.prefix_path, inputs.python,
                  inputs.python3, inputs.own_site_packages});
  if (!context.options.lock_file.empty())
    values.push_back(read_file(context.paths.absolute(context.options.lock_file)));
  return fingerprint(join(values, "\n"));
}

std::string environment_fingerprint(const Context& context) {
  Strings values;
  for (const char* name : {"CUDARedist_ROOT", "CUDAToolkit_ROOT", "CUDACXX", "CMAKE_PREFIX_PATH",
                           "VIRTUAL_ENV", "CONDA_PREFIX", "CUDA_PATH", "CUDA_HOME", "PATH"}) {
    // A link can come to lead to another toolkit while the variable stays the same.
    append(values, {context.environment.get(name), real_path(context.environment.get(name))});
  }
  // Kept apart, since what a new order would give cannot be asked without downloading it.
  return fingerprint(join(values, "\n")) + fingerprint(context.environment.get("CUDARedist_FETCH"));
}

}  // namespace cudaredist
