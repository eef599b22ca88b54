#include "command/loader.h"

#include <fmt/format.h>

#include "base/files.h"

namespace cudaredist {

/// $LIB and $PLATFORM depend on how glibc was built and on the processor, so its loader is asked.
std::string Loader::token_value(const char* key, const char* usual) {
  if (!diagnostics_)
    diagnostics_ = context_.runner.run({"/usr/bin/ld.so", "--list-diagnostics"}).output;
  const std::string_view rest = text_after(*diagnostics_, fmt::format("{}=\"", key));
  return rest.empty() ? usual : std::string(rest.substr(0, rest.find('"')));
}

Strings Loader::expand(const std::string& search_path, const std::string& origin) {
  Strings folders;
  for (size_t start = 0; !search_path.empty() && start <= search_path.size();) {
    const size_t end = std::min(search_path.find(':', start), search_path.size());
    std::string entry = search_path.substr(start, end - start);
    start = end + 1;
    const auto replace = [&entry](const std::string& token, const auto& value) {
      for (const std::string& spelling : {"${" + token + "}", "$" + token}) {
        if (contains(entry, spelling)) entry = replace_all(entry, spelling, value());
      }
    };
    replace("LIB", [this] { return token_value("dl_dst_lib", "lib64"); });
    replace("PLATFORM", [this] { return token_value("dl_platform", host_processor()); });
    replace("ORIGIN", [&origin] { return origin; });
    // An empty entry is the current folder.
    folders.push_back(is_absolute(entry) ? entry : join_path(current_folder(), entry));
  }
  return folders;
}

std::string Loader::locate(const std::string& name, const std::vector<Object>& chain) {
  const Object& asking = chain.back();
  const bool windows = asking.binary.format == Binary::Format::Pe;
  Strings files;
  if (contains(name, "/")) {
    files = expand(name, parent_path(asking.path));
  } else if (windows) {
    files.push_back(parent_path(chain[0].path));
    append(files, context_.environment.folders("PATH"));
  } else {
    // An RPATH is inherited, and beats LD_LIBRARY_PATH. A RUNPATH is neither, and switches RPATHs
    // off.
    for (auto object = chain.rbegin(); asking.binary.runpath.empty() && object != chain.rend();
         ++object) {
      if (object->binary.runpath.empty())
        append(files, expand(object->binary.rpath, parent_path(object->path)));
    }
    append(files, expand(replace_all(context_.environment.get("LD_LIBRARY_PATH"), ";", ":"),
                         parent_path(chain[0].path)));
    append(files, expand(asking.binary.runpath, parent_path(asking.path)));
  }
  for (std::string& file : files) {
    if (!contains(name, "/")) file = join_path(file, name);
    if (is_file(file) && read_binary(file).machine == asking.binary.machine) return file;
  }
  return windows || contains(name, "/") ? "" : system_.locate(name, asking.binary.machine);
}

}  // namespace cudaredist
