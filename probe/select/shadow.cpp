#include "select/shadow.h"

#include "base/files.h"
#include "discover/product_copies.h"
#include "select/advice.h"

namespace cudaredist {
namespace {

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

/// The variables that come before the toolkit's -isystem folders, each with one of its folders.
/// A toolkit in /usr is on no command line, so there every folder comes `before_all`.
NamedValues folders_ahead(const Context& context, const Request& request, bool before_all) {
  const CompilerInputs& compilers = context.inputs.compilers;
  NamedValues flags = compilers.flags;
  for (const std::string language : {"C", "CXX", "CUDA"}) {
    // CMake reads CXXFLAGS once, to make the variable.
    if (compilers.enabled_languages.empty() &&
        compilers.flags_in("CMAKE_" + language + "_FLAGS").empty())
      flags.emplace_back(language + "FLAGS", context.environment.get(language + "FLAGS"));
  }
  Strings options{"-I", "/I", "--include-path"};
  Strings lists = request.cleans_cpath ? Strings() : Strings{"CPATH"};
  if (before_all) {
    options.emplace_back("-isystem");
    append(lists, {"C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"});
  }
  NamedValues folders;
  for (const auto& [name, line] : flags) {
    for (const std::string& option : options) {
      for (const std::string& folder : option_values(split_words(line), option))
        folders.emplace_back(name, clean_path(folder));
    }
  }
  for (const std::string& list : lists) {
    for (const std::string& folder : context.environment.folders(list))
      folders.emplace_back(list, folder);
  }
  return folders;
}

}  // namespace

std::optional<Shadow> find_shadow(Inventory& inventory, const Request& request) {
  const Context& context = inventory.context();
  const bool in_system = context.system.holds(inventory.toolkit().main->runtime_dir);
  const Strings& implicit = context.inputs.compilers.implicit_includes;
  const std::string local = context.system.roots()[0] + "/usr/local/include";
  // A compiler with a root of its own, as conda's has, does not search that one.
  const bool searches_local = implicit.empty() || has(implicit, local);
  const auto shadow = [&](const std::string& folder, const std::string& origin, const Fix& fix) {
    const std::string version = other_version_in(folder, inventory, request.wanted());
    return version.empty()
               ? std::nullopt
               : std::optional(Shadow{
                     fmt::format("the {} headers in {} ({})", version, folder, origin), fix});
  };
  for (const auto& [origin, folder] : folders_ahead(context, request, in_system)) {
    // Compilers ignore -I for a folder that they search anyway.
    const std::string real = real_path(folder);
    if (!is_absolute(folder) || context.system.holds(real) || (real == local && searches_local))
      continue;
    if (auto found = shadow(folder, origin, removal_advice(context, folder, origin))) return found;
  }
  if (!in_system || !searches_local) return std::nullopt;
  return shadow(local, "the compiler's own path", "remove the CUDA headers from " + local);
}

}  // namespace cudaredist
