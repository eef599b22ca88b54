#include "base/error.h"
#include "base/files.h"
#include "check/configure.h"
#include "check/environment.h"
#include "check/versions.h"
#include "command/commands.h"
#include "command/flags.h"
#include "command/json.h"
#include "command/report.h"
#include "command/setup.h"
#include "command/test_build.h"
#include "command/tool_environment.h"
#include "select/bindings.h"
#include "select/choose.h"
#include "stage/staging.h"

namespace cudaredist {
namespace {

/// Says on stderr what was passed over, or why there is no toolkit.
Resolution resolve(Context& context, const Request& request, const Options& options) {
  Resolution resolution = choose(context, request);
  for (const std::string& note : resolution.notes) print(stderr, note + "\n");
  if (resolution.chosen) note_archives_used(resolution.chosen->toolkit().roots());
  if (!resolution.chosen) print(stderr, failure_text(resolution) + "\n");
  if (!resolution.chosen && options.json) print(stdout, candidates_json(resolution));
  return resolution;
}

void warn_of(const Findings& findings) {
  for (const Finding& finding : findings) print(stderr, finding_text(finding) + "\n");
}

std::optional<Assignments> environment_for(const Context& given, const Options& options) {
  Context context(given.inputs, without_earlier_additions(given.environment));
  Request request = request_of(options);
  request.cleans_cpath = true;
  request.sought = {known().cudnn, known().nccl};
  // The command is most likely a build, so a compiler is what "missing" is about.
  if (fetches_missing(context)) add_unique(request.required, known().nvcc);
  const Resolution resolution = resolve(context, request, options);
  if (!resolution.chosen) return std::nullopt;
  warn_of(check_frameworks(*resolution.chosen, true));
  return toolkit_environment(stage_for_command(*resolution.chosen), given.environment);
}

}  // namespace

int find_command(Context& context, const Options& options) {
  const Request request = request_of(options);
  const Resolution resolution = resolve(context, request, options);
  if (!resolution.chosen) return 1;
  if (!options.json && options.command == "find") {
    print(stdout, toolkit_text(resolution));
    return 0;
  }
  const View view = stage_for_command(*resolution.chosen);
  if (options.json) {
    print(stdout, found_json(resolution, view, link_line(view, request.required)));
  } else {
    print(stdout,
          fmt::format("{0}\nTo use it: --root {1}\n  or with CMake: -DCUDARedist_ROOT={1}\n",
                      toolkit_text(resolution), shell_word(view.folder)));
  }
  return 0;
}

int list_command(Context& context, const Options& options) {
  Request request = request_of(options);
  request.judge_all = true;
  const Resolution resolution = choose(context, request);
  print(stdout, options.json ? candidates_json(resolution) : candidates_text(resolution));
  if (!resolution.chosen)
    print(stderr, fmt::format("{}\nFix: {}\n", resolution.headline, resolution.fix.text()));
  return resolution.chosen ? 0 : 1;
}

int doctor_command(Context& context, const Options& options) {
  Resolution resolution;
  Diagnosis diagnosis;
  if (!options.binary.empty()) {
    const Request request = request_of(options);
    const Resolution named =
        options.roots.empty() ? Resolution() : resolve(context, request, options);
    if (!options.roots.empty() && !named.chosen) return 1;
    diagnosis.binaries = inspect_binaries(context, context.paths.absolute(options.binary),
                                          named.chosen.get(), diagnosis.findings);
  } else {
    listed_architectures(context);  // Wrong usage comes before any finding.
    Request request = request_of(options);
    if (options.build) add_unique(request.required, known().nvcc);
    request.sought = all_products();
    resolution = choose(context, request);
    diagnosis = diagnose(context, request, resolution);
  }
  const std::string clang = named_clang(context);
  if (resolution.chosen && (options.build || !clang.empty())) {
    const View view = stage_for_command(*resolution.chosen);
    if (!clang.empty())
      append(diagnosis.findings,
             check_clang(view.inventory, clang, view.folder, clang_include_flags(view)));
    if (options.build) try_build(view, request_of(options).required, options.standard, diagnosis);
  }
  const bool colour = is_terminal(stdout) && context.environment.get("NO_COLOR").empty() &&
                      context.environment.get("TERM") != "dumb";
  print(stdout, options.json ? diagnosis_json(resolution, diagnosis)
                             : report_text(resolution, diagnosis, colour));
  print(options.json ? stderr : stdout, annotations(context.environment, diagnosis.findings));
  return count_of(diagnosis.findings, Severity::Error) > 0 ? 1 : 0;
}

int flags_command(Context& context, const Options& options) {
  const Request request = request_of(options);
  const Resolution resolution = resolve(context, request, options);
  if (!resolution.chosen) return 1;
  const View view = stage_for_command(*resolution.chosen);
  const std::string pkg_config = options.pkg_config_path ? update_pkg_config(view) : "";
  if (options.pkg_config_path && !options.json) {
    print(stdout, pkg_config + "\n");
    return 0;
  }
  const LinkLine line = link_line(view, request.required);
  if (!line.runtime_library_dirs.empty())
    warn_of(check_loader_path(view.inventory,
                              with_needs(request.required, view.inventory.cuda_major(), true)));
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
    for (const auto& [name, value] : *assignments)
      print(stdout,
            Fix::variable(name, value).text(powershell ? Shell::PowerShell : Shell::Sh) + "\n");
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
