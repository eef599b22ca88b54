#include "discover/python.h"

#include "base/files.h"
#include "discover/layouts.h"
#include "discover/places.h"

namespace cudaredist {
namespace {

int framework_major(Context& context, const std::string& site, const std::string& name) {
  if (name == "torch") {
    // The line reads "cuda: Optional[str] = '12.8'", or has None in a build for the CPU.
    const std::string source = read_file(join_path(site, "torch/version.py"));
    const std::string_view line = text_after(source, "\ncuda");
    if (!line.empty())
      return Version::leading(text_after(line.substr(0, line.find('\n')), "'")).major_part();
  }
  const int named = Version::leading(text_after(name, "_cuda")).major_part();
  if (named != 0) return named;
  // Otherwise its runtime wheels tell, unless those of two majors are installed.
  const Prefixes& wheels = read_prefix(context, site).prefixes;
  return wheels.size() == 1 ? wheels[0]->cuda.major_part() : 0;
}

}  // namespace

Strings site_packages_of_python(const std::string& python) {
  if (!is_absolute(python)) return {};
  // The link is what tells a venv from the Python that it was made with.
  const std::string versioned = file_name(real_path(python));
  Strings sites;
  for (const std::string& prefix : {parent_path(python, 2), parent_path(python)})
    append(sites, site_packages_of(prefix, contains(versioned, "python3.") ? versioned : ""));
  return sites;
}

Strings virtual_environments(const Context& context) {
  const std::string active = context.paths.absolute(context.environment.get("VIRTUAL_ENV"));
  if (active.empty()) return {};
  Strings environments{active};
  for (const std::string& line : split(read_file(active + "/pyvenv.cfg"), "\n")) {
    if (starts_with(line, "extends-environment"))
      environments.push_back(clean_path(text_after(line, "=")));
  }
  return environments;
}

Strings active_site_packages(const Context& context) {
  Strings prefixes = virtual_environments(context);
  append(prefixes, context.paths.list(context.environment.get("CONDA_PREFIX")));
  Strings sites;
  for (const std::string& prefix : prefixes) append(sites, site_packages_of(prefix));
  return sites;
}

Strings isolated_site_packages(const Context& context) {
  const auto is_isolated = [](const std::string& path) {
    return contains(path, "build-env-") || contains(path, "/builds-v");
  };
  Strings sites;
  if (is_isolated(context.inputs.own_site_packages))
    sites.push_back(context.inputs.own_site_packages);
  for (const std::string& programs : context.environment.folders("PATH")) {
    if (is_isolated(programs)) append(sites, site_packages_of(parent_path(programs)));
  }
  return sites;
}

std::vector<Framework> frameworks_in(Context& context, const Strings& sites) {
  std::vector<Framework> found;
  for (const std::string& site : sites) {
    Strings names;
    for (const char* name : {"torch", "tensorflow"}) {
      if (is_folder(join_path(site, name))) names.emplace_back(name);
    }
    // These two have the CUDA major in the name of their package.
    for (const std::string& entry :
         is_folder(site + "/cupy") || is_folder(site + "/jax") ? sorted_names(site) : Strings()) {
      const std::string name = entry.substr(0, entry.find('-'));
      if (starts_with(name, "cupy_cuda") ||
          (starts_with(name, "jax_cuda") && ends_with(name, "plugin")))
        add_unique(names, name);
    }
    for (const std::string& name : names) {
      if (const int major = framework_major(context, site, name))
        found.push_back({name, site, major});
    }
  }
  return found;
}

std::vector<Framework> find_frameworks(Context& context) {
  const Inputs& inputs = context.inputs;
  Strings named = context.paths.list(inputs.torch_dir);
  append(named, context.paths.list(inputs.prefix_path));
  Strings sites;
  for (const std::string& path : named) {
    const size_t torch = (path + "/").rfind("/torch/");
    if (torch != std::string::npos) sites.push_back(path.substr(0, torch));
  }
  append(sites, isolated_site_packages(context));
  for (const std::string& python : {inputs.python, inputs.python3})
    append(sites, site_packages_of_python(clean_path(python)));
  // The environment that CUDARedist is installed in need not be activated.
  append(sites, active_site_packages(context));
  sites.push_back(inputs.own_site_packages);
  Strings distinct;
  for (const std::string& site : sites) add_folder(distinct, site);
  return frameworks_in(context, distinct);
}

std::string own_site_packages(const std::string& folder) {
  const std::string environment = parent_path(folder);
  Strings sites{parent_path(folder, 4)};
  if (file_name(folder) != "CUDARedist") append(sites, site_packages_of(environment));
  for (const std::string& site : sites) {
    if (is_file(site + "/cudaredist/__init__.py")) return site;
  }
  return {};
}

}  // namespace cudaredist
