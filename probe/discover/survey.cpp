#include "discover/survey.h"

#include "base/genex.h"

namespace cudaredist {
namespace {

/// Turns the other ways of giving flags into entries of COMPILE_OPTIONS and LINK_OPTIONS.
void fold_flags(Variables& target, const Variables& directory) {
  const auto fold = [&target](const char* property, const std::string& flags) {
    if (!trim(flags).empty()) target.set(property, target.get(property) + ";SHELL:" + flags);
  };
  for (const char* language : {"C", "CXX", "CUDA"})
    fold("COMPILE_OPTIONS", directory.get(language));
  fold("COMPILE_OPTIONS", target.get("COMPILE_FLAGS"));
  const std::string& type = target.get("TYPE");
  const std::string kind = type == "EXECUTABLE" ? "EXE" : type.substr(0, type.find('_'));
  fold("LINK_OPTIONS", directory.get(kind + "_LINKER"));
  fold("LINK_OPTIONS", target.get("LINK_FLAGS"));
  for (const std::string& folder : possible_entries(target.get("BUILD_RPATH"), BuildStep::Linking))
    fold("LINK_OPTIONS", fmt::format("-rpath \"{}\"", folder));
}

}  // namespace

Targets read_targets(std::string_view survey) {
  Targets targets;
  std::vector<Variables> directories;
  for (const std::string& record : split(survey, "\x1e")) {
    const Variables properties(split(record, "\x1f"));
    if (properties.get("NAME").empty()) {
      directories.push_back(properties);
      continue;
    }
    const auto [known, is_new] = targets.try_emplace(properties.get("NAME"), properties);
    if (is_new) continue;
    // Directories can each import a target of one name. A built one is just described again.
    const bool imported = is_on(properties.get("IMPORTED"));
    if (!imported) known->second = properties;
    for (const auto& [name, value] : properties.starting_with("")) {
      if (imported && name != "IMPORTED")
        known->second.set(name, known->second.get(name) + ";" + value);
    }
  }
  for (const Variables& directory : directories) {
    for (const std::string& name : split(directory.get("TARGETS"), ";"))
      fold_flags(targets[name], directory);
  }
  return targets;
}

bool is_built(const Variables& target) {
  return !is_on(target.get("IMPORTED")) && target.get("ALIASED_TARGET").empty();
}

bool has_cuda_sources(const Variables& target) { return is_on(target.get("HAS_CUDA_SOURCES")); }

}  // namespace cudaredist
