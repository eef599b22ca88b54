#include "discover/context.h"

#include "base/error.h"
#include "base/files.h"
#include "catalog/components.h"

namespace cudaredist {

Context::Context(Caller called_by, Variables settings, Variables process, std::string top)
    : caller(called_by),
      variables(std::move(settings)),
      environment(std::move(process)),
      system_root(std::move(top)),
      target(read_target()),
      runner(environment, answers_file()) {
  for (const Variables* scope : {&variables, &environment}) {
    for (const auto& [name, value] : scope->starting_with("CUDARedist_")) {
      if (!component_in_root_variable(name).empty() && !unquote(value).empty())
        component_roots.emplace_back(name, value);
    }
  }
}

std::string Context::answers_file() const {
  const std::string& state = variables.get("state_dir");
  if (!state.empty()) return join_path(state, "answers");
  try {
    return caller == Caller::Command ? join_path(cache_folder(), "v1/answers") : "";
  } catch (const Error&) {
    return {};  // Without a cache, programs are just asked again.
  }
}

Target Context::read_target() const {
  Target found;
  const std::string& named_system = variables.get("CMAKE_SYSTEM_NAME");
  const std::string system = named_system.empty() ? host_system() : named_system;
  std::string processor = variables.get("CMAKE_CXX_COMPILER_ARCHITECTURE_ID");
  if (platforms_of(system, processor).empty()) processor = variables.get("CMAKE_SYSTEM_PROCESSOR");
  if (processor.empty()) processor = host_processor();

  found.platforms = platforms_of(system, processor);
  found.description = fmt::format("{} on {}", system, processor);
  if (variables.get("CMAKE_SIZEOF_VOID_P") == "4") {
    found.platforms.clear();
    found.description = "32-bit " + found.description;
  }
  const std::string named = input("CUDARedist_PLATFORM");
  if (!named.empty()) {
    const Platform* platform = &platform_named(named);
    if (!named_system.empty() && !has(found.platforms, platform) &&
        !variables.get("CMAKE_SIZEOF_VOID_P").empty()) {
      throw Error(
          fmt::format("CUDARedist_PLATFORM is {}, but this project is compiled for {}.\n"
                      "Fix: give a CMAKE_TOOLCHAIN_FILE for {}, or unset CUDARedist_PLATFORM.",
                      platform->name, found.description, platform->name));
    }
    found.platforms = {platform};
  }
  if (found.platforms.empty()) return found;

  found.cross = !has(platforms_of(host_system(), host_processor()), &found.platform());
  found.sysroot = real_path(variables.get("CMAKE_SYSROOT"));
  if (found.platforms.size() > 1) {
    const std::string machine = found.cross ? found.sysroot : system_root;
    if (found.cross && machine.empty()) {
      found.ambiguous = true;
    } else if (is_file(machine + "/etc/nv_tegra_release")) {
      std::swap(found.platforms[0], found.platforms[1]);
    }
  }
  return found;
}

std::string Context::input(const std::string& name) const {
  const std::string_view value = unquote(variables.get(name));
  return std::string(value.empty() ? unquote(environment.get(name)) : value);
}

std::string Context::absolute(std::string_view typed) const {
  std::string path = clean_path(typed);
  if (path == "~" || starts_with(path, "~/")) {
    path = clean_path(environment.get(host_is_windows ? "USERPROFILE" : "HOME") + path.substr(1));
  }
  if (path.empty() || is_absolute(path)) return path;
  // A build tool reruns CMake from elsewhere, so the folders that stay the same come first.
  Strings bases;
  for (const std::string& base :
       {variables.get("CMAKE_SOURCE_DIR"), variables.get("CMAKE_BINARY_DIR"), current_folder()}) {
    if (!base.empty()) bases.push_back(base);
  }
  for (const std::string& base : bases) {
    if (!real_path(join_path(base, path)).empty()) return join_path(base, path);
  }
  return join_path(bases.empty() ? "/" : bases[0], path);
}

std::string Context::local_path(std::string_view typed, const std::string& what) const {
  if (contains(typed, "://"))
    throw UsageError(fmt::format("{} takes a path on this machine, not a URL.", what));
  return absolute(typed);
}

Strings Context::path_list(std::string_view typed) const {
  const auto pieces = [this](std::string_view text, std::string_view separator) {
    const bool one_folder = contains(text, separator) && is_folder(absolute(text));
    return one_folder ? Strings{std::string(text)} : split(text, separator);
  };
  Strings paths;
  for (const std::string& entry : pieces(unquote(typed), ";")) {
    for (const std::string& piece : pieces(unquote(entry), path_list_separator)) {
      std::string path = absolute(piece);
      if (!path.empty()) paths.push_back(std::move(path));
    }
  }
  return paths;
}

Strings Context::system_roots() const {
  Strings roots;
  if (!target.sysroot.empty() && target.sysroot != "/") roots.push_back(target.sysroot);
  roots.push_back(system_root);
  return roots;
}

bool Context::is_system_folder(const std::string& folder) const {
  for (const std::string& root : system_roots()) {
    if (!starts_with(folder, root)) continue;
    std::string_view rest = std::string_view(folder).substr(root.size());
    if (starts_with(rest, "/usr")) rest.remove_prefix(4);
    if (ends_with(rest, "-linux-gnu")) rest = rest.substr(0, rest.rfind('/'));
    if (rest == "/include" || rest == "/lib" || rest == "/lib64" || rest == "/bin") return true;
  }
  return false;
}

Strings Context::without_system_folders(const Strings& folders) const {
  Strings kept;
  for (const std::string& folder : folders) {
    if (!is_system_folder(folder)) kept.push_back(folder);
  }
  return kept;
}

Strings Context::implicit_folders(const char* kind) const {
  Strings folders;
  for (const char* language : {"CUDA", "CXX", "C"}) {
    const std::string name = fmt::format("CMAKE_{}_IMPLICIT_{}_DIRECTORIES", language, kind);
    for (const std::string& folder : split(variables.get(name), ";")) add_unique(folders, folder);
  }
  return folders;
}

Strings Context::compilers_include_folders() const {
  const Strings known = implicit_folders("INCLUDE");
  const std::string top = system_roots()[0];
  return known.empty() ? Strings{top + "/usr/local/include", top + "/usr/include"} : known;
}

bool Context::searches(const std::string& name) const {
  return variables.get(name).empty() || is_on(variables.get(name));
}

std::string Context::cache_folder() const {
  const std::string named = input("CUDARedist_CACHE_DIR");
  if (!named.empty()) return absolute(named);
  const std::string base =
      clean_path(environment.get(host_is_windows ? "LOCALAPPDATA" : "XDG_CACHE_HOME"));
  if (is_absolute(base)) return join_path(base, "cudaredist");
  if (!environment.get("HOME").empty()) return absolute("~/.cache/cudaredist");
  throw Error("There is no home folder to keep a cache in.\nFix: " +
              setting("CACHE_DIR", "FOLDER"));
}

std::string Context::input_name(const std::string& name) const {
  if (caller == Caller::Module) return "CUDARedist_" + name;
  return "--" + replace_all(lower_case(name), "_", "-");
}

std::string Context::setting(const std::string& name, const std::string& value) const {
  if (caller == Caller::Module) return fmt::format("-D{}={}", input_name(name), shell_word(value));
  if (ends_with(name, "_ROOT"))
    return fmt::format("export CUDARedist_{}={}", name, shell_word(value));
  return fmt::format("{} {}", input_name(name), shell_word(value));
}

}  // namespace cudaredist
