#include "discover/system_libraries.h"

#include "base/files.h"
#include "base/macros.h"

namespace cudaredist {

Version glibc_in(const std::string& include_dir) {
  return header_version(include_dir + "/features.h", {"__GLIBC__", "__GLIBC_MINOR__"});
}

std::string SystemLibraries::locate(const std::string& name, Machine machine) {
  if (!cached_) {
    const std::string listing =
        context_.system.top.empty() ? context_.runner.run({"/sbin/ldconfig", "-p"}).output : "";
    cached_.emplace();
    for (const std::string& line : split(listing, "\n"))
      cached_->emplace_back(text_after(line, " => "));
  }
  Strings files = *cached_;
  remove_where(files,
               [end = "/" + name](const std::string& file) { return !ends_with(file, end); });
  for (const std::string& top : context_.system.roots()) {
    for (const Platform& platform : all_platforms())
      files.push_back(fmt::format("{}/usr/lib/{}/{}", top, platform.triplet, name));
    for (const char* folder : {"lib64", "usr/lib64", "lib", "usr/lib"})
      files.push_back(fmt::format("{}/{}/{}", top, folder, name));
  }
  for (const std::string& file : files) {
    if (read_binary(file).machine == machine) return file;
  }
  return {};
}

}  // namespace cudaredist
