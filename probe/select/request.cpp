#include "select/request.h"

#include "base/error.h"
#include "base/files.h"
#include "catalog/known.h"

namespace cudaredist {

Components Request::wanted() const {
  Components all = required;
  append(all, optional);
  return all;
}

Components parse_components(std::string_view typed) {
  Components components;
  for (const std::string& name : split(unquote(typed), ",; "))
    add_unique(components, &component_typed(name));
  return components;
}

std::string CachedCompiler::nvcc() const {
  return is_clang ? toolkit_root + "/bin/nvcc" + program_suffix : path;
}

CachedCompiler read_cached_compiler(const std::string& file) {
  const std::string text = read_file(file);
  const auto value_of = [&text](const char* suffix) {
    const std::string_view rest =
        text_after(text, fmt::format("set(CMAKE_CUDA_COMPILER{} \"", suffix));
    return std::string(rest.substr(0, rest.find("\")")));
  };
  return {value_of(""), value_of("_ID") == "Clang", value_of("_TOOLKIT_ROOT"),
          Version::leading(value_of("_TOOLKIT_VERSION"))};
}

void check_component_roots(const Context& context) {
  for (const auto& [name, value] : context.component_roots) {
    try {
      if (component_typed(component_in_root_variable(name)).package_name != "cudart") continue;
    } catch (const UsageError& unknown) {
      throw UsageError(fmt::format("{} is set, but names no component. {}", name, unknown.what()));
    }
    throw UsageError(name + " is set, but the runtime is what identifies a toolkit.",
                     setting(context, "ROOT", value));
  }
}

VerifyLevel parse_verify_level(std::string_view typed) {
  const std::string word = upper_case(unquote(typed));
  if (has(Strings{"", "ERROR", "ON", "TRUE", "YES", "1"}, word)) return VerifyLevel::Error;
  if (word == "WARN" || word == "WARNING") return VerifyLevel::Warn;
  if (!is_on(word)) return VerifyLevel::Off;
  throw UsageError(fmt::format("'{}' is not a level of verifying.", typed),
                   "write ERROR, WARN or OFF");
}

}  // namespace cudaredist
