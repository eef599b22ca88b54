#include "protocol/module_request.h"

#include "base/error.h"
#include "base/fields.h"
#include "catalog/components.h"
#include "discover/python.h"

namespace cudaredist {
namespace {

template <typename Enum>
Enum read_choice(FieldReader& field, const char* name, const Strings& spellings) {
  std::string value;
  field(name, value);
  const auto found =
      std::find(spellings.begin(), spellings.end(), value.empty() ? spellings[0] : value);
  if (found == spellings.end()) throw Error(fmt::format("Its {} is unknown.", name));
  return static_cast<Enum>(found - spellings.begin());
}

/// For CMake's CMAKE_FIND_USE_* switches, which are on unless they are set.
bool read_switched_off(FieldReader& field, const char* name) {
  std::string value;
  field(name, value);
  return !value.empty() && !is_on(value);
}

void read_compilers(FieldReader& field, CompilerInputs& compilers) {
  field("CMAKE_CXX_COMPILER", compilers.cxx);
  field("CMAKE_CXX_COMPILER_ARG1", compilers.cxx_argument);
  field("CMAKE_CXX_COMPILER_ID", compilers.cxx_id);
  field("CMAKE_CXX_COMPILER_VERSION", compilers.cxx_version);
  field("implicit_includes", compilers.implicit_includes);
  field("CMAKE_CUDA_COMPILER", compilers.cuda);
  field("CMAKE_CUDA_HOST_COMPILER", compilers.cuda_host);
  field("CMAKE_CUDA_ARCHITECTURES", compilers.architectures);
  field("flags", compilers.flags);
  field("languages", compilers.enabled_languages);
  remove_where(compilers.enabled_languages,
               [](const std::string& name) { return name == "NONE" || !is_on(name); });
}

void read_inputs(FieldReader& field, Inputs& inputs) {
  inputs.from_module = true;
  SharedOptions& options = inputs.options;
  field("CUDARedist_PLATFORM", options.platform);
  field("CUDARedist_FETCH", options.fetch);
  field("CUDARedist_MIRROR", options.mirror);
  field("CUDARedist_LOCK_FILE", options.lock_file);
  field("CUDARedist_CACHE_DIR", options.cache_dir);
  field("CUDARedist_TIMEOUT", options.timeout);
  field("CUDARedist_VERIFY", options.verify);
  field("CUDARedist_DIAGNOSE", options.diagnose);
  field("CMAKE_SYSTEM_NAME", inputs.system.name);
  field("CMAKE_SYSTEM_PROCESSOR", inputs.system.processor);
  field("CMAKE_CXX_COMPILER_ARCHITECTURE_ID", inputs.system.compiler_processor);
  field("CMAKE_SIZEOF_VOID_P", inputs.system.pointer_size);
  field("CMAKE_SYSROOT", inputs.system.sysroot);
  field("CUDARedist_ROOT", inputs.root);
  field("CUDAToolkit_ROOT", inputs.toolkit_root);
  field("legacy_root", inputs.legacy_root);
  field("root_variable", inputs.component_roots);
  field("CMAKE_PREFIX_PATH", inputs.prefix_path);
  field("include_and_library_path", inputs.include_and_library_path);
  field("Python_EXECUTABLE", inputs.python);
  field("Python3_EXECUTABLE", inputs.python3);
  field("torch_dir", inputs.torch_dir);
  field("CMAKE_SOURCE_DIR", inputs.source_dir);
  field("CMAKE_BINARY_DIR", inputs.binary_dir);
  field("CMAKE_COMMAND", inputs.cmake_command);
  field("CMAKE_GENERATOR", inputs.generator);
  field("visual_studio_toolset", inputs.visual_studio_toolset);
  field("CMAKE_VS_PLATFORM_TOOLSET_CUDA", inputs.visual_studio_cuda);
  field("kept_option", inputs.kept_options);
  field("quiet", inputs.quiet);
  inputs.skips_path = read_switched_off(field, "CMAKE_FIND_USE_SYSTEM_ENVIRONMENT_PATH");
  inputs.skips_standard_places = read_switched_off(field, "CMAKE_FIND_USE_CMAKE_SYSTEM_PATH");
  read_compilers(field, inputs.compilers);
  std::string module_dir;
  field("module_dir", module_dir);
  if (!module_dir.empty()) inputs.own_site_packages = own_site_packages(module_dir);

  // The module sends every variable that is named like a root, since only the catalog knows which
  // count.
  remove_where(inputs.component_roots, [](const auto& variable) {
    const auto names_it = [&](const Package& package) {
      return has(package.root_variables(), variable.first);
    };
    return variable.second.empty() ||
           (component_in_root_variable(variable.first).empty() && !any(all_packages(), names_it));
  });
}

}  // namespace

ModuleRequest parse_module_request(std::string_view text) {
  FieldReader field(text);
  std::string module_version;
  field("module_version", module_version);
  if (module_version != CUDAREDIST_VERSION)
    throw Error(fmt::format("It is from the module of version {}, but this probe is {}.",
                            module_version.substr(0, 20), CUDAREDIST_VERSION));

  ModuleRequest request;
  request.action = read_choice<ModuleRequest::Action>(
      field, "action",
      {"start", "find", "check_language", "enable_language", "finish", "filter_architectures"});
  request.package =
      read_choice<ModuleRequest::Package>(field, "package", {"CUDARedist", "CUDAToolkit", "CUDA"});
  read_inputs(field, request.inputs);
  field("version", request.version);
  field("required", request.required);
  field("optional", request.optional);
  field("must_be_found", request.must_be_found);
  field("names", request.names);
  field("state_dir", request.state_dir);
  field("compiler_file", request.compiler_file);
  field("overriding", request.overriding);
  field("has_cache", request.has_cache);
  field("continues", request.continues);
  field("in_project", request.in_project);
  field("in_script", request.in_script);
  field("CMAKE_SKIP_RPATH", request.skips_rpath);
  field("CMAKE_SKIP_INSTALL_RPATH", request.skips_install_rpath);
  field("SKBUILD_PLATLIB_DIR", request.wheel_root);
  field.finish();
  return request;
}

}  // namespace cudaredist
