#include "select/advice.h"

#include "base/files.h"
#include "catalog/releases.h"

namespace cudaredist {
namespace {

using Kind = Component::Kind;

std::string conda_name(const Component& component, const Version& cuda) {
  const Package& package = component.package();
  if (package.conda.empty()) return {};
  if (package.name == "culibos" && cuda.major_part() < 13) return "cuda-cudart-static";
  if (package.name == "ptx" && cuda < Version{{12, 9}}) return "cuda-nvcc";
  const bool own_package = component.kind == Kind::Static && !package.is_product() &&
                           ends_with(component.name, "_static") && package.name != "ptx" &&
                           package.name != "nvml";
  return own_package ? conda_base_name(package) + "-static" : std::string(package.conda);
}

std::string wheel_name(const Component& component, const Version& cuda) {
  const int major = cuda.major_part();
  const Package& package = component.package().shipped_in(major);
  // Of the static libraries, wheels have only the runtime's; before CUDA 13 they have no compiler.
  const bool in_wheels = component.kind == Kind::Static
                             ? has(Strings{"cudart", "culibos", "cuxxfilt"}, package.name) ||
                                   component.package_name == "ptx"
                             : major >= 13 ||
                                   (component.kind != Kind::Tool && component.name != "cicc") ||
                                   component.name == "ptxas";
  if (package.wheel.empty() || !in_wheels) return {};
  std::string name(package.wheel);
  if (major < 13 || package.is_product()) name += fmt::format("-cu{}", major);
  if (package.follows_cuda_release() || package.name == "nvjitlink" ||
      (package.name == "cccl" && cuda < Version{{13, 3}})) {
    return fmt::format("{}=={}.*", name, cuda.text());
  }
  return major >= 13 && package.follows_cuda_major() ? fmt::format("{}=={}.*", name, major) : name;
}

/// One name for each of `components`; none at all if one of them has no package.
Strings package_names(const Components& components, const Version& cuda,
                      std::string (*name_of)(const Component&, const Version&)) {
  Strings names;
  for (const Component* component : components) {
    const std::string name = name_of(*component, cuda);
    if (name.empty()) return {};
    add_unique(names, shell_word(name));
  }
  return names;
}

std::string pip_command(const std::string& site_packages) {
  for (const std::string& python : {parent_path(site_packages, 3) + "/bin/python",
                                    parent_path(site_packages, 2) + "/Scripts/python.exe"}) {
    if (ends_with(site_packages, "-packages") && is_file(python))
      return shell_word(python) + " -m pip install";
  }
  return "pip install";
}

std::string manager_advice(Inventory& inventory, const Components& components,
                           const Version& cuda) {
  const Prefix& main = *inventory.toolkit().main;
  Strings names;
  if (main.layout == Layout::Conda && cuda.major_part() != 11) {
    names = package_names(components, cuda, conda_name);
    if (cuda.known() && !names.empty()) names.push_back("cuda-version=" + cuda.text());
    return names.empty()
               ? ""
               : fmt::format("conda install -p {} {}", shell_word(main.root), join(names, " "));
  }
  if (main.layout == Layout::Wheels) {
    const Version generation{{file_name(main.root) == "cu13" ? 13 : 12}};
    names = package_names(components, cuda.known() ? cuda : generation, wheel_name);
    return names.empty() ? ""
                         : fmt::format("{} {}", pip_command(main.records_dir), join(names, " "));
  }
  if (main.layout == Layout::Debian) {
    names =
        package_names(components, cuda, [](const Component& component, const Version& /*cuda*/) {
          return std::string(component.package().debian);
        });
    return names.empty() ? "" : "sudo apt install " + join(names, " ");
  }
  return {};
}

}  // namespace

Strings archives_for(const Components& components, const Version& cuda) {
  Strings archives;
  for (const Component* component : components) {
    const Strings keys = split(component->package().shipped_in(cuda.major_part()).archives, " ");
    if (!keys.empty())
      add_unique(archives, keys[keys[0] == "cuda_cccl" && cuda >= Version{{13, 3}} ? 1 : 0]);
  }
  return archives;
}

std::string download_advice(const Context& context, const VersionRange& range,
                            const Components& components) {
  std::string release = "RELEASE";
  for (const Release& known : all_releases()) {
    if (range.accepts(known.version())) release = known.newest;
  }
  if (context.caller == Context::Caller::Module) return context.setting("FETCH", release);
  Strings names;
  for (const Component* component : components) {
    if (!component->is(Component::Internal) && !component->package().is_product())
      names.emplace_back(component->name);
  }
  return "cudaredist fetch " + release + (names.empty() ? "" : " --components " + join(names, ","));
}

std::string platform_advice(Inventory& inventory) {
  const Context& context = inventory.context();
  const std::string download =
      download_advice(context, VersionRange::parse("=" + inventory.toolkit().cuda().text()), {});
  return fmt::format("name a toolkit for {} with {}, or download one with {}",
                     context.target.platform().name, context.input_name("ROOT"), download);
}

std::string install_advice(Inventory& inventory, const Components& components) {
  const Context& context = inventory.context();
  Version cuda = inventory.toolkit().cuda();
  if (!cuda.known()) cuda = inventory.version_of_compiler().release();

  for (const Component* component : components) {
    if (component->absence_from(cuda).empty()) continue;
    if (!component->successor.empty())
      return fmt::format("use {} in place of {}", component->successor, component->name);
    return fmt::format("use a CUDA release that has {}", component->name);
  }
  Components needed = components;
  if (!inventory.compiler_drift().empty() && has(needed, &component_named("nvcc"))) {
    add_unique(needed, &component_named("crt"));
  }
  // Nobody wants to learn of the next missing package only after installing this one.
  const Component* cccl = &component_named("cccl");
  if (has(needed, &component_named("crt")) && cuda.major_part() >= 12 &&
      inventory.find(*cccl) == nullptr) {
    add_unique(needed, cccl);
  }
  for (const Component* component : needed) {
    const Package& package = component->package();
    if (inventory.source_of(package).rooted) {
      return fmt::format("point CUDARedist_{}_ROOT at a {} for CUDA {}", component->name,
                         package.name, cuda.major_part());
    }
  }

  const std::string order = context.input("CUDARedist_FETCH");
  for (const Component* component : needed) {
    const Package& package = component->package();
    if (is_on(order) && package.is_product() && !package.archives.empty())
      return fmt::format("add {}=RELEASE to what is fetched, which is now {}", package.name, order);
  }
  std::string advice = manager_advice(inventory, needed, cuda);
  if (!advice.empty()) return advice;
  for (const Component* component : needed) {
    if (!component->package().is_product()) continue;
    return fmt::format("install {} for CUDA {}, and name it with {}", component->package().name,
                       cuda.major_part(),
                       context.setting(fmt::format("{}_ROOT", component->name), "FOLDER"));
  }
  const Strings archives =
      archives_for(needed, cuda.known() ? cuda : all_releases().back().version());
  Components whole = inventory.wanted();
  for (const Component* component : components) add_unique(whole, component);
  const std::string download =
      download_advice(context, VersionRange::parse(cuda.known() ? "=" + cuda.text() : ""), whole);
  if (inventory.toolkit().layout() == Layout::Wheels) {
    return fmt::format("no wheel has that; download a toolkit that does ({}) with {}",
                       enumerate(archives), download);
  }
  return fmt::format("add NVIDIA's {} {} {}, or download a toolkit with {}",
                     cuda.known() ? cuda.text() : "CUDA",
                     archives.size() == 1 ? "package" : "packages", enumerate(archives), download);
}

}  // namespace cudaredist
