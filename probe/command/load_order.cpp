#include "command/load_order.h"

#include <fmt/format.h>

#include <deque>

#include "base/files.h"
#include "base/sections.h"
#include "catalog/known.h"
#include "discover/inventory.h"

namespace cudaredist {
namespace {

/// The parts of its own package that a library opens by name.
Strings opened_at_run_time(const Loader::Object& object) {
  const Component* component = component_of_shared_library(object.binary.soname);
  if (component == nullptr) return {};
  Strings names;
  for (const Need& need : needs_of(*component, cuda_major_shown_by(object.binary))) {
    if (!need.opened || !need.component->is_with(component)) continue;
    // The name, with its version, stands in the library that opens it.
    const std::string start = fmt::format("lib{}.so.", need.component->file_names()[0]);
    const Version version = need.component->is(Component::MinorBound)
                                ? Version::leading(text_in_file(object.path, start))
                            : need.optional ? Version()
                                            : library_file_version(object.binary.soname);
    if (version.known()) names.push_back(start + version.text());
  }
  return names;
}

void note_missing_versions(const std::string& file, std::vector<LoadedLibrary>& libraries) {
  for (const auto& [name, version] : read_symbol_versions(file).needed) {
    for (LoadedLibrary& library : libraries) {
      if (library.name != name || library.path.empty()) continue;
      const Strings defined = read_symbol_versions(library.path).defined;
      if (!defined.empty() && !has(defined, version)) add_unique(library.missing_versions, version);
    }
  }
}

}  // namespace

std::vector<LoadedLibrary> cuda_libraries_of(const Context& context, Loader& loader,
                                             const Loader::Object& program) {
  std::vector<LoadedLibrary> libraries;
  Strings seen;
  std::deque<std::vector<Loader::Object>> chains{{program}};
  const Strings preloaded = split(context.environment.get("LD_PRELOAD"), ": ");
  for (; !chains.empty(); chains.pop_front()) {
    const std::vector<Loader::Object>& chain = chains.front();
    Strings names = chain.size() == 1 ? preloaded : Strings();
    append(names, chain.back().binary.needed);
    const Strings opened = opened_at_run_time(chain.back());
    append(names, opened);
    for (const std::string& name : names) {
      if (has(seen, name)) continue;
      const std::string path = loader.locate(name, chain);
      const bool preload = chain.size() == 1 && has(preloaded, name);
      if (preload && path.empty()) continue;
      Binary binary = path.empty() ? Binary() : read_binary(path);
      // Once it is loaded, a library answers to its SONAME too.
      append(seen, {name, binary.soname});
      if (!preload || binary.soname.empty()) binary.soname = file_name(name);
      if (const Component* component = component_of_shared_library(binary.soname)) {
        libraries.push_back({preload ? binary.soname : name, real_path(path), component,
                             path.empty() ? 0 : cuda_major_shown_by(binary), chain.back().path,
                             has(opened, name) && !has(chain.back().binary.needed, name)});
      }
      if (path.empty()) continue;
      chains.push_back(chain);
      chains.back().push_back({path, binary});
    }
    const auto is_cuda = [](const std::string& name) {
      return component_of_shared_library(name) != nullptr;
    };
    if (any(chain.back().binary.needed, is_cuda))
      note_missing_versions(chain.back().path, libraries);
  }
  return libraries;
}

}  // namespace cudaredist
