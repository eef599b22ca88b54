#include "command/built_binary.h"

#include "base/error.h"
#include "base/files.h"
#include "catalog/known.h"
#include "check/driver.h"
#include "command/wheel.h"
#include "discover/inventory.h"
#include "discover/places.h"

namespace cudaredist {
namespace {

/// Whether the toolkit that `owner` comes from has its own copy of `other`, which is not the one
/// loaded.
bool bypasses_own_copy(Context& context, const LoadedLibrary& owner, const LoadedLibrary& other) {
  for (const auto& prefix : read_root(context, parent_path(owner.path)).prefixes) {
    if (!has(prefix->library_dirs, parent_path(owner.path))) continue;
    const Strings& own = prefix->library_files(*other.component);
    const auto is_loaded = [&other](const std::string& file) {
      return same_file(file, other.path);
    };
    if (!own.empty() && !any(own, is_loaded)) return true;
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

/// Within a major, a library serves what was built with it or with an older one.
Findings check_age(Context& context, const BuiltBinary& binary, const LoadedLibrary& library,
                   Inventory* built_with) {
  const std::string folder = parent_path(library.path);
  const std::string fix = "give it an RPATH to the toolkit that it was built with, and keep " +
                          folder + " off LD_LIBRARY_PATH and LD_PRELOAD";
  if (!library.missing_versions.empty()) {
    return {{"binary-library-too-old", Severity::Error,
             fmt::format("It would load {} from {}, which lacks the symbol version {}.",
                         library.name, folder, enumerate(library.missing_versions)),
             fix}};
  }
  const Package& package = library.component->package();
  if (library.component->kind != Component::Kind::Shared ||
      library.component->is(Component::CommonName))
    return {};
  const Item* own = built_with != nullptr ? built_with->find(*library.component) : nullptr;
  if (own != nullptr && same_file(own->file, library.path)) return {};
  // nvJitLink is numbered like CUDA, and has a set of symbols for each release.
  const bool like_cuda = package.follows_cuda_release() || library.component == known().nvjitlink;
  Version built = own != nullptr ? built_with->version_of(*own).release() : Version();
  for (const Version& release : like_cuda ? binary.device_code.releases : std::vector<Version>())
    built = std::max(built, release);
  Version loaded = library_file_version(library.path).release();
  const auto prefix =
      loaded.parts.size() < 2 && like_cuda ? prefix_owning(context, folder) : nullptr;
  if (prefix != nullptr) loaded = release_of(context, *prefix);
  if (loaded.parts.size() < 2 || loaded.major_part() != built.major_part() || loaded >= built)
    return {};
  return {{"binary-library-too-old", Severity::Error,
           fmt::format("It was built with {} {}, but would load {} from {}.",
                       library.component->name, built.text(), loaded.text(), folder),
           fix}};
}

Findings check_loaded(Context& context, const BuiltBinary& binary, Inventory* built_with) {
  Findings findings = check_mixture(context, binary.loaded);
  for (const LoadedLibrary& library : binary.loaded) {
    if (library.path.empty() && library.component->kind == Component::Kind::Driver) {
      findings.push_back(
          {"no-driver", Severity::Note,
           fmt::format("It needs {}, which comes with the NVIDIA driver.", library.name),
           "install the driver on the machine that runs it"});
    } else if (library.path.empty() && library.opened) {
      findings.push_back({"binary-library-missing", Severity::Error,
                          fmt::format("{} opens {} while it runs, and would not find it.",
                                      file_name(library.needed_by), library.name),
                          fmt::format("put {} into {}, as cudaredist_install_runtime() does",
                                      library.name, parent_path(library.needed_by))});
    } else if (library.path.empty()) {
      findings.push_back({"binary-library-missing", Severity::Error,
                          fmt::format("It needs {}, which the loader does not find.", library.name),
                          "give it an RPATH to the toolkit, or start it with cudaredist run --"});
    } else if (is_stub(library.path)) {
      findings.push_back({"binary-loads-stub", Severity::Error,
                          fmt::format("It would load {} from {}, a stub that fails when it runs.",
                                      library.name, parent_path(library.path)),
                          "take that folder out of its RPATH and out of LD_LIBRARY_PATH, or remove "
                          "the stub from it"});
    } else {
      append(findings, check_age(context, binary, library, built_with));
    }
  }
  return findings;
}

/// Linkers write the table of sections last, so a file that has it is whole.
void require_whole(const std::string& file, const std::string& name) {
  const InputFile input(file);
  const std::string header = input.read(0, 64);
  if (!starts_with(header, "\177ELF\2")) return;
  const std::uint64_t table = number_at(header, 40, 8);
  if (header.size() < 64 || table > input.size() ||
      table + number_at(header, 58, 2) * number_at(header, 60, 2) > input.size())
    throw UsageError(fmt::format("{} is cut short or damaged.", name));
}

/// `top` is the folder that `files` are in, and is empty for a single file.
std::vector<BuiltBinary> inspect(Context& context, const std::string& top, const Strings& files,
                                 Inventory* built_with, const Wheel* wheel, Findings& findings) {
  Loader loader(context);
  std::vector<BuiltBinary> binaries;
  for (const std::string& name : files) {
    const std::string file = top.empty() ? name : join_path(top, name);
    if (!top.empty() && (!is_file(file) || !link_target(file).empty() ||
                         component_of_shared_library(file_name(name)) != nullptr))
      continue;
    require_whole(file, name);
    const Loader::Object object{real_path(file), read_binary(file)};
    if (object.binary.format == Binary::Format::Unknown && top.empty())
      throw UsageError(fmt::format("{} is neither an ELF file, a PE file nor a wheel.", file));
    BuiltBinary binary{name, cuda_libraries_of(context, loader, object), read_device_code(file)};
    if (!top.empty() && binary.loaded.empty() && binary.device_code.architectures.empty()) continue;
    Findings own = wheel != nullptr ? wheel->check_requirements(object, binary.loaded) : Findings();
    for (const std::string& needed : wheel != nullptr ? object.binary.needed : Strings()) {
      const auto is_it = [&needed](const LoadedLibrary& library) { return library.name == needed; };
      if (component_of_shared_library(needed) != nullptr && !any(binary.loaded, is_it))
        binary.outside.push_back(needed);
    }
    append(own, check_loaded(context, binary, built_with));
    for (Finding& finding : own) finding.message.insert(0, top.empty() ? "" : name + ": ");
    append(findings, own);
    binaries.push_back(std::move(binary));
  }
  return binaries;
}

}  // namespace

std::vector<BuiltBinary> inspect_binaries(Context& context, const std::string& path,
                                          Inventory* built_with, Findings& findings) {
  std::vector<BuiltBinary> binaries;
  if (is_folder(path)) {
    binaries = inspect(context, path, files_below(path), built_with, nullptr, findings);
  } else if (!is_file(path)) {
    throw UsageError(fmt::format("{} is not a file or a folder.", path));
  } else if (ends_with(lower_case(path), ".whl")) {
    const Wheel wheel(context, path);
    binaries =
        inspect(context, wheel.folder(), files_below(wheel.folder()), built_with, &wheel, findings);
  } else {
    binaries = inspect(context, "", {path}, built_with, nullptr, findings);
  }
  if (binaries.empty()) binaries.push_back({path, {}, {}});
  return binaries;
}

}  // namespace cudaredist
