#include "app/commands.h"
#include "app/inputs.h"
#include "base/error.h"
#include "base/files.h"
#include "check/test_build.h"
#include "emit/flags.h"
#include "emit/json.h"
#include "emit/report.h"
#include "emit/tool_environment.h"
#include "redist/plan.h"
#include "select/choose.h"

namespace cudaredist {
namespace {

Request request_of(Context& context, const Options& options) {
  Request request = new_request(context, options.cuda, join(options.components, ","));
  if (options.command == "fetch") {
    for (const Component* component : FetchOrder::parse(join(options.operands, ";")).components)
      add_unique(request.required, component);
  }
  return request;
}

/// Says on stderr what was passed over, or why there is no toolkit.
Resolution resolve(Context& context, const Request& request, const Options& options) {
  Resolution resolution = choose(context, request);
  for (const std::string& note : resolution.notes) print(stderr, note + "\n");
  if (resolution.chosen) Cache::note_use(resolution.chosen->toolkit().roots());
  if (!resolution.chosen) print(stderr, failure_text(resolution) + "\n");
  if (!resolution.chosen && options.json) print(stdout, candidates_json(resolution));
  return resolution;
}

/// The toolkit's view, made in the cache.
struct CachedView {
  CachedView(Inventory& inventory, bool with_stub)
      : view(updated_view(inventory, with_stub)), folders(view) {}

  /// Comes before the fence, which may read the view's include folder.
  static View updated_view(Inventory& inventory, bool with_stub) {
    View made(inventory, folder_for(inventory));
    made.update();
    if (with_stub) made.generate_stub();
    return made;
  }

  /// One folder for each set of files, so that no command changes a view that another is using.
  static std::string folder_for(Inventory& inventory) {
    Strings identity = inventory.toolkit().roots();
    identity.emplace_back(inventory.context().target.platform().name);
    for (const Item* item : inventory.items()) {
      const Package& package = item->component->package();
      if (package.is_product() || inventory.source_of(package).rooted)
        add_unique(identity, item->prefix->root);
    }
    return Cache(inventory.context().cache_folder()).view_folder(join(identity, "\n") + "\n");
  }

  View view;
  SideFolders folders;
};

bool links_driver(const Request& request) {
  return request.asks_for("cuda_driver") || request.asks_for("nvshmem_static");
}

std::optional<Assignments> environment_for(const Context& given, const Options& options) {
  Context context(given.caller, given.variables, without_earlier_additions(given.environment));
  Request request = request_of(context, options);
  request.cleans_cpath = true;
  const Resolution resolution = resolve(context, request, options);
  if (!resolution.chosen) return std::nullopt;
  const CachedView cached(*resolution.chosen, true);
  Assignments assignments = toolkit_environment(cached.view, cached.folders, given.environment);
  context.runner.save();
  return assignments;
}

}  // namespace

Variables settings_of(const Options& options) {
  Variables settings;
  for (const std::string& root : options.roots) {
    if (unquote(root).empty()) throw UsageError("--root is empty.");
  }
  if (options.command != "matrix" && options.command != "manifest")
    settings.set("CUDARedist_PLATFORM", join(options.platforms, ","));
  if (options.command == "fetch") settings.set("CUDARedist_FETCH", join(options.operands, ";"));
  settings.set("CUDARedist_ROOT", join(options.roots, ";"));
  settings.set("CUDARedist_MIRROR", options.mirror);
  settings.set("CUDARedist_CACHE_DIR", options.cache_dir);
  settings.set("CUDARedist_LOCK_FILE", options.lock_file);
  settings.set("CMAKE_CUDA_ARCHITECTURES", join(options.architectures, ";"));
  settings.set("named_host_compiler", options.host_compiler);
  settings.set("site_packages", own_site_packages(parent_path(own_executable())));
  return settings;
}

int find_command(Context& context, const Options& options) {
  const Request request = request_of(context, options);
  const Resolution resolution = resolve(context, request, options);
  if (!resolution.chosen) return 1;
  if (!options.json && options.command == "find") {
    print(stdout, toolkit_text(resolution));
    return 0;
  }
  const CachedView cached(*resolution.chosen, links_driver(request));
  if (options.json) {
    print(stdout, found_json(resolution, cached.view,
                             link_line(cached.view, cached.folders, request.required)));
  } else {
    print(stdout,
          fmt::format("{0}\nTo use it: --root {1}\n  or with CMake: -DCUDARedist_ROOT={1}\n",
                      toolkit_text(resolution), shell_word(cached.view.folder())));
  }
  return 0;
}

int list_command(Context& context, const Options& options) {
  Request request = request_of(context, options);
  request.judge_all = true;
  const Resolution resolution = choose(context, request);
  print(stdout, options.json ? candidates_json(resolution) : candidates_text(resolution));
  if (!resolution.chosen)
    print(stderr, fmt::format("{}\nFix: {}\n", resolution.headline, resolution.fix));
  return resolution.chosen ? 0 : 1;
}

int doctor_command(Context& context, const Options& options) {
  Resolution resolution;
  Diagnosis diagnosis;
  if (!options.binary.empty()) {
    diagnosis.binary = context.absolute(options.binary);
    diagnosis.loaded = cuda_libraries_of(context, diagnosis.binary);
    diagnosis.findings = check_loaded_libraries(context, diagnosis.loaded);
  } else {
    listed_architectures(context);  // Wrong usage comes before any finding.
    Request request = request_of(context, options);
    if (options.build) add_unique(request.required, &component_named("nvcc"));
    request.sought = all_products();
    resolution = choose(context, request);
    diagnosis = diagnose(context, request, resolution);
  }
  if (options.build && resolution.chosen) {
    const CachedView cached(*resolution.chosen, false);
    try_build(context, cached.view.compiler(), Cache(context.cache_folder()).make_work_folder(),
              diagnosis);
  }
  const bool colour = stdout_is_terminal() && context.environment.get("NO_COLOR").empty() &&
                      context.environment.get("TERM") != "dumb";
  print(stdout, options.json ? diagnosis_json(resolution, diagnosis)
                             : report_text(resolution, diagnosis, colour));
  print(options.json ? stderr : stdout, annotations(context, diagnosis.findings));
  return count_of(diagnosis.findings, Severity::Error) > 0 ? 1 : 0;
}

int flags_command(Context& context, const Options& options) {
  const Request request = request_of(context, options);
  const Resolution resolution = resolve(context, request, options);
  if (!resolution.chosen) return 1;
  const CachedView cached(*resolution.chosen, links_driver(request) || options.pkg_config_path);
  const std::string pkg_config =
      options.pkg_config_path ? update_pkg_config(cached.view, cached.folders) : "";
  if (options.pkg_config_path && !options.json) {
    print(stdout, pkg_config + "\n");
    return 0;
  }
  const LinkLine line = link_line(cached.view, cached.folders, request.required);
  Strings words = options.cflags || !options.libs ? compile_flags(line) : Strings();
  const Strings libs = options.libs || !options.cflags ? link_flags(context, line) : Strings();
  if (options.json) {
    print(stdout, flags_json(words, libs, pkg_config));
    return 0;
  }
  append(words, libs);
  for (std::string& word : words)
    word = host_is_windows ? (contains(word, " ") ? fmt::format("\"{}\"", word) : word)
                           : shell_word(word);
  print(stdout, join(words, " ") + "\n");
  return 0;
}

int env_command(Context& context, const Options& options) {
  const std::optional<Assignments> assignments = environment_for(context, options);
  if (!assignments) return 1;
  const bool powershell = options.shell.empty() ? host_is_windows : starts_with(options.shell, "p");
  if (options.json) {
    print(stdout, environment_json(*assignments));
  } else {
    print(stdout, powershell ? powershell_text(*assignments) : sh_text(*assignments));
  }
  return 0;
}

int run_command(Context& context, const Options& options) {
  if (options.operands.empty())
    throw UsageError("Give a command after '--', as in: cudaredist run -- make");
  const std::optional<Assignments> assignments = environment_for(context, options);
  if (!assignments) return 1;
  Variables environment = context.environment;
  for (const auto& [name, value] : *assignments) environment.set(name, value);

  Strings command = options.operands;
  if (command[0] == "nvcc" && !is_file(environment.get("CUDACXX"))) {
    Options with_nvcc = options;
    with_nvcc.components.emplace_back("nvcc");
    return run_command(context, with_nvcc);
  }
  if (!contains(clean_path(command[0]), "/")) command[0] = environment.find_program(command[0]);
  if (!is_file(command[0])) {
    print(stderr, fmt::format("{}: command not found\n", options.operands[0]));
    return 127;
  }
  Strings assigned = environment.assignments();
  // To compilers, an empty search path is the current directory.
  for (const auto& [name, value] : *assignments) {
    if (value.empty())
      assigned.erase(std::remove(assigned.begin(), assigned.end(), name + "="), assigned.end());
  }
  return hand_over_to(command, assigned);
}

}  // namespace cudaredist
