#include "command/options.h"

#include <CLI/CLI.hpp>

#include "base/error.h"
#include "command/setup.h"

namespace cudaredist {
namespace {

/// An empty value is most often a shell variable that is not set, and must not mean the default.
std::string refuse_empty(const std::string& value) {
  return unquote(value).empty() ? "It is empty." : "";
}

void add_list(CLI::App& command, const char* name, Strings& values, const char* type,
              const char* description) {
  command.add_option(name, values, description)->type_name(type)->allow_extra_args(false);
}

void add_cache_options(CLI::App& command, Options& options) {
  command.add_option("--mirror", options.mirror, "A URL or folder in place of NVIDIA's server")
      ->type_name("URL");
  command.add_option("--cache-dir", options.cache_dir, "Where downloads and views are kept")
      ->type_name("DIR")
      ->check(refuse_empty);
}

CLI::App& add_command(CLI::App& app, Options& options, const char* name, const char* description,
                      const char* examples) {
  CLI::App& command = *app.add_subcommand(name, description);
  command.footer(fmt::format("Examples:\n{}", examples));
  command.callback([&options, name] { options.command = name; });
  if (name != std::string_view("run")) command.add_flag("--json", options.json, "Print JSON");
  return command;
}

CLI::App& add_search_command(CLI::App& app, Options& options, const char* name,
                             const char* description, const char* examples) {
  CLI::App& command = add_command(app, options, name, description, examples);
  add_list(command, "--root", options.roots, "DIR",
           "Use the toolkit here; repeat it for a split one");
  command.add_option("--cuda", options.cuda, "12.4 (or newer), =12.4, 12.4...12.9 or 12...<14")
      ->type_name("RANGE");
  add_list(command, "--components", options.components, "A,B", "What the toolkit must have");
  add_list(command, "--platform", options.platforms, "NAME",
           "linux-x86_64, linux-sbsa, windows-x86_64...");
  if (name != std::string_view("matrix")) {
    command
        .add_option("--fetch", options.fetch,
                    "A release to download, or 'missing' for what the toolkit lacks")
        ->type_name("WHAT")
        ->check(refuse_empty);
  }
  add_cache_options(command, options);
  return command;
}

void add_toolkit_commands(CLI::App& app, Options& options) {
  add_search_command(app, options, "find", "Show the toolkit that a build would use",
                     "  cudaredist find --cuda '12...<13' --components nvcc,cublas\n  cudaredist "
                     "find --root .venv --json");
  add_search_command(app, options, "list", "Show every toolkit, and why it won or lost",
                     "  cudaredist list --components cufft");

  CLI::App& doctor =
      add_search_command(app, options, "doctor", "Check the toolkit, and say how to repair it",
                         "  cudaredist doctor --host-compiler g++-14 --arch 80,90a\n  cudaredist "
                         "doctor --binary build/app");
  doctor
      .add_option("--host-compiler", options.host_compiler, "The C++ compiler that nvcc will get")
      ->type_name("PATH");
  add_list(doctor, "--arch", options.architectures, "LIST", "The GPU architectures to build for");
  CLI::Option* build =
      doctor.add_flag("--build", options.build, "Also compile and link a small kernel");
  doctor.add_option("--std", options.standard, "The C++ standard for --build, such as 17")
      ->type_name("NUMBER")
      ->transform([](const std::string& typed) {
        return replace_all(replace_all(lower_case(typed), "gnu++", ""), "c++", "");
      })
      ->check(CLI::Number.description(""))
      ->needs(build);
  doctor
      .add_option("--binary", options.binary,
                  "Check what a program, a folder or a wheel would load")
      ->type_name("PATH")
      ->check(refuse_empty)
      ->excludes(build);

  CLI::App& flags =
      add_search_command(app, options, "flags", "Print compiler and linker flags",
                         "  c++ app.cpp $(cudaredist flags --cflags --libs --components cublas)");
  flags.add_flag("--cflags", options.cflags, "The flags to compile with");
  flags.add_flag("--libs", options.libs, "The flags to link with");
  flags.add_flag("--pkg-config-path", options.pkg_config_path,
                 "The folder with a .pc file for each library");

  add_search_command(
      app, options, "env", "Print variables that lead other tools to the toolkit",
      "  eval \"$(cudaredist env)\"\n  cudaredist env --shell powershell | Invoke-Expression")
      .add_option("--shell", options.shell, "The shell to write for")
      ->transform(CLI::IsMember({"sh", "bash", "zsh", "powershell", "pwsh"}, CLI::ignore_case));
  add_search_command(
      app, options, "run", "Run a command with those variables set",
      "  cudaredist run -- nvcc kernel.cu\n  cudaredist run --cuda =12 -- pip install .");
}

void add_archive_commands(CLI::App& app, Options& options) {
  CLI::App& manifest =
      add_command(app, options, "manifest", "List the archives in one of NVIDIA's manifests",
                  "  cudaredist manifest redistrib_9.14.0.json --platform linux-x86_64 --cuda 12");
  manifest.add_option("file", options.operands, "The manifest")
      ->type_name("FILE")
      ->required()
      ->expected(1);
  add_list(manifest, "--platform", options.platforms, "NAME", "Only this platform's archives");
  manifest.add_option("--cuda", options.cuda, "Only the builds for this CUDA version")
      ->type_name("RANGE");
  add_list(manifest, "--components", options.components, "A,B",
           "Only these packages, or components' packages");
  manifest.add_flag("--features", options.features,
                    "Download the archives, and report what each holds");
  manifest
      .add_option("--product", options.product, "The server's folder, if the manifest does not say")
      ->type_name("NAME");
  add_cache_options(manifest, options);

  CLI::App& fetch = add_command(app, options, "fetch", "Download a toolkit from NVIDIA's archives",
                                "  cudaredist fetch 12.9.1 cudnn=9.14.0 --components nvcc,cublas");
  fetch.add_option("release", options.operands, "A CUDA release, then products as NAME=RELEASE")
      ->type_name("")
      ->required();
  add_list(fetch, "--components", options.components, "A,B",
           "What to download; by default, a compiler");
  add_list(fetch, "--platform", options.platforms, "NAME", "The platform to build for");
  fetch.add_option("--lock-file", options.lock_file, "Follow and record archives and hashes here")
      ->type_name("FILE");
  add_cache_options(fetch, options);

  CLI::App& cache = add_command(app, options, "cache", "List or prune what was downloaded",
                                "  cudaredist cache\n  cudaredist cache prune --older-than 30");
  cache.add_option("action", options.operands, "By default, list")
      ->expected(0, 1)
      ->check(CLI::IsMember({"list", "prune"}));
  cache.add_option("--older-than", options.older_than, "Only what has not been used for so long")
      ->type_name("DAYS")
      ->check(CLI::Range(0, 100000).description(""))
      // CLI11 would read 010 as octal.
      ->transform([](std::string days) {
        return days.erase(0, std::min(days.find_first_not_of('0'), days.size() - 1));
      });
  cache.add_flag("--dry-run", options.dry_run, "Only show what prune would remove");
  cache.add_option("--cache-dir", options.cache_dir, "The cache to look at")
      ->type_name("DIR")
      ->check(refuse_empty);

  CLI::App& matrix = add_search_command(
      app, options, "matrix", "Print a CI matrix of CUDA releases",
      "  cudaredist matrix --cuda '12.4...<14' --format github\n"
      "  cudaredist matrix --installed --format presets > CMakeUserPresets.json");
  matrix.add_option("--format", options.format, "What to write")
      ->transform(CLI::IsMember({"table", "github", "gitlab", "presets"}, CLI::ignore_case));
  CLI::Option* installed =
      matrix.add_flag("--installed", options.installed, "One row for each toolkit on this machine");
  matrix.add_option("--manifests", options.manifests, "Read the manifests in this folder")
      ->type_name("DIR")
      ->excludes(installed)
      ->excludes("--root");
  matrix.add_flag("--all-patches", options.all_patches, "Not only the newest patch of each minor");
}

/// CLI11 would say only that a word was not expected.
void explain_stray_words(const CLI::App& command, const Strings& arguments) {
  Strings names;
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
  }
  const Strings stray = command.remaining();
  if (stray.empty()) return;
  const std::string word = stray[0].substr(0, stray[0].find('='));
  if (starts_with(word, "-"))
    throw UsageError(fmt::format("cudaredist {} has no option {}.{}", command.get_name(), word,
                                 did_you_mean(word, names)));
  if (command.get_name() != "run") return;
  Strings meant = arguments;
  meant.insert(std::find(meant.begin(), meant.end(), stray[0]), "--");
  meant.insert(meant.begin(), "cudaredist");
  throw UsageError("The command to run must come after '--'.", Fix::command(meant));
}

}  // namespace

std::optional<int> parse_options(Strings arguments, Options& options) {
  CLI::App app("One coherent CUDA toolkit, however it was installed.", "cudaredist");
  app.footer(
      "Examples:\n  cudaredist find --components nvcc,cublas\n  cudaredist doctor\n  cudaredist "
      "run -- make\n\n"
      "Exit status: 0 success, 1 nothing suitable or an error finding, 2 wrong usage.");
  app.require_subcommand(1);
  app.set_version_flag("--version", "cudaredist " CUDAREDIST_VERSION);
  app.add_flag_callback(
         "--cmake-dir",
         [] {
           if (own_module_folder().empty())
             throw Error("The CMake modules are not installed beside this command.");
           throw CLI::CallForVersion(own_module_folder(), 0);
         },
         "Print the folder of the CMake modules and exit")
      ->trigger_on_parse();
  add_toolkit_commands(app, options);
  add_archive_commands(app, options);

  Strings names;
  for (const CLI::App* command : app.get_subcommands(nullptr)) names.push_back(command->get_name());
  if (!arguments.empty() && !starts_with(arguments[0], "-") && !has(names, arguments[0])) {
    throw UsageError(fmt::format("Unknown command '{}'.{} See cudaredist --help.", arguments[0],
                                 did_you_mean(arguments[0], names)));
  }
  // The words of the command to run are not ours to interpret.
  Strings to_run;
  const auto dashes = std::find(arguments.begin(), arguments.end(), "--");
  if (dashes != arguments.end() && arguments[0] == "run") {
    to_run.assign(dashes + 1, arguments.end());
    arguments.erase(dashes, arguments.end());
  }
  try {
    app.parse(Strings(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() != 0 && !arguments.empty() && has(names, arguments[0]))
      explain_stray_words(*app.get_subcommand(arguments[0]), arguments);
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (any(options.roots, [](const std::string& root) { return unquote(root).empty(); }))
    throw UsageError("--root is empty.");
  if (options.command == "run") options.operands = to_run;
  return std::nullopt;
}

}  // namespace cudaredist
