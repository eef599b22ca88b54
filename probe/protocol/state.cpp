#include "protocol/state.h"

#include "base/fields.h"
#include "base/files.h"

namespace cudaredist {
namespace {

template <typename Fields, typename Kept>
void state_fields(Fields& field, Kept& state) {
  field("earlier_roots", state.history.earlier_roots);
  field("roots", state.history.roots);
  field("variables", state.history.variables);
  field("environment", state.history.environment);
  field("our_compiler", state.history.our_compiler);
  field("our_legacy_root", state.history.our_legacy_root);
  field("announced", state.announced);
  field("provisional_roots", state.configure.provisional_roots);
  field("component_roots", state.configure.component_roots);
  field("packages", state.configure.packages);
  field("products", state.configure.products);
  field("reported", state.configure.reported);
  field("diagnosed", state.configure.diagnosed);
  field("needs_nvcc", state.configure.needs_nvcc);
  field("nvcc", state.configure.nvcc);
  field("given", state.configure.given);
  field("replaced", state.configure.replaced);
  field("nvcc_version", state.configure.nvcc_facts.version);
  field("nvcc_architectures", state.configure.nvcc_facts.architectures);
}

std::string state_file(const ModuleRequest& request) {
  return join_path(request.state_dir, "state.txt");
}

}  // namespace

State load_state(const ModuleRequest& request) {
  State state;
  const std::string text =
      request.has_cache || request.continues ? read_file(state_file(request)) : "";
  FieldReader reader(std::string_view(text).substr(0, text.rfind('\x1e') + 1));
  state_fields(reader, state);
  if (!request.continues) {
    state.configure = {};
    state.history.earlier_roots.clear();
  }
  state.history.language_enabled = has(request.inputs.compilers.enabled_languages, "CUDA");
  state.history.cached = read_cached_compiler(request.compiler_file);
  return state;
}

void save_state(const ModuleRequest& request, const State& state) {
  FieldWriter writer;
  state_fields(writer, state);
  update_file(state_file(request), writer.text());
}

Variables users_environment(Variables environment, const ConfigureState& state) {
  for (size_t index = 0; index < std::min(state.given.size(), state.replaced.size()); ++index) {
    const auto& [name, given] = state.given[index];
    // The project may have added to it since, or have set its own.
    environment.set(name, replace_all(environment.get(name), given, state.replaced[index].second));
  }
  return environment;
}

}  // namespace cudaredist
