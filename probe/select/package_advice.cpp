#include "select/package_advice.h"

#include "base/files.h"
#include "catalog/package_names.h"
#include "discover/python.h"

namespace cudaredist {
namespace {

/// One name for each of `components`; none at all if one of them has no package.
Strings package_names(const Context& context, Manager manager, const Components& components,
                      const Version& cuda) {
  Strings names;
  for (const Component* component : components) {
    const std::string name =
        package_to_install(manager, *component, cuda, context.target.platform());
    if (name.empty()) return {};
    // conda's nvcc brings the rest of the compiler.
    const bool brought = manager == Manager::Conda && has(components, known().nvcc) &&
                         component->package().role == Package::Role::Compiler;
    if (!brought || component == known().nvcc) add_unique(names, name);
    // Its packages of static libraries have no headers.
    if (manager == Manager::Conda && component->kind == Component::Kind::Static &&
        !component->headers.empty())
      add_unique(names, package_to_install(manager, lead_component(component->package()), cuda,
                                           context.target.platform()));
  }
  return names;
}

Fix pip_advice(const Context& context, const std::string& site, Strings arguments) {
  if (any(isolated_site_packages(context),
          [&](const std::string& isolated) { return same_file(isolated, site); })) {
    remove_where(arguments, [](const std::string& word) { return starts_with(word, "--"); });
    return Fix::line("[build-system] requires in pyproject.toml",
                     fmt::format("\"{}\"", join(arguments, R"(", ")")));
  }
  // Asked to add to a --target folder, pip would replace all of nvidia/ in it.
  const auto is_installed = [&](const std::string& name) {
    return is_file(fmt::format("{}/{}/INSTALLER", site, name));
  };
  if (!ends_with(site, "-packages") && any(list_folder(site), is_installed))
    return "this folder is no environment, so use uv: " +
           Fix::command({"uv", "pip", "install", "--target", site}, arguments);
  for (const auto& [levels, program] : {std::pair{3, "/bin/python"}, {2, "/Scripts/python.exe"}}) {
    const std::string prefix = parent_path(site, levels);
    const std::string python = prefix + program;
    if (!ends_with(site, "-packages") || !is_file(python)) continue;
    // uv and pixi make environments without pip.
    if (!is_folder(site + "/pip")) {
      if (contains(read_file(prefix + "/pyvenv.cfg"), "\nuv =") ||
          !context.environment.find_program("uv").empty())
        return Fix::command({"uv", "pip", "install", "--python", python}, arguments);
      if (is_folder(prefix + "/conda-meta"))
        return Fix::command({"pip", "--python", python, "install"}, arguments);
    }
    return Fix::command({python, "-m", "pip", "install"}, arguments);
  }
  return Fix::command({"pip", "install"}, arguments);
}

/// pixi adds packages to a feature, and only the default environment follows by itself.
Fix pixi_advice(const std::string& project, const std::string& environment, const Strings& names) {
  if (environment == "default")
    return Fix::command({"pixi", "add", "--manifest-path", project}, names);
  const std::string manifest =
      read_file(project + "/pixi.toml") + read_file(project + "/pyproject.toml");
  std::string feature = environment;
  for (const std::string& line : split(text_after(manifest, "environments]"), "\n")) {
    const Strings features = split(text_after(line, "["), "\"',]}");
    if (trim(line.substr(0, line.find('='))) != environment || features.empty()) continue;
    feature = features[0];
    break;
  }
  return Fix::command({"pixi", "add", "--manifest-path", project, "--feature", feature}, names) +
         (user_shell() == Shell::PowerShell ? "; " : " && ") +
         Fix::command({"pixi", "install", "--manifest-path", project, "-e", environment});
}

Fix conda_advice(const Context& context, const std::string& prefix, const Strings& names) {
  if (ends_with(parent_path(prefix), "/.pixi/envs"))
    return pixi_advice(parent_path(prefix, 3), file_name(prefix), names);
  // The shell function of an activated micromamba is not on PATH, but its program is in MAMBA_EXE.
  std::string program = context.environment.get("CONDA_EXE").empty()
                            ? file_name(context.environment.get("MAMBA_EXE"))
                            : "conda";
  for (const char* name : {"conda", "mamba", "micromamba"}) {
    if (program.empty() && !context.environment.find_program(name).empty()) program = name;
  }
  return Fix::command({program.empty() ? "conda" : program, "install", "-p", prefix}, names);
}

Strings pip_arguments(Inventory& inventory, Components components, const Version& cuda) {
  const auto record_of = [&](const Component* component) {
    return inventory.records().for_cuda(*inventory.toolkit().main, component->package(),
                                        cuda.major_part());
  };
  const auto name_of = [&](const Component* component) {
    return package_to_install(Manager::Pip, *component, cuda,
                              inventory.context().target.platform());
  };
  // The first wheels of CUDA 13.0 have cicc in the wrong place, and nvcc cannot link.
  if (has(components, known().cicc) && record_of(known().cicc).version.release() == cuda)
    return {"--upgrade",           "--force-reinstall",   "--no-deps",
            name_of(known().nvcc), name_of(known().cicc), name_of(known().crt)};

  // cuBLAS's wheel requires any NVRTC, and pip would take the newest.
  for (const Component* needed : with_needs(components, cuda.major_part(), true)) {
    const bool pinned =
        needed->package().follows_cuda_release() || needed->is_with(known().nvjitlink);
    if (pinned && needed->kind == Component::Kind::Shared && !name_of(needed).empty() &&
        needed->absence_from(cuda).empty() && !record_of(needed).version.known())
      add_unique(components, needed);
  }

  Strings options;
  Strings names;
  Strings extras;
  for (const Component* component : components) {
    const Package& package = component->package();
    const PackageRecord record = record_of(component);
    const bool lost = record.version.known() && has(inventory.missing({component}), component) &&
                      (package.is_product() || inventory.refusal(*component).empty()) &&
                      (!package.follows_cuda_release() || record.version.release() == cuda);
    // pip does nothing about a package that it lists as installed. A product that works may be
    // too old to have this part, and any other package has lost files or had them overwritten.
    const bool too_old =
        lost && package.is_product() && inventory.find(lead_component(package)) != nullptr;
    if (lost) options = too_old ? Strings{"--upgrade"} : Strings{"--force-reinstall", "--no-deps"};
    add_unique(names, lost && !too_old ? fmt::format("{}=={}.*", record.name, record.version.text())
                                       : name_of(component));
    if (!lost && is_pinned_by_toolkit_wheel(package, cuda))
      add_unique(extras, std::string(package.name));
  }
  if (!extras.empty())
    names.push_back(fmt::format("cuda-toolkit[{}]=={}.*", join(extras, ","), cuda.text()));
  append(options, names);
  return options;
}

}  // namespace

Fix recipe_advice(const Context& context, const Components& components, const Version& cuda) {
  Strings names = package_names(context, Manager::Conda, components, cuda);
  const bool compiler = has(components, known().nvcc);
  remove_where(names,
               [compiler](const std::string& name) { return compiler && name == "cuda-nvcc"; });
  const Fix build = Fix::line("the recipe's build requirements", "the compiler for cuda");
  Fix host = Fix::line("the recipe's host requirements", enumerate(names));
  if (!compiler) return host;
  return names.empty() ? build : build + ", and " + host;
}

Fix manager_advice(Inventory& inventory, const Components& components, const Version& cuda) {
  const Context& context = inventory.context();
  const Prefix& main = *inventory.toolkit().main;
  Strings names = package_names(context, main.manager(), components, cuda);
  if (names.empty()) return {};
  if (main.manager() == Manager::Conda) {
    if (is_conda_build(context)) return recipe_advice(context, components, cuda);
    if (cuda.known()) names.push_back("cuda-version=" + cuda.text());
    return conda_advice(context, main.root, names);
  }
  if (main.manager() != Manager::Pip)
    return Fix::command({"sudo", main.manager() == Manager::Apt ? "apt" : "dnf", "install"}, names);

  return pip_advice(context, main.records_dir, pip_arguments(inventory, components, cuda));
}

}  // namespace cudaredist
