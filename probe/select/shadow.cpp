#include "select/shadow.h"

#include "base/files.h"

namespace cudaredist {
namespace {

struct IncludeFolder {
  std::string folder;
  std::string origin;
};

void add_flags(std::vector<IncludeFolder>& folders, const std::string& origin,
               const std::string& flags, const Strings& options) {
  for (const std::string& option : options) {
    for (const std::string& value : option_values(flags, option))
      folders.push_back({clean_path(value), origin});
  }
}

std::vector<IncludeFolder> folders_ahead(const Inventory& inventory) {
  const Context& context = inventory.context();
  // Our own folders are -isystem, so only -I comes first. A toolkit in /usr has none, and comes
  // last.
  const bool last = context.is_system_folder(inventory.toolkit().main->runtime_dir);
  Strings options{"-I", "/I", "--include-path"};
  Strings lists{"CPATH"};
  if (last) {
    options.emplace_back("-isystem");
    append(lists, {"C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"});
  }

  std::vector<IncludeFolder> folders;
  for (const std::string language : {"C", "CXX", "CUDA"}) {
    const std::string variable = fmt::format("CMAKE_{}_FLAGS", language);
    const auto set = context.variables.starting_with(variable);
    for (const auto& [name, flags] : set) add_flags(folders, name, flags, options);
    // CMake reads CXXFLAGS once, to make the variable.
    const bool unread = set.count(variable) == 0 && context.variables.get("languages").empty();
    if (unread)
      add_flags(folders, language + "FLAGS", context.environment.get(language + "FLAGS"), options);
  }
  for (const std::string& folder : split(context.variables.get("include_dirs"), ";")) {
    folders.push_back({folder, "INCLUDE_DIRECTORIES"});
  }
  for (const std::string& list : lists) {
    for (const std::string& folder : context.environment.folders(list))
      folders.push_back({folder, list});
  }
  if (last)
    folders.push_back(
        {context.system_roots()[0] + "/usr/local/include", "the compiler's own path"});
  return folders;
}

}  // namespace

std::optional<Shadow> find_shadow(const Inventory& inventory) {
  const Context& context = inventory.context();
  for (const IncludeFolder& ahead : folders_ahead(inventory)) {
    // Compilers ignore -I for a folder that they search anyway.
    if (!is_absolute(ahead.folder) || context.is_system_folder(real_path(ahead.folder))) continue;
    const Version cuda = runtime_version_in(ahead.folder);
    if (!cuda.known() || cuda == inventory.toolkit().cuda()) continue;
    const bool named = !contains(ahead.origin, " ");
    return Shadow{ahead.folder, cuda, ahead.origin,
                  named ? fmt::format("remove {} from {}", ahead.folder, ahead.origin)
                        : fmt::format("remove the CUDA headers from {}", ahead.folder)};
  }
  return std::nullopt;
}

}  // namespace cudaredist
