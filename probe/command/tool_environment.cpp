#include "command/tool_environment.h"

#include "base/files.h"
#include "check/host_compiler.h"
#include "command/diagnosis.h"
#include "command/flags.h"
#include "command/setup.h"
#include "select/advice.h"
#include "select/bindings.h"
#include "stage/folders.h"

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

  /// `first`, then the present entries less the folders that have one of `marker_files`.
  void edit(const std::string& name, const Strings& first, const Strings& marker_files = {}) {
    const Strings present = split(environment_.get(name), path_list_separator);
    Strings entries = first;
    for (const std::string& entry : present) {
      const auto is_there = [&entry](const std::string& file) {
        return is_file(join_path(entry, file));
      };
      if (!has(first, entry) && !any(marker_files, is_there)) entries.push_back(entry);
    }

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
      if (present.get(name) != environment_.get(name) && !any(assignments_, is_it)) {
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

/// A linker that gives an RPATH to what links the toolkit's shared libraries, and to nothing else.
/// LD_RUN_PATH would not do: any -rpath switches it off, and it breaks static PIE programs.
std::string stage_linker(const View& view) {
  Strings patterns;
  for (const Item* item : view.inventory.items()) {
    if (item->component->kind == Component::Kind::Shared)
      patterns.push_back(fmt::format("-l{0} | *lib{0}.so*", library_stem(file_name(item->file))));
  }
  FilePlan plan;
  plan.script("ld", fmt::format(R"(#!/bin/sh
for word do
  case $word in {}) [ -z "$CUDAREDIST_RPATH" ] || set -- "$@" -rpath "$CUDAREDIST_RPATH"; break ;; esac
done
PATH=${{PATH#*"${{0%/*}}":}} exec "${{0##*/}}" "$@"
)",
                                join(patterns, " | ")));
  return apply_beside(view, "linker", plan);
}

void edit_for_programs(Editor& editor, const View& view, const Strings& loaded) {
  const Context& context = view.inventory.context();
  Strings programs = context.system.left_out_of({join_path(view.folder, "bin")});
  // /usr/bin cannot go first, and a toolkit without nvcc must not let another's step in.
  if (!host_is_windows && (programs.empty() || view.compiler().empty()))
    programs = {view.tools_folder()};
  const bool adds_rpath = !host_is_windows && !context.target.cross &&
                          !is_packager_build(context) && !loaded.empty() &&
                          view.inventory.find(*known().cudart) != nullptr &&
                          !context.environment.find_program("ld").empty();
  if (adds_rpath) programs.push_back(stage_linker(view));
  editor.set("CUDAREDIST_RPATH", adds_rpath ? join(rpath(view, all_products()), ":") : "");
  if (context.target.windows()) append(programs, loaded);
  editor.edit("PATH", programs,
              host_is_windows && view.compiler().empty() ? Strings{"nvcc.exe"} : Strings());
}

void edit_for_compilers(Editor& editor, const View& view) {
  const Context& context = view.inventory.context();
  editor.set("CUDACXX", view.compiler().empty() ? view.home + no_compiler : view.compiler());
  // Python's build tools pass these to CMake.
  const std::string modules = own_module_folder();
  if (!modules.empty() &&
      !contains(context.environment.get("CMAKE_ARGS"), "CMAKE_PROJECT_TOP_LEVEL_INCLUDES"))
    editor.prepend_flag("CMAKE_ARGS", shell_word("-DCMAKE_PROJECT_TOP_LEVEL_INCLUDES=" + modules +
                                                 "/CUDARedistOverride.cmake"));
  if (view.compiler().empty() || context.target.windows()) return;
  const HostCompiler host = host_compiler_for(view.inventory);
  if (!host.note().empty()) print(stderr, host.note() + "\n");
  if (host.must_be_named()) {
    editor.prepend_flag("NVCC_PREPEND_FLAGS", "-ccbin=" + host.path);
  }
}

}  // namespace

Variables without_earlier_additions(Variables environment) {
  for (const std::string& addition : split(environment.get(additions_name), ";")) {
    const std::string name = addition.substr(0, addition.find('='));
    const std::string separator =
        ends_with(name, "_FLAGS") || name == "CMAKE_ARGS" ? " " : path_list_separator;
    const auto enclosed = [&separator](std::string_view text) {
      return fmt::format("{0}{1}{0}", separator, text);
    };
    const std::string rest = replace_all(enclosed(environment.get(name)),
                                         enclosed(text_after(addition, "=")), separator);
    environment.set(name, rest.size() > 2 ? rest.substr(1, rest.size() - 2) : "");
  }
  return environment;
}

Assignments toolkit_environment(const View& view, const Variables& present) {
  Inventory& inventory = view.inventory;
  const Context& context = inventory.context();
  const Components all = all_products();
  Editor editor(context.environment);
  for (const char* name : {"CUDA_HOME", "CUDA_PATH", "CUDAToolkit_ROOT"})
    editor.set(name, view.folder);
  editor.set("CUDARedist_ROOT", join(inventory.toolkit().roots(), ";"));
  edit_for_compilers(editor, view);
  for (const Component* product : {known().cudnn, known().nccl}) {
    const std::string variable = upper_case(product->name) + "_ROOT";
    if (inventory.find(*product) != nullptr && context.environment.get(variable).empty())
      editor.edit(variable, {view.products_folder()});
  }
  const Strings loaded = context.system.left_out_of(runtime_library_dirs(view, all));
  edit_for_programs(editor, view, loaded);
  editor.edit("PKG_CONFIG_PATH", {update_pkg_config(view)});

  const Strings includes = context.system.left_out_of(include_dirs(view, all));
  Strings linked{view.library_folder()};
  if (is_folder(view.products_folder()))
    linked.push_back(join_path(view.products_folder(), context.target.platform().library_folder()));
  if (const Item* driver = inventory.find(*known().cuda_driver))
    add_unique(linked, parent_path(view.file_of(*driver)));
  linked = context.system.left_out_of(linked);
  if (context.target.windows()) {
    editor.edit("INCLUDE", includes, {runtime_header_name});
    editor.edit("LIB", linked, {"cudart.lib"});
    return editor.finish(present);
  }
  // These two come after a project's own -isystem, and before the system's folders.
  for (const char* name : {"C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    editor.edit(name, includes, {runtime_header_name});
  editor.edit("CPATH", {}, library_headers());
  editor.edit("LIBRARY_PATH", linked, {"libcudart_static.a", "../libcudart_static.a"});
  if (!context.target.cross) editor.edit("LD_LIBRARY_PATH", loaded, {"../stubs/libcuda.so"});
  return editor.finish(present);
}

}  // namespace cudaredist
