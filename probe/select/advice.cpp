#include "select/advice.h"

#include "base/files.h"
#include "catalog/package_names.h"
#include "catalog/releases.h"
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

Fix command_with(Strings words, const Strings& names) {
  append(words, names);
  return Fix::command(words);
}

Fix pip_advice(const Context& context, const std::string& site, const Strings& arguments) {
  if (any(isolated_site_packages(context),
          [&](const std::string& isolated) { return same_file(isolated, site); }))
    return Fix::line("[build-system] requires in pyproject.toml",
                     fmt::format("\"{}\"", join(arguments, R"(", ")")));
  for (const auto& [levels, program] : {std::pair{3, "/bin/python"}, {2, "/Scripts/python.exe"}}) {
    const std::string python = parent_path(site, levels) + program;
    if (!ends_with(site, "-packages") || !is_file(python)) continue;
    // uv makes environments without pip.
    const bool uv = !is_folder(site + "/pip") &&
                    contains(read_file(parent_path(site, levels) + "/pyvenv.cfg"), "\nuv =");
    return command_with(uv ? Strings{"uv", "pip", "install", "--python", python}
                           : Strings{python, "-m", "pip", "install"},
                        arguments);
  }
  return command_with({"pip", "install"}, arguments);
}

Fix conda_advice(const Context& context, const std::string& prefix, const Strings& names) {
  if (const size_t pixi = prefix.rfind("/.pixi/envs/"); pixi != std::string::npos)
    return command_with({"pixi", "add", "--manifest-path", prefix.substr(0, pixi)}, names);
  // The shell function of an activated micromamba is not on PATH, but its program is in MAMBA_EXE.
  std::string program = context.environment.get("CONDA_EXE").empty()
                            ? file_name(context.environment.get("MAMBA_EXE"))
                            : "conda";
  for (const char* name : {"conda", "mamba", "micromamba"}) {
    if (program.empty() && !context.environment.find_program(name).empty()) program = name;
  }
  return command_with({program.empty() ? "conda" : program, "install", "-p", prefix}, names);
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
  }
  append(options, names);
  return options;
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
    return command_with({"sudo", main.manager() == Manager::Apt ? "apt" : "dnf", "install"}, names);

  return pip_advice(context, main.records_dir, pip_arguments(inventory, components, cuda));
}

/// For what no package of the toolkit's own manager would cure; empty if there is no such cause.
Fix special_advice(Inventory& inventory, const Component& component, const Version& cuda) {
  const Package& package = component.package();
  const Platform& platform = inventory.context().target.platform();
  if (!is_made_for(package, platform))
    return fmt::format("build without {}, which NVIDIA does not make for {}", component.name,
                       platform.name);
  if (package.is_product() && !component.successor.empty())
    return fmt::format("use {} in place of {}, which only older versions of {} have",
                       component.successor, component.name, package.name);
  if (!component.absence_from(cuda).empty()) {
    return component.successor.empty()
               ? fmt::format("use a CUDA release that has {}", component.name)
               : fmt::format("use {} in place of {}", component.successor, component.name);
  }
  if (inventory.source_of(package).rooted)
    return fmt::format("point CUDARedist_{}_ROOT at a {} for CUDA {}", component.name, package.name,
                       cuda.major_part());
  const std::string& order = inventory.context().options.fetch;
  if (Version::leading(order).known() && package.is_product() && !package.archives.empty())
    return fmt::format("add {}=RELEASE to what is fetched, which is now {}", package.name, order);
  return {};
}

}  // namespace

bool is_conda_build(const Context& context) {
  const Variables& environment = context.environment;
  return is_on(environment.get("CONDA_BUILD")) && !environment.get("PREFIX").empty() &&
         !environment.get("BUILD_PREFIX").empty();
}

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

Fix removal_advice(const Context& context, const std::string& folder, const std::string& variable) {
  const std::string words = fmt::format("remove {} from {}", folder, variable);
  if (!ends_with(variable, "PATH")) return words;
  Strings kept = split(context.environment.get(variable), path_list_separator);
  remove_where(kept, [&](const std::string& entry) { return clean_path(entry) == folder; });
  return words + ": " + Fix::variable(variable, join(kept, path_list_separator));
}

Fix fresh_advice(const Context& context, const Strings& options) {
  const Inputs& inputs = context.inputs;
  Strings words{"cmake", "--fresh", "-S", inputs.source_dir, "-B", inputs.binary_dir};
  const bool same_generator = !has(options, "-G");
  if (same_generator && !inputs.generator.empty()) append(words, {"-G", inputs.generator});
  for (const auto& [name, value] : inputs.kept_options) {
    if (is_on(value) && (same_generator || name != "CMAKE_GENERATOR_PLATFORM"))
      words.push_back(fmt::format("-D{}={}", name, value));
  }
  return command_with(words, options);
}

Fix compiler_advice(Inventory& inventory, const std::string& view) {
  const Context& context = inventory.context();
  if (!context.inputs.uses_visual_studio())
    return fresh_advice(context, {"-DCMAKE_CUDA_COMPILER=" + inventory.nvcc_path()});
  const std::string root = "-DCUDARedist_ROOT=" + join(inventory.toolkit().roots(), ";");
  if (is_folder(join_path(view, msbuild_rules_folder)))
    return fresh_advice(context, {"-T", "cuda=" + view, root});
  return "this toolkit has no rules for Visual Studio, so use Ninja from a developer prompt: " +
         fresh_advice(context, {"-G", "Ninja", root});
}

Fix download_advice(const Context& context, const VersionRange& range,
                    const Components& components) {
  std::string release = "RELEASE";
  for (const Release& listed : all_releases()) {
    if (range.accepts(listed.version())) release = listed.newest;
  }
  if (context.inputs.from_module) {
    Strings options{"-DCUDARedist_FETCH=" + release};
    // A root stays in CMake's cache, and would disagree with the download.
    if (!context.inputs.root.empty()) options.emplace_back("-UCUDARedist_ROOT");
    if (!context.inputs.toolkit_root.empty()) options.emplace_back("-UCUDAToolkit_ROOT");
    return Fix::options(options);
  }
  Strings names;
  for (const Component* component : components) {
    if (!component->is(Component::Internal) && !component->package().is_product())
      names.emplace_back(component->name);
  }
  return command_with({"cudaredist", "fetch", release},
                      names.empty() ? Strings() : Strings{"--components", join(names, ",")});
}

Fix platform_advice(Inventory& inventory) {
  const Context& context = inventory.context();
  return fmt::format("name a toolkit for {} with {}, or download one with ",
                     context.target.platform().name, input_name(context, "ROOT")) +
         download_advice(context, VersionRange::parse("=" + inventory.toolkit().cuda().text()), {});
}

Fix install_advice(Inventory& inventory, const Components& components) {
  Context& context = inventory.context();
  const bool has_headers = inventory.toolkit().cuda().known();
  const Version cuda = release_of(context, *inventory.toolkit().main);
  Components needed = components;
  if (!inventory.compiler_drift().empty() && has(needed, known().nvcc))
    add_unique(needed, known().crt);
  // Nobody wants to learn of the next missing package only after installing this one.
  if (has(needed, known().crt) && cuda.major_part() >= 12 &&
      inventory.find(*known().cccl) == nullptr)
    add_unique(needed, known().cccl);

  for (const Component* component : needed) {
    if (Fix fix = special_advice(inventory, *component, cuda); !fix.empty()) return fix;
  }
  if (Fix fix =
          manager_advice(inventory, needed, cuda.known() ? cuda : all_releases().back().version());
      !fix.empty())
    return fix;
  Strings archives;
  for (const Component* component : needed) {
    if (component->package().is_product()) {
      return fmt::format("install {} for CUDA {}, and name it with ", component->package().name,
                         cuda.major_part()) +
             setting(context, fmt::format("{}_ROOT", component->name), "FOLDER");
    }
    const std::string archive =
        archive_with(*component, cuda.known() ? cuda : all_releases().back().version());
    if (!archive.empty()) add_unique(archives, archive);
  }
  const std::string packages =
      fmt::format("NVIDIA's {} {} {}", cuda.known() ? cuda.text() : "CUDA",
                  archives.size() == 1 ? "package" : "packages", enumerate(archives));
  if (has_headers && !Version::leading(context.options.fetch).known()) {
    const bool wheels = inventory.toolkit().main->manager() == Manager::Pip;
    return (wheels ? "no wheel has that, so download " + packages + " with "
                   : "add " + packages + ", or download that with ") +
           setting(context, "FETCH", "missing");
  }
  Components whole = inventory.wanted();
  append(whole, components);
  // NVIDIA's container images set this, and those that are called "runtime" have no headers.
  const std::string& image = context.environment.get("CUDA_VERSION");
  return (has_headers || image.empty()
              ? "add " + packages
              : fmt::format("use the {}-devel image in place of this one", image)) +
         ", or download a toolkit with " +
         download_advice(context, VersionRange::parse(cuda.known() ? "=" + cuda.text() : ""),
                         whole);
}

bool is_packager_build(const Context& context) {
  return is_conda_build(context) ||
         !(context.environment.get("NIX_BUILD_TOP") + context.environment.get("SPACK_ENV_PATH"))
              .empty();
}

}  // namespace cudaredist
