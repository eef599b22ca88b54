#include "check/loader.h"

#include "base/files.h"

namespace cudaredist {

Strings Loader::system_candidates(const std::string& name) {
  if (!cached_) {
    const std::string listing =
        context_.system_root.empty() ? context_.runner.run({"/sbin/ldconfig", "-p"}).output : "";
    cached_.emplace();
    for (const std::string& line : split(listing, "\n"))
      cached_->emplace_back(text_after(line, " => "));
  }
  Strings files;
  for (const std::string& file : *cached_) {
    if (ends_with(file, "/" + name)) files.push_back(file);
  }
  for (const std::string& top : context_.system_roots()) {
    for (const Platform& platform : all_platforms())
      files.push_back(fmt::format("{}/usr/lib/{}/{}", top, platform.triplet, name));
    for (const char* folder : {"lib64", "usr/lib64", "lib", "usr/lib"})
      files.push_back(fmt::format("{}/{}/{}", top, folder, name));
  }
  return files;
}

std::string Loader::locate(const std::string& name, const std::vector<Object>& chain) {
  const Object& asking = chain.back();
  const auto first_loadable = [&asking](const Strings& files) {
    for (const std::string& file : files) {
      if (is_file(file) && read_binary(file).machine == asking.binary.machine) return file;
    }
    return std::string();
  };
  if (contains(name, "/")) return first_loadable({name});

  const bool windows = asking.binary.format == Binary::Format::Pe;
  Strings files;
  if (windows) {
    files.push_back(parent_path(chain[0].path));
    append(files, context_.environment.folders("PATH"));
  } else {
    // An RPATH is inherited and beats LD_LIBRARY_PATH; a RUNPATH is neither, and switches RPATHs
    // off.
    for (auto object = chain.rbegin(); asking.binary.runpath.empty() && object != chain.rend();
         ++object) {
      if (object->binary.runpath.empty())
        append(files, object->binary.search_folders(parent_path(object->path)));
    }
    append(files, context_.environment.folders("LD_LIBRARY_PATH"));
    if (!asking.binary.runpath.empty())
      append(files, asking.binary.search_folders(parent_path(asking.path)));
  }
  for (std::string& file : files) file = join_path(file, name);
  const std::string found = first_loadable(files);
  return found.empty() && !windows ? first_loadable(system_candidates(name)) : found;
}

}  // namespace cudaredist
