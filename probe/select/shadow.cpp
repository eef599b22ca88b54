#include "select/shadow.h"

#include "base/files.h"
#include "discover/product_copies.h"

namespace cudaredist {
namespace {

constexpr const char* built_in = "the compiler's own path";

struct IncludeFolder {
  std::string folder;
  std::string origin;
  std::string target = {};
};

void add_flags(std::vector<IncludeFolder>& folders, const std::string& origin,
               const std::string& flags, const Strings& options, const std::string& target = {}) {
  for (const std::string& option : options) {
    for (const std::string& value : option_values(flags, option))
      folders.push_back({clean_path(value), origin, target});
  }
}

/// CMAKE_CXX_FLAGS, and those of the configurations that can be built here.
Strings flag_variables(const Context& context, const std::string& base) {
  Strings names{base};
  for (const char* listing : {"CMAKE_BUILD_TYPE", "CMAKE_CONFIGURATION_TYPES"}) {
    for (const std::string& configuration : split(context.variables.get(listing), ";"))
      names.push_back(base + "_" + upper_case(configuration));
  }
  return names;
}

/// The version of the headers in `folder`, if they are not those of the toolkit or of `components`.
std::string other_version_in(const std::string& folder, Inventory& inventory,
                             const Components& components) {
  const Version cuda = runtime_version_in(folder);
  if (cuda.known() && cuda != inventory.toolkit().cuda()) return cuda.text();
  for (const Component* component : with_needs(components, inventory.cuda_major(), false)) {
    const Package& package = component->package();
    const Version version = package_header_version(package, folder);
    if (version.known() && inventory.find(*component) != nullptr &&
        version != inventory.version_of(package)) {
      return fmt::format("{} {}", package.name, version.text());
    }
  }
  return {};
}

std::string local_include(const Context& context) {
  return context.system_roots()[0] + "/usr/local/include";
}

/// Compilers ignore -I for a folder that they search anyway.
bool is_searched_anyway(const Context& context, const std::string& folder) {
  // A compiler with a root of its own, as conda's has, does not search /usr/local/include.
  return folder == local_include(context) ? has(context.compilers_include_folders(), folder)
                                          : context.is_system_folder(folder);
}

/// A toolkit in /usr has no folder on the command line, so that every other comes before it.
bool comes_last(const Inventory& inventory) {
  return inventory.context().is_system_folder(inventory.toolkit().main->runtime_dir);
}

/// Our own folders are -isystem, so only -I comes first.
Strings options_ahead(const Inventory& inventory) {
  Strings options{"-I", "/I", "--include-path"};
  if (comes_last(inventory)) options.emplace_back("-isystem");
  return options;
}

std::vector<IncludeFolder> folders_ahead(const Inventory& inventory, const Request& request) {
  const Context& context = inventory.context();
  const bool last = comes_last(inventory);
  const Strings options = options_ahead(inventory);
  Strings lists = request.cleans_cpath ? Strings() : Strings{"CPATH"};
  if (last) append(lists, {"C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"});

  std::vector<IncludeFolder> folders;
  for (const std::string language : {"C", "CXX", "CUDA"}) {
    const std::string variable = fmt::format("CMAKE_{}_FLAGS", language);
    for (const std::string& name : flag_variables(context, variable))
      add_flags(folders, name, context.variables.get(name), options);
    // CMake reads CXXFLAGS once, to make the variable.
    if (context.variables.get(variable).empty() && context.variables.get("languages").empty()) {
      add_flags(folders, language + "FLAGS", context.environment.get(language + "FLAGS"), options);
    }
  }
  for (const std::string& list : lists) {
    for (const std::string& folder : context.environment.folders(list))
      folders.push_back({folder, list});
  }
  if (last) folders.push_back({local_include(context), built_in});
  return folders;
}

std::optional<Shadow> first_shadow(Inventory& inventory, const Components& components,
                                   const std::vector<IncludeFolder>& folders) {
  const Context& context = inventory.context();
  for (const IncludeFolder& ahead : folders) {
    const bool named = ahead.origin != built_in;
    if (!is_absolute(ahead.folder) ||
        (named && is_searched_anyway(context, real_path(ahead.folder))))
      continue;
    const std::string version = other_version_in(ahead.folder, inventory, components);
    if (version.empty()) continue;
    return Shadow{ahead.folder, version, ahead.origin,
                  named ? fmt::format("remove {} from {}", ahead.folder, ahead.origin)
                        : fmt::format("remove the CUDA headers from {}", ahead.folder),
                  ahead.target};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Shadow> find_shadow(Inventory& inventory, const Request& request) {
  return first_shadow(inventory, request.wanted(), folders_ahead(inventory, request));
}

std::optional<Shadow> find_shadow(Inventory& inventory, const Project& project) {
  std::vector<IncludeFolder> folders;
  for (const Setting& line : project.compile_options)
    add_flags(folders, "the compile options of " + line.target, line.value,
              options_ahead(inventory), line.target);
  for (const Setting& folder : project.include_dirs)
    folders.push_back({folder.value, "INCLUDE_DIRECTORIES of " + folder.target, folder.target});
  return first_shadow(inventory, project.components, folders);
}

}  // namespace cudaredist
