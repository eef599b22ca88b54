#include "select/advice.h"

#include "base/files.h"
#include "catalog/package_names.h"
#include "catalog/releases.h"
#include "select/package_advice.h"

namespace cudaredist {
namespace {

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
  return "start afresh, and add any other options of yours: " + Fix::command(words, options);
}

Fix compiler_advice(Inventory& inventory, const std::string& view) {
  const Context& context = inventory.context();
  if (!context.inputs.uses_visual_studio())
    return fresh_advice(context, {"-DCMAKE_CUDA_COMPILER=" + inventory.nvcc_path()});
  const std::string root = "-DCUDARedist_ROOT=" + join(inventory.toolkit().roots(), ";");
  if (is_folder(join_path(view, msbuild_rules_folder)))
    return fresh_advice(context, {"-T", "cuda=" + view, root});
  return "this toolkit has no rules for Visual Studio, so it needs Ninja. In a developer prompt, " +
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
  return Fix::command({"cudaredist", "fetch", release},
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

}  // namespace cudaredist
