#include "select/bindings.h"

#include "base/files.h"
#include "discover/places.h"
#include "select/judge.h"

namespace cudaredist {
namespace {

/// Whether a root is set only so that find_package can find this package.
bool only_locates_us(Context& context, const std::string& path) {
  if (!read_prefix(context, path).prefixes.empty()) return false;
  const Strings folders{".", "cmake", "share/cmake/CUDARedist",
                        "cudaredist/share/cmake/CUDARedist"};
  return std::any_of(folders.begin(), folders.end(), [&path](const std::string& folder) {
    return is_file(fmt::format("{}/{}/CUDARedistConfig.cmake", path, folder));
  });
}

Binding root_in(Context& context, const Variables& scope) {
  for (const std::string name : {"CUDARedist_ROOT", "CUDAToolkit_ROOT"}) {
    Strings paths = context.path_list(scope.get(name));
    if (name == "CUDARedist_ROOT") {
      paths.erase(
          std::remove_if(paths.begin(), paths.end(),
                         [&](const std::string& path) { return only_locates_us(context, path); }),
          paths.end());
    }
    const bool option = context.caller == Context::Caller::Command && &scope == &context.variables;
    if (!paths.empty()) return {option ? "--root" : name, join(paths, "\n")};
  }
  // FindCUDA's input, which the override also writes to.
  const std::string& legacy = scope.get("_cudaredist_legacy_root");
  if (!is_on(legacy) || legacy == scope.get("_cudaredist_kept_legacy_root")) return {};
  return {"CUDA_TOOLKIT_ROOT_DIR", context.absolute(legacy)};
}

Binding compiler_in(const Context& context, const Memory& memory, const char* name,
                    const std::string& setting) {
  if (!is_on(setting) || setting == memory.our_compiler || ends_with(setting, no_compiler))
    return {};
  const std::string program = compiler_program(context, setting);
  return is_clang(program) || program == memory.our_compiler ? Binding() : Binding{name, program};
}

Binding fetch_in(const Variables& scope) {
  const std::string value(unquote(scope.get("CUDARedist_FETCH")));
  return is_on(value) ? Binding{"CUDARedist_FETCH", value} : Binding();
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
  resolution.headline =
      fmt::format("{} is {} from {}, but {} names {} in {}.", first.origin, version_of(first),
                  first.path, second.origin, version_of(second), second.path);
  resolution.fix = fmt::format("unset {}, or make both name one toolkit", second.origin);
  if (contains(first.origin, "COMPILER") && second.inventory &&
      !second.inventory->nvcc_path().empty()) {
    resolution.fix =
        contains(context.variables.get("CMAKE_GENERATOR"), "Visual Studio")
            ? fmt::format("cmake --fresh -T cuda=\"{}\"", second.path)
            : "cmake --fresh -DCMAKE_CUDA_COMPILER=" + shell_word(second.inventory->nvcc_path());
  }
  first.reason = "is not the toolkit of " + second.origin;
  if (second.inventory) second.reason = "is not the toolkit of " + first.origin;
  resolution.candidates = {std::move(first), std::move(second)};
}

Candidates fetched_candidates(Context& context, const Request& request, Search& search,
                              const Bindings& bindings) {
  const Memory& memory = request.memory;
  // What this build directory fetched before is kept, so that a warm run plans nothing.
  Strings held;
  if (has(memory.variables, variables_fingerprint(context, request)) &&
      (fetch_in(context.variables) || memory.environment == environment_fingerprint(context))) {
    held = memory.roots;
  }
  Candidates before = search.in_recorded_roots(bindings.fetch.name, held);
  if (before.empty()) held.clear();
  for (Candidate& candidate : before) {
    judge(candidate, request);
    if (candidate.serves && candidate.inventory->missing(request.optional).empty()) return before;
  }
  const auto fetch = [&](bool mend) {
    Strings roots = request.fetch(bindings.fetch.value, request, mend);
    context.places.clear();  // Some that were missing are there now.
    for (const std::string& root : held) add_unique(roots, root);
    Candidates candidates = search.in_roots(bindings.fetch.name, roots);
    if (candidates.size() > 1) candidates.resize(1);
    return candidates;
  };
  // Counting the cache's files takes longer than a warm configure, so that waits for a reason.
  if (context.caller == Context::Caller::Module) {
    Candidates candidates = fetch(false);
    if (!candidates.empty()) judge(candidates[0], request);
    if (!candidates.empty() && candidates[0].serves) return candidates;
  }
  return fetch(true);
}

/// For a compiler that comes alone, as Nix's does: the lists that may have the rest.
Candidates lists_for_compiler(Context& context, const Request& request, Search& search) {
  Candidates candidates = search.in_recorded_roots("this build directory", request.memory.roots);
  const Binding root = root_in(context, context.environment);
  if (root) append(candidates, search.in_roots(root.name, split(root.value, "\n")));
  for (const SearchStep& step : search.steps()) append(candidates, step());
  return candidates;
}

}  // namespace

std::string Bindings::name() const {
  if (!earlier_roots.empty()) return "An earlier call";
  if (compiler) return compiler.name;
  return root ? root.name : fetch.name;
}

bool is_clang(const std::string& compiler) {
  return contains(lower_case(file_name(compiler)), "clang");
}

std::string compiler_program(const Context& context, std::string_view setting) {
  std::string program = clean_path(setting);
  if (!is_file(context.absolute(program))) {
    const Strings words = split_words(program.substr(0, program.find(';')));
    if (!words.empty()) program = words[0];
  }
  if (contains(program, "/")) return context.absolute(program);
  const std::string found = context.environment.find_program(program);
  return found.empty() ? program : found;
}

Bindings bindings_in_variables(Context& context, const Request& request) {
  const Memory& memory = request.memory;
  Bindings bindings{compiler_in(context, memory, "CMAKE_CUDA_COMPILER",
                                context.variables.get("CMAKE_CUDA_COMPILER")),
                    root_in(context, context.variables), fetch_in(context.variables),
                    memory.earlier_roots};
  if (memory.language_enabled && memory.cached.exists()) {
    bindings.compiler = compiler_in(context, memory, "CMAKE_CUDA_COMPILER", memory.cached.nvcc());
  }
  if (request.rechecking && !memory.earlier_roots.empty())
    return {bindings.compiler, {}, {}, memory.earlier_roots};
  // A later call may need more of a toolkit that was fetched for an earlier one.
  const Binding fetch = fetch_in(context.environment);
  if (fetch && !bindings.fetch && !memory.earlier_roots.empty() &&
      is_inside(memory.earlier_roots[0], real_path(context.cache_folder()))) {
    bindings.fetch = fetch;
  }
  return bindings;
}

Bindings bindings_in_environment(Context& context, const Request& request) {
  return {compiler_in(context, request.memory, "CUDACXX", context.environment.get("CUDACXX")),
          root_in(context, context.environment),
          fetch_in(context.environment),
          {}};
}

Candidates bound_candidates(Context& context, const Request& request, Search& search,
                            const Bindings& bindings, Resolution& resolution) {
  // Each input allows some candidates. The first input's that all the others allow remain.
  std::vector<Candidates> allowed;
  Candidates of_compiler;
  if (bindings.compiler) {
    const std::string& nvcc = bindings.compiler.value;
    const Place place =
        is_absolute(nvcc) ? read_compiler(context, nvcc) : Place{{}, "is not on PATH"};
    if (place.prefixes.empty())
      return {{bindings.compiler.name, nvcc, nullptr, place.problem, {}, false, true}};
    search.adopt_from(place.prefixes);
    of_compiler = search.around_compiler(bindings.compiler.name, place);
  }
  if (bindings.fetch) allowed.push_back(fetched_candidates(context, request, search, bindings));
  if (!bindings.earlier_roots.empty())
    allowed.push_back(search.in_recorded_roots("an earlier call", bindings.earlier_roots));
  if (bindings.root)
    allowed.push_back(search.in_roots(bindings.root.name, split(bindings.root.value, "\n")));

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
    candidates.erase(std::remove_if(candidates.begin(), candidates.end(), disagrees),
                     candidates.end());
    if (candidates.empty())
      report_conflict(context, other_first ? other : first, other_first ? first : other,
                      resolution);
  };
  for (size_t index = 1; index < allowed.size() && !candidates.empty(); ++index) {
    const Candidates& others = allowed[index];
    if (others.empty()) continue;
    keep_if(others[0], false, [&](const Candidate& candidate) {
      return std::any_of(others.begin(), others.end(),
                         [&](const Candidate& other) { return same_runtime(candidate, other); });
    });
  }
  if (!of_compiler.empty() && !candidates.empty()) {
    keep_if(of_compiler[0], true, [&](const Candidate& candidate) {
      return std::any_of(of_compiler.begin(), of_compiler.end(), [&](const Candidate& other) {
        return candidate.inventory->nvcc_path() == other.inventory->nvcc_path();
      });
    });
  }
  return candidates;
}

std::string variables_fingerprint(Context& context, const Request& request) {
  Strings values{
      compiler_in(context, request.memory, "", context.variables.get("CMAKE_CUDA_COMPILER")).value};
  for (const char* name :
       {"CUDARedist_ROOT", "CUDAToolkit_ROOT", "CUDARedist_FETCH", "CUDARedist_PLATFORM",
        "CUDARedist_CACHE_DIR", "CUDARedist_LOCK_FILE", "CMAKE_PREFIX_PATH", "Python_EXECUTABLE",
        "Python3_EXECUTABLE", "site_packages"}) {
    values.push_back(context.variables.get(name));
  }
  const std::string lock_file = context.input("CUDARedist_LOCK_FILE");
  if (!lock_file.empty()) values.push_back(read_file(context.absolute(lock_file)));
  return fingerprint(join(values, "\n"));
}

std::string environment_fingerprint(const Context& context) {
  Strings values;
  for (const char* name : {"CUDARedist_ROOT", "CUDAToolkit_ROOT", "CUDACXX", "CMAKE_PREFIX_PATH",
                           "VIRTUAL_ENV", "CONDA_PREFIX", "CUDA_PATH", "CUDA_HOME", "PATH"}) {
    values.push_back(context.environment.get(name));
  }
  // Kept apart, since what a new order would give cannot be asked without downloading it.
  return fingerprint(join(values, "\n")) + fingerprint(context.environment.get("CUDARedist_FETCH"));
}

}  // namespace cudaredist
