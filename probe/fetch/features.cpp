#include "fetch/features.h"

#include "base/files.h"
#include "base/version.h"

namespace cudaredist {
namespace {

bool has_suffix(const std::string& file, const char* suffixes) {
  const Strings all = split(suffixes, " ");
  return any(all, [&](const std::string& suffix) { return ends_with(file, suffix); });
}

bool is_shared_library(const std::string& file) {
  return has_suffix(file, ".so .dll") || contains(file_name(file), ".so.");
}

void add_architectures(Context& context, const std::string& cuobjdump, const std::string& path,
                       Strings& architectures) {
  const std::string listing =
      context.runner.run({cuobjdump, "--list-elf", "--list-ptx", path}, 600).output;
  for (const std::string& word : split(listing, ".\n ")) {
    if (starts_with(word, "sm_") && Version::leading(word.substr(3)).known())
      add_unique(architectures, word.substr(3));
  }
}

Strings* list_for(Features& features, const std::string& file, const std::string& path) {
  const Strings folders = split(parent_path(file), "/");
  if (has(folders, "stubs")) return &features.stubs;
  if (has_suffix(file, ".py .pyd .whl") || contains(file, ".cpython-") || contains(file, ".abi3."))
    return &features.python_modules;
  if (has(folders, "include") || has_suffix(file, ".h .hpp .cuh")) return &features.headers;
  if (is_shared_library(file)) return &features.shared_libraries;
  if (has_suffix(file, ".a .lib")) return &features.static_libraries;
  const bool program =
      read_binary(path).format != Binary::Format::Unknown || read_file(path, 2) == "#!";
  return has_suffix(file, ".exe .bat") || (program && file_status(path).executable)
             ? &features.executables
             : nullptr;
}

}  // namespace

std::vector<std::pair<const char*, const Strings*>> Features::named() const {
  return {{"executables", &executables},
          {"headers", &headers},
          {"shared_libraries", &shared_libraries},
          {"static_libraries", &static_libraries},
          {"stubs", &stubs},
          {"python_modules", &python_modules},
          {"cuda_folders", &cuda_folders},
          {"sonames_provided", &provides},
          {"sonames_needed", &needs},
          {"gpu_architectures", &architectures}};
}

Features features_of(Context& context, const std::string& root, const std::string& cuobjdump) {
  Features features;
  Strings inspected;
  for (const std::string& file : files_below(root)) {
    const std::string path = join_path(root, file);
    const Strings folders = split(parent_path(file), "/");
    if (folders.size() > 1 && folders[0] == "lib" && Version::parse(folders[1]).known())
      add_unique(features.cuda_folders, folders[1]);
    Strings* list = list_for(features, file, path);
    if (list == nullptr) continue;
    list->push_back(file);
    if (list == &features.headers || list == &features.stubs || has(inspected, real_path(path)))
      continue;
    inspected.push_back(real_path(path));

    const Binary binary = read_binary(path);
    if (!binary.soname.empty()) add_unique(features.provides, binary.soname);
    if (ends_with(file, ".dll")) add_unique(features.provides, file_name(file));
    for (const std::string& needed : binary.needed) add_unique(features.needs, needed);
    if (!cuobjdump.empty() && binary.format != Binary::Format::Unknown)
      add_architectures(context, cuobjdump, path, features.architectures);
  }
  const auto is_provided = [&features](const std::string& name) {
    return has(features.provides, name);
  };
  remove_where(features.needs, is_provided);
  std::sort(features.needs.begin(), features.needs.end());
  std::sort(features.architectures.begin(), features.architectures.end(),
            [](const std::string& left, const std::string& right) {
              return std::pair(Version::leading(left).major_part(), left) <
                     std::pair(Version::leading(right).major_part(), right);
            });
  return features;
}

}  // namespace cudaredist
