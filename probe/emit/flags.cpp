#include "emit/flags.h"

#include "base/files.h"
#include "check/diagnosis.h"
#include "emit/link_tree.h"
#include "select/bindings.h"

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

/// `ours`, then the present entries of a search path, less those that have one of `telltales`.
std::string search_path(const Context& context, const char* name, Strings ours,
                        const Strings& telltales) {
  for (const std::string& entry : split(context.environment.get(name), path_list_separator)) {
    const auto is_there = [&entry](const std::string& file) {
      return is_file(join_path(entry, file));
    };
    if (std::none_of(telltales.begin(), telltales.end(), is_there)) add_unique(ours, entry);
  }
  return join(ours, path_list_separator);
}

/// The headers by which a folder is known to be a CUDA library's.
Strings library_headers() {
  Strings headers{};
  for (const Component& component : all_components()) {
    if (!component.package().is_product() && !component.is(Component::CommonName))
      append(headers, split(component.headers, " "));
  }
  return headers;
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

std::string update_pkg_config(const View& view, const std::string& products) {
  Inventory& inventory = view.inventory();
  std::map<std::string, std::string> files;
  std::string everything;
  for (const Item* item : inventory.items()) {
    if (!item->component->is_library()) continue;
    LinkLine line = link_line(view, products, {item->component});
    if (inventory.context().target.windows()) line.runtime_library_dirs.clear();
    const Strings libs = unix_link_flags(line, [](const std::string& option) {
      return Strings{"-Wl," + replace_all(option, "-rpath=", "-rpath,")};
    });
    const std::string name(item->component->name);
    everything += files[name + ".pc"] =
        fmt::format("Name: {0}\nDescription: {0} of CUDA {1}\nVersion: {2}\nCflags:{3}\nLibs:{4}\n",
                    name, inventory.toolkit().cuda().text(), inventory.version_of(*item).text(),
                    pkg_config_words(compile_flags(line)), pkg_config_words(libs));
  }
  std::string folder = join_path(view.own_folder(), "pkgconfig");
  update_link_tree(folder, "record.txt", fingerprint(everything), [&files](LinkTree& tree) {
    for (const auto& [name, text] : files) tree.write(name, text);
  });
  return folder;
}

Assignments toolkit_environment(const View& view, const std::string& products) {
  Inventory& inventory = view.inventory();
  const Context& context = inventory.context();
  const Components all = all_products();
  Assignments assignments{{"CUDA_HOME", view.folder()},
                          {"CUDA_PATH", view.folder()},
                          {"CUDAToolkit_ROOT", view.folder()},
                          {"CUDARedist_ROOT", join(inventory.toolkit().roots(), ";")}};

  assignments.emplace_back(
      "CUDACXX", view.compiler().empty() ? view.own_folder() + no_compiler : view.compiler());
  for (const char* name : {"cudnn", "nccl"}) {
    if (inventory.find(name) != nullptr &&
        context.environment.get(upper_case(name) + "_ROOT").empty()) {
      assignments.emplace_back(upper_case(name) + "_ROOT", products);
    }
  }

  const Strings loaded = context.without_system_folders(view.runtime_library_dirs(all));
  Strings programs = context.without_system_folders({join_path(view.folder(), "bin")});
  if (context.target.windows()) append(programs, loaded);
  // /usr/bin cannot go first, so the toolkits before it have to go.
  const bool system_nvcc = programs.empty() && !view.compiler().empty();
  assignments.emplace_back("PATH", search_path(context, "PATH", programs,
                                               system_nvcc ? Strings{"nvcc.profile"} : Strings()));
  assignments.emplace_back("PKG_CONFIG_PATH", search_path(context, "PKG_CONFIG_PATH",
                                                          {update_pkg_config(view, products)}, {}));

  const Strings includes = context.without_system_folders(view.include_dirs(all));
  Strings linked{view.library_folder()};
  if (is_folder(products))
    linked.push_back(join_path(
        products,
        context.target.windows() ? std::string("lib/") + context.target.platform().folder : "lib"));
  if (const Item* driver = inventory.find("cuda_driver"))
    add_unique(linked, parent_path(view.file_of(*driver)));
  linked = context.without_system_folders(linked);
  if (context.target.windows()) {
    assignments.emplace_back("INCLUDE",
                             search_path(context, "INCLUDE", includes, {runtime_header_name}));
    assignments.emplace_back("LIB", search_path(context, "LIB", linked, {"cudart.lib"}));
    return assignments;
  }
  assignments.emplace_back("CPATH", search_path(context, "CPATH", includes, library_headers()));
  assignments.emplace_back("LIBRARY_PATH",
                           search_path(context, "LIBRARY_PATH", linked,
                                       {"libcudart_static.a", "../libcudart_static.a"}));
  if (!context.target.cross) {
    assignments.emplace_back("LD_LIBRARY_PATH", search_path(context, "LD_LIBRARY_PATH", loaded,
                                                            {"../stubs/libcuda.so"}));
  }
  return assignments;
}

std::string sh_text(const Assignments& assignments) {
  std::string text;
  for (const auto& [name, value] : assignments) {
    text += value.empty() ? fmt::format("unset {}\n", name)
                          : fmt::format("export {}={}\n", name, shell_word(value));
  }
  return text;
}

std::string powershell_text(const Assignments& assignments) {
  std::string text;
  for (const auto& [name, value] : assignments) {
    std::string escaped = value;
    // PowerShell takes typographic quotes for plain ones.
    for (const std::string quote :
         {"'", "\xE2\x80\x98", "\xE2\x80\x99", "\xE2\x80\x9A", "\xE2\x80\x9B"})
      escaped = replace_all(escaped, quote, quote + quote);
    text += fmt::format("$env:{} = '{}'\n", name, escaped);
  }
  return text;
}

}  // namespace cudaredist
