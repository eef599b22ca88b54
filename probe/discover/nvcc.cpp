#include "discover/nvcc.h"

#include "base/files.h"
#include "catalog/releases.h"

namespace cudaredist {
namespace {

constexpr std::string_view version_sentence = "Cuda compilation tools, release ";

bool has_profile(const std::string& nvcc) {
  return is_file(join_path(parent_path(nvcc), "nvcc.profile"));
}

/// `word` with a leading $NAME or ${NAME} replaced.
std::string expand(const std::string& word, const Variables& environment) {
  const size_t slash = word.find('/');
  if (!starts_with(word, "$") || slash == std::string::npos) return word;
  return environment.get(join(split(word.substr(0, slash), "${}"), "")) + word.substr(slash);
}

/// The one other nvcc that a wrapper script names; empty if there is none, or a choice.
std::string wrapped_nvcc(const Context& context, const std::string& script) {
  const std::string text = read_file(script, 8192);
  Strings named;
  for (const std::string& line : starts_with(text, "#!") ? split(text, "\n") : Strings()) {
    if (starts_with(line, "#") || !contains(line, "/nvcc")) continue;
    for (const std::string& word : split_words(line)) {
      const std::string path = expand(word, context.environment);
      if (is_absolute(path) && file_name(path) == "nvcc" && is_file(path)) {
        add_unique(named, real_path(path));
      }
    }
  }
  return named.size() == 1 ? named[0] : "";
}

Version version_in(std::string_view text) {
  for (text = text_after(text, version_sentence); !text.empty();
       text = text_after(text, version_sentence)) {
    Version version = Version::leading(text_after(text.substr(0, 40), ", V"));
    if (version.parts.size() >= 2) return version;
  }
  return {};
}

NvccFacts ask_nvcc(const Context& context, const std::string& nvcc) {
  const auto answers =
      context.runner.run_together({{nvcc, "--version"}, {nvcc, "--list-gpu-code"}});
  const ProcessResult& answer = answers[0];
  if (!answer.started) return {{}, {}, "cannot be started"};
  if (answer.timed_out)
    return {{}, {}, fmt::format("did not answer --version in {} seconds", Runner::patience)};
  const Version version = answer.succeeded() ? version_in(answer.output) : Version();
  Strings numbers;
  for (const std::string& word : split(answers[1].output, "\n ")) {
    if (starts_with(word, "sm_")) numbers.push_back(word.substr(3));
  }
  std::string said(trim(answer.output).substr(0, 60));
  said = said.substr(0, said.find('\n'));
  std::replace_if(
      said.begin(), said.end(), [](char letter) { return letter < ' ' || letter > '~'; }, '?');
  return {version, with_architecture_forms(numbers, version),
          fmt::format("answered --version with '{}' and status {}", said, answer.status)};
}

}  // namespace

bool runs_here(const std::string& program) {
  static const auto hosts = platforms_of(host_system(), host_processor());
  return !hosts.empty() && ends_with(program, ".exe") == host_is_windows &&
         hosts[0]->admits(read_binary(program));
}

std::string see_through(const Context& context, const std::string& path) {
  std::string nvcc = is_file(path) ? real_path(path) : "";
  for (int depth = 0; depth < 8 && !nvcc.empty() && !has_profile(nvcc); ++depth) {
    const std::string wrapped = wrapped_nvcc(context, nvcc);
    if (wrapped.empty()) break;
    nvcc = wrapped;
  }
  return nvcc;
}

std::string see_through_launcher(Context& context, const std::string& path) {
  std::string nvcc = see_through(context, path);
  if (nvcc.empty() || has_profile(nvcc) || !runs_here(nvcc) ||
      is_file(join_path(parent_path(nvcc), "cicc"))) {
    return nvcc;
  }
  // A dry run makes the real nvcc say where it is. Not remembered: a launcher can change its mind.
  const ProcessResult answer = context.runner.run({path, "--dryrun", "-E", "none.cu"});
  const Strings lines = split(text_after(answer.output, "#$ _HERE_="), "\n");
  const std::string launched = lines.empty() ? "" : real_path(join_path(lines[0], file_name(path)));
  return launched.empty() ? nvcc : launched;
}

std::string tool_problem(const Context& context, const std::string& path) {
  // Only Windows' own tools can build for Windows, so they are reported on any host.
  if (context.target.windows() && ends_with(path, ".exe")) return {};
  if (!runs_here(path)) {
    return fmt::format("is built for {}, and cannot run here",
                       ends_with(path, ".exe") ? "Windows" : read_binary(path).built_for());
  }
  return file_status(path).executable ? "" : "is not executable";
}

const NvccFacts& nvcc_facts(Context& context, const std::string& nvcc) {
  const auto [entry, is_new] = context.compilers.try_emplace(nvcc);
  NvccFacts& facts = entry->second;
  if (!is_new) return facts;
  facts = runs_here(nvcc) ? ask_nvcc(context, nvcc)
                          : NvccFacts{version_in(std::string(version_sentence) +
                                                 text_in_file(nvcc, version_sentence)),
                                      {},
                                      "does not state its version"};
  const Release* release = find_release(facts.version);
  if (facts.architectures.empty() && release != nullptr)
    facts.architectures = release->all_architectures();
  return facts;
}

}  // namespace cudaredist
