#include "verify/step.h"

#include "base/error.h"
#include "base/files.h"
#include "select/request.h"
#include "verify/command_line.h"

namespace cudaredist {
namespace {

/// Our own trouble must never fail a build.
template <typename Work>
void attempt(const Work& work) {
  try {
    work();
  } catch (const std::exception&) {
    // The step stays unverified.
  }
}

/// A project's own launcher may start with "NAME=value", which the shell would have taken.
void take_assignments(Strings& command) {
  while (command.size() > 1 && command[0].find('=') < command[0].find_first_of("/\\")) {
    set_process_variable(command[0].substr(0, command[0].find('=')),
                         std::string(text_after(command[0], "=")));
    command.erase(command.begin());
  }
}

void put_tools_first(const BuildRecord& record) {
  const Variables environment(process_environment());
  set_process_variable("PATH", record.tools_folder + path_list_separator + environment.get("PATH"));
  // "cudaredist run" adds an RPATH through this, and here the link step decides on that.
  if (!environment.get("CUDAREDIST_RPATH").empty()) set_process_variable("CUDAREDIST_RPATH", "");
}

/// Returns whether the step is to be stopped.
bool report(Findings findings, VerifyLevel level) {
  bool stop = false;
  for (Finding& finding : findings) {
    if (level == VerifyLevel::Warn) finding.severity = Severity::Warning;
    stop = stop || finding.severity == Severity::Error;
    print(stderr, fmt::format("CUDARedist: {}: {}\n", severity_name(finding.severity),
                              finding_text(finding)));
  }
  if (stop)
    print(stderr,
          "To allow this, configure with -DCUDARedist_VERIFY=WARN, or set the target's property "
          "CUDAREDIST_VERIFY.\n");
  if (!findings.empty()) print(stderr, annotations(Variables(process_environment()), findings));
  return stop;
}

}  // namespace

std::string Step::output() const { return output_of(words_); }

void launch(const std::string& state_dir, const Strings& arguments) {
  const auto dashes = std::find(arguments.begin(), arguments.end(), "--");
  if (arguments.end() - dashes < 2) throw UsageError("The launcher got no command.");
  Strings command(dashes + 1, arguments.end());
  take_assignments(command);

  std::optional<Build> build;
  std::unique_ptr<Step> step;
  VerifyLevel level = VerifyLevel::Error;
  bool holds_output = false;
  attempt([&] {
    build.emplace(state_dir);
    level =
        parse_verify_level(dashes - arguments.begin() > 1 ? arguments[1] : build->record.verify);
    put_tools_first(build->record);
    // CMake learns what a compiler does by itself from these, so nothing may be added to them.
    if (any(command, [](const std::string& word) { return contains(word, "CompilerABI"); })) return;
    auto made = (arguments[0] == "compile" ? compile_step : link_step)(
        *build, with_response_files(command));
    Strings prepared = command;
    holds_output = made->prepare(prepared);
    command = std::move(prepared);
    step = std::move(made);
  });

  RelayResult result = run_relayed(command, holds_output);
  if (step) attempt([&] { step->review(result); });
  std::fwrite(result.output.data(), 1, result.output.size(), stdout);
  std::fflush(stdout);
  if (!step || level == VerifyLevel::Off || result.signal != 0) exit_like(result);
  attempt([&] {
    if (result.status != 0) {
      for (const Finding& cause : step->explain(result.errors + result.output))
        print(stderr, "CUDARedist: " + finding_text(cause) + "\n");
    } else if (report(step->judge(), level)) {
      result.status = 1;
      if (is_file(step->output())) remove_tree(step->output());
    }
  });
  exit_like(result);
}

}  // namespace cudaredist
