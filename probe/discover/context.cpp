#include "discover/context.h"

#include "base/error.h"
#include "base/files.h"
#include "catalog/components.h"

namespace cudaredist {
namespace {

SharedOptions with_environment(SharedOptions options, const Variables& environment) {
  for (const auto& [value, name] : {std::pair{&options.platform, "PLATFORM"},
                                    {&options.fetch, "FETCH"},
                                    {&options.mirror, "MIRROR"},
                                    {&options.lock_file, "LOCK_FILE"},
                                    {&options.cache_dir, "CACHE_DIR"},
                                    {&options.timeout, "TIMEOUT"},
                                    {&options.verify, "VERIFY"},
                                    {&options.diagnose, "DIAGNOSE"}}) {
    *value = unquote(unquote(*value).empty() ? environment.get(std::string("CUDARedist_") + name)
                                             : *value);
  }
  return options;
}

}  // namespace

const std::string& CompilerInputs::flags_in(std::string_view variable) const {
  static const std::string none;
  for (const auto& [name, value] : flags) {
    if (name == variable) return value;
  }
  return none;
}

Context::Context(Inputs given, Variables process, const std::string& top)
    : inputs(std::move(given)),
      environment(std::move(process)),
      options(with_environment(inputs.options, environment)),
      paths({inputs.source_dir, inputs.binary_dir}, environment),
      target(inputs.system, options.platform, top),
      system{top, target.sysroot},
      runner(environment),
      component_roots(inputs.component_roots) {
  for (const auto& entry : environment.starting_with("CUDARedist_"))
    component_roots.emplace_back(entry);
  remove_where(component_roots, [](const auto& root) {
    return component_in_root_variable(root.first).empty() || unquote(root.second).empty();
  });
}

std::string cache_folder(const Context& context) {
  if (!context.options.cache_dir.empty()) return context.paths.absolute(context.options.cache_dir);
  const std::string base =
      clean_path(context.environment.get(host_is_windows ? "LOCALAPPDATA" : "XDG_CACHE_HOME"));
  if (is_absolute(base)) return join_path(base, "cudaredist");
  if (!context.environment.get("HOME").empty())
    return context.paths.absolute("~/.cache/cudaredist");
  throw Error("There is no home folder to keep a cache in.",
              setting(context, "CACHE_DIR", "FOLDER"));
}

bool is_conda_build(const Context& context) {
  const Variables& environment = context.environment;
  return is_on(environment.get("CONDA_BUILD")) && !environment.get("PREFIX").empty() &&
         !environment.get("BUILD_PREFIX").empty();
}

bool is_packager_build(const Context& context) {
  return is_conda_build(context) ||
         !(context.environment.get("NIX_BUILD_TOP") + context.environment.get("SPACK_ENV_PATH"))
              .empty();
}

bool names_a_root(const Context& context) {
  const Variables& environment = context.environment;
  return Version::leading(context.options.fetch).known() ||
         !(context.inputs.root + context.inputs.toolkit_root + environment.get("CUDARedist_ROOT") +
           environment.get("CUDAToolkit_ROOT"))
              .empty();
}

std::string input_name(const Context& context, const std::string& name) {
  return context.inputs.from_module ? "CUDARedist_" + name
                                    : "--" + replace_all(lower_case(name), "_", "-");
}

Fix setting(const Context& context, const std::string& name, const std::string& value) {
  if (context.inputs.from_module)
    return Fix::options({fmt::format("-DCUDARedist_{}={}", name, value)});
  // The command has no option for a component's root.
  if (ends_with(name, "_ROOT")) return Fix::variable("CUDARedist_" + name, value);
  return Fix::options({input_name(context, name), value});
}

}  // namespace cudaredist
