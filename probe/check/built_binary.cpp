#include "check/built_binary.h"

#include <deque>

#include "base/error.h"
#include "base/files.h"
#include "check/driver.h"
#include "check/loader.h"
#include "discover/inventory.h"
#include "discover/places.h"

namespace cudaredist {
namespace {

/// NVRTC opens its builtins by name, and would take another toolkit's.
Strings opened_at_run_time(const Loader::Object& object) {
  if (library_stem(object.binary.soname) != "nvrtc") return {};
  for (const std::string& name : sorted_names(parent_path(real_path(object.path)))) {
    if (library_stem(name) == "nvrtc-builtins" && library_file_version(name).parts.size() == 2)
      return {name};
  }
  return {};
}

/// Whether the toolkit that `owner` comes from has its own copy of `other`, which is not the one
/// loaded.
bool bypasses_own_copy(Context& context, const LoadedLibrary& owner, const LoadedLibrary& other) {
  for (const auto& prefix : read_root(context, parent_path(owner.path)).prefixes) {
    if (!has(prefix->library_dirs, parent_path(owner.path))) continue;
    const Strings& own = prefix->library_files(*other.component);
    const auto is_loaded = [&other](const std::string& file) {
      return same_file(file, other.path);
    };
    if (!own.empty() && std::none_of(own.begin(), own.end(), is_loaded)) return true;
  }
  return false;
}

Findings check_mixture(Context& context, const std::vector<LoadedLibrary>& libraries) {
  for (const LoadedLibrary& first : libraries) {
    for (const LoadedLibrary& second : libraries) {
      const auto is_toolkit_file = [](const LoadedLibrary& library) {
        return !library.path.empty() && library.component->kind == Component::Kind::Shared &&
               !is_stub(library.path) && !library.component->package().is_product() &&
               !library.component->is(Component::CommonName);
      };
      const bool majors_differ =
          first.cuda_major != 0 && second.cuda_major != 0 && first.cuda_major != second.cuda_major;
      if (majors_differ || (is_toolkit_file(first) && is_toolkit_file(second) &&
                            bypasses_own_copy(context, first, second))) {
        return {{"binary-mixes-toolkits", Severity::Error,
                 fmt::format(
                     "It would load {} from {} and {} from {}, which are different toolkits.",
                     first.name, parent_path(first.path), second.name, parent_path(second.path)),
                 "relink it against one toolkit with an RPATH to it, and keep others off "
                 "LD_LIBRARY_PATH"}};
      }
    }
  }
  return {};
}

}  // namespace

std::vector<LoadedLibrary> cuda_libraries_of(Context& context, const std::string& file) {
  if (!is_file(file)) throw UsageError(fmt::format("{} is not a file.", file));
  const Binary program = read_binary(file);
  if (program.format == Binary::Format::Unknown)
    throw UsageError(fmt::format("{} is neither an ELF nor a PE file.", file));

  Loader loader(context);
  std::vector<LoadedLibrary> libraries;
  Strings seen;
  std::deque<std::vector<Loader::Object>> chains{{{real_path(file), program}}};
  for (; !chains.empty(); chains.pop_front()) {
    const std::vector<Loader::Object>& chain = chains.front();
    Strings names = chain.back().binary.needed;
    append(names, opened_at_run_time(chain.back()));
    for (const std::string& name : names) {
      if (has(seen, name)) continue;
      seen.push_back(name);
      const std::string path = loader.locate(name, chain);
      const Binary binary = path.empty() ? Binary() : read_binary(path);
      if (const Component* component = component_of_shared_library(file_name(name))) {
        Binary named = binary;
        named.soname = file_name(name);
        libraries.push_back(
            {name, real_path(path), component, path.empty() ? 0 : cuda_major_shown_by(named)});
      }
      if (path.empty()) continue;
      chains.push_back(chain);
      chains.back().push_back({path, binary});
    }
  }
  return libraries;
}

Findings check_loaded_libraries(Context& context, const std::vector<LoadedLibrary>& libraries) {
  Findings findings = check_mixture(context, libraries);
  for (const LoadedLibrary& library : libraries) {
    if (library.path.empty() && library.component->kind == Component::Kind::Driver) {
      findings.push_back(
          {"no-driver", Severity::Note,
           fmt::format("It needs {}, which comes with the NVIDIA driver.", library.name),
           "install the driver on the machine that runs it"});
    } else if (library.path.empty()) {
      findings.push_back({"binary-library-missing", Severity::Error,
                          fmt::format("It needs {}, which the loader does not find.", library.name),
                          "give it an RPATH to the toolkit, or start it with cudaredist run --"});
    } else if (is_stub(library.path)) {
      findings.push_back({"binary-loads-stub", Severity::Error,
                          fmt::format("It would load {} from {}, a stub that fails when it runs.",
                                      library.name, parent_path(library.path)),
                          "take that folder out of its RPATH and out of LD_LIBRARY_PATH"});
    }
  }
  return findings;
}

}  // namespace cudaredist
