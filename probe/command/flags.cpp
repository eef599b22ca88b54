#include "command/flags.h"

#include "base/files.h"
#include "command/setup.h"
#include "stage/file_plan.h"

namespace cudaredist {
namespace {

Strings unix_link_flags(const LinkLine& line,
                        const std::function<Strings(const std::string&)>& for_linker) {
  Strings flags;
  for (const std::string& folder : line.library_dirs) flags.push_back("-L" + folder);
  for (const std::string& folder : line.runtime_library_dirs)
    append(flags, for_linker("-rpath=" + folder));
  if (line.inherited_rpath) append(flags, for_linker("--disable-new-dtags"));
  if (!line.forced.empty()) append(flags, for_linker("--no-as-needed"));
  for (const std::string& library : line.libraries) flags.push_back("-l" + library);
  return flags;
}

std::string pkg_config_words(const Strings& words) {
  std::string text;
  for (const std::string& word : words) {
    text += ' ';
    for (const char letter : word) {
      if (contains(" \t'\"#\\", {&letter, 1})) text += '\\';
      text += letter;
    }
  }
  return replace_all(text, "${", "$\\{");
}

}  // namespace

Strings compile_flags(const LinkLine& line) {
  Strings flags;
  for (const std::string& folder : line.include_dirs) flags.push_back("-I" + folder);

  return flags;
}

Strings link_flags(const Context& context, const LinkLine& line) {
  if (!context.target.windows()) {
    return unix_link_flags(line, [](const std::string& option) {
      return Strings{"-Xlinker", option};
    });
  }
  Strings files;
  for (const std::string& library : line.libraries) {
    files.push_back(library + ".lib");
    for (auto folder = line.library_dirs.rbegin(); folder != line.library_dirs.rend(); ++folder) {
      if (is_file(join_path(*folder, library + ".lib")))
        files.back() = join_path(*folder, library + ".lib");
    }
  }
  return files;
}

std::string update_pkg_config(const View& view) {
  Inventory& inventory = view.inventory;
  FilePlan plan;
  for (const Item* item : inventory.items()) {
    if (!item->component->is_library()) continue;
    LinkLine line = link_line(view, {item->component});
    if (inventory.context().target.windows()) line.runtime_library_dirs.clear();
    const Strings libs = unix_link_flags(line, [](const std::string& option) {
      return Strings{"-Wl," + replace_all(option, "-rpath=", "-rpath,")};
    });
    const std::string name(item->component->name);
    plan.write(
        name + ".pc",
        fmt::format("Name: {0}\nDescription: {0} of CUDA {1}\nVersion: {2}\nCflags:{3}\nLibs:{4}\n",
                    name, inventory.toolkit().cuda().text(), inventory.version_of(*item).text(),
                    pkg_config_words(compile_flags(line)), pkg_config_words(libs)));
  }
  return apply_beside(view, "pkgconfig", plan);
}

}  // namespace cudaredist
