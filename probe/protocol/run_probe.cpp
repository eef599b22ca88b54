// The probe's modes: it answers the module, runs a build step, or finishes an installation.

#include "base/error.h"
#include "base/files.h"
#include "protocol/call.h"
#include "stage/installation.h"
#include "verify/foreign.h"
#include "verify/step.h"

namespace cudaredist {
namespace {

/// The answer lies beside the request, so that a person can read both afterwards.
void answer_module(const std::string& request_file, const Extensions& extensions) {
  const ModuleRequest request = [&] {
    try {
      return parse_module_request(read_file(request_file, size_t{256} << 20));
    } catch (const Error& error) {
      throw Error(fmt::format("The request is refused. {}", error.what()));
    }
  }();
  Answer answer;
  try {
    Call call(request, Variables(process_environment()), extensions);
    perform(call);
    answer = call.answer;
  } catch (const Error& error) {
    answer.set("failure", error.what());
  }
  write_file(join_path(parent_path(request_file), "answer.txt"), answer.text());
}

void finish_installed(Build& build, const std::string& prefix, const Strings& files) {
  // A packaging job may have the build directory and no toolkit. The linked RPATHs then stay.
  if (!is_folder(build.record.runtime_dir))
    return print(
        stdout,
        fmt::format("-- CUDARedist: RPATHs stay as they were linked, since {} is not here.\n",
                    build.record.roots[0]));
  for (const std::string& line : finish_installation(build, prefix, files))
    print(stdout, "-- CUDARedist: " + line + "\n");

  // Only a warning, as the project's own RPATH may be meant for another machine.
  if (parse_verify_level(build.record.verify) == VerifyLevel::Off) return;
  const std::string destdir = Variables(process_environment()).get("DESTDIR");
  for (const std::string& file : files) {
    for (const Finding& finding : judge_rpath(build, destdir + file))
      print(stderr, "CUDARedist: warning: " + finding_text(finding) + "\n");
  }
}

/// Both take a file with a CMake list of paths.
void serve_installation(const std::string& state_dir, const Strings& arguments) {
  Build build(state_dir);
  const Strings files = split(read_file(arguments[1], size_t{256} << 20), ";");
  if (arguments[0] == "installed") {
    finish_installed(build, clean_path(arguments.at(2)), files);
  } else {
    for (const auto& [source, name] : bundle_for(build, files))
      print(stdout, fmt::format("{};{};", source, name));
  }
}

}  // namespace

int run_probe(const Strings& arguments, const Extensions& extensions) {
  try {
    const std::string mode = arguments.size() < 2 ? "" : arguments[0];
    // In a build directory, this program is the launcher, and lies beside the build's record.
    if (mode == "compile" || mode == "link") launch(parent_path(own_executable()), arguments);
    if (mode == "installed" || mode == "bundle") {
      serve_installation(parent_path(own_executable()), arguments);
    } else if (mode == "answer") {
      answer_module(arguments[1], extensions);
    } else {
      throw Error("This program is private to FindCUDARedist.cmake. Try cudaredist --help.");
    }
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}

}  // namespace cudaredist
