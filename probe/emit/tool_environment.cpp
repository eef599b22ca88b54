#include "emit/tool_environment.h"

#include "base/files.h"
#include "check/diagnosis.h"
#include "check/host_compiler.h"
#include "emit/flags.h"
#include "select/advice.h"
#include "select/bindings.h"

namespace cudaredist {
namespace {

/// Lists the "NAME=entry" that we added, so that the next toolkit's environment can take them out.
constexpr const char* additions_name = "CUDAREDIST_ADDED";

class Editor {
 public:
  explicit Editor(const Variables& environment) : environment_(environment) {}

  void set(const std::string& name, const std::string& value) {
    assignments_.emplace_back(name, value);
  }

  /// `first`, then the present entries less the folders that have one of `telltales`, then `last`.
  void edit(const std::string& name, const Strings& first, const Strings& telltales = {},
            const Strings& last = {}) {
    const Strings present = split(environment_.get(name), path_list_separator);
    Strings entries = first;
    for (const std::string& entry : present) {
      const auto is_there = [&entry](const std::string& file) {
        return is_file(join_path(entry, file));
      };
      if (!has(first, entry) && std::none_of(telltales.begin(), telltales.end(), is_there))
        entries.push_back(entry);
    }
    append(entries, last);
    for (const std::string& entry : entries) {
      if (!has(present, entry)) additions_.push_back(fmt::format("{}={}", name, entry));
    }
    set(name, join(entries, path_list_separator));
  }

  void prepend_flag(const std::string& name, const std::string& flag) {
    additions_.push_back(fmt::format("{}={}", name, flag));
    set(name, std::string(trim(flag + " " + environment_.get(name))));
  }

  Assignments finish(const Variables& present) {
    for (const std::string& assignment : present.assignments()) {
      const std::string name = assignment.substr(0, assignment.find('='));
      const auto is_it = [&name](const auto& made) { return made.first == name; };
      if (present.get(name) != environment_.get(name) &&
          std::none_of(assignments_.begin(), assignments_.end(), is_it)) {
        set(name, environment_.get(name));
      }
    }
    set(additions_name, join(additions_, ";"));
    return assignments_;
  }

 private:
  const Variables& environment_;
  Assignments assignments_;
  Strings additions_;
};

/// The headers by which a folder is known to be a CUDA library's.
Strings library_headers() {
  Strings headers{};
  for (const Component& component : all_components()) {
    if (!component.package().is_product() && !component.is(Component::CommonName))
      append(headers, split(component.headers, " "));
  }
  return headers;
}

/// A folder whose nvcc only says that the toolkit has none, to stand before another toolkit's.
std::string make_refusing_nvcc(const View& view) {
  Inventory& inventory = view.inventory();
  const std::string reason =
      fmt::format("CUDA {} in {} has no usable nvcc. Fix: {}", inventory.version().text(),
                  inventory.toolkit().main->root,
                  install_advice(inventory, inventory.missing({&component_named("nvcc")})));
  std::string folder = join_path(view.own_folder(), "without-compiler");
  write_guarded_file(folder + "/reason.txt", reason + "\n");
  if (host_is_windows) {
    write_program(folder + "/nvcc.bat", "@type \"%~dp0reason.txt\" 1>&2\r\n@exit /b 1\r\n");
  } else {
    write_program(folder + "/nvcc",
                  "#!/bin/sh\ncommand -p cat \"${0%/*}/reason.txt\" >&2\nexit 1\n");
  }
  return folder;
}

void edit_for_programs(Editor& editor, const View& view, const Strings& loaded) {
  const Context& context = view.inventory().context();
  Strings programs = context.without_system_folders({join_path(view.folder(), "bin")});
  // /usr/bin cannot go first, so the toolkits before it have to go.
  const bool system_nvcc = programs.empty() && !view.compiler().empty();
  if (view.compiler().empty() && !context.environment.find_program("nvcc").empty())
    programs.insert(programs.begin(), make_refusing_nvcc(view));
  if (context.target.windows()) append(programs, loaded);
  editor.edit("PATH", programs, system_nvcc ? Strings{"nvcc.profile"} : Strings());

  // Left to itself, nvcc would build for the host, with whatever runtime it finds for that.
  if (context.target.cross && !context.target.windows() && named_by_nvcc_options(context).empty()) {
    const std::string& named = context.environment.get("CUDAHOSTCXX");
    const std::string usual = fmt::format("{}-g++", context.target.platform().triplet);
    editor.prepend_flag("NVCC_PREPEND_FLAGS", "-ccbin=" + (named.empty() ? usual : named));
  }
}

}  // namespace

Variables without_earlier_additions(Variables environment) {
  for (const std::string& addition : split(environment.get(additions_name), ";")) {
    const std::string name = addition.substr(0, addition.find('='));
    const std::string separator = ends_with(name, "_FLAGS") ? " " : path_list_separator;
    const auto enclosed = [&separator](std::string_view text) {
      return fmt::format("{0}{1}{0}", separator, text);
    };
    const std::string rest = replace_all(enclosed(environment.get(name)),
                                         enclosed(text_after(addition, "=")), separator);
    environment.set(name, rest.size() > 2 ? rest.substr(1, rest.size() - 2) : "");
  }
  return environment;
}

Assignments toolkit_environment(const View& view, const SideFolders& folders,
                                const Variables& present) {
  Inventory& inventory = view.inventory();
  const Context& context = inventory.context();
  const Components all = all_products();
  Editor editor(context.environment);
  for (const char* name : {"CUDA_HOME", "CUDA_PATH", "CUDAToolkit_ROOT"})
    editor.set(name, view.folder());
  editor.set("CUDARedist_ROOT", join(inventory.toolkit().roots(), ";"));
  editor.set("CUDACXX",
             view.compiler().empty() ? view.own_folder() + no_compiler : view.compiler());
  for (const char* name : {"cudnn", "nccl"}) {
    const std::string variable = upper_case(name) + "_ROOT";
    if (inventory.find(name) != nullptr && context.environment.get(variable).empty())
      editor.edit(variable, {folders.products});
  }
  const Strings loaded = context.without_system_folders(view.runtime_library_dirs(all));
  edit_for_programs(editor, view, loaded);
  editor.edit("PKG_CONFIG_PATH", {update_pkg_config(view, folders)});

  const Strings includes = context.without_system_folders(view.include_dirs(all));
  Strings linked{view.library_folder()};
  if (is_folder(folders.products))
    linked.push_back(join_path(folders.products, context.target.platform().library_folder()));
  if (const Item* driver = inventory.find("cuda_driver"))
    add_unique(linked, parent_path(view.file_of(*driver)));
  linked = context.without_system_folders(linked);
  if (context.target.windows()) {
    editor.edit("INCLUDE", includes, {runtime_header_name});
    editor.edit("LIB", linked, {"cudart.lib"});
    return editor.finish(present);
  }
  editor.edit("CPATH", includes, library_headers());
  for (const char* name : {"C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"}) {
    if (!folders.fence.empty()) editor.edit(name, {}, {runtime_header_name}, {folders.fence});
  }
  editor.edit("LIBRARY_PATH", linked, {"libcudart_static.a", "../libcudart_static.a"});
  if (!context.target.cross) editor.edit("LD_LIBRARY_PATH", loaded, {"../stubs/libcuda.so"});
  return editor.finish(present);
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
