#include "protocol/call.h"

#include "base/error.h"
#include "base/files.h"
#include "discover/nvcc.h"
#include "select/advice.h"
#include "select/bindings.h"
#include "select/choose.h"
#include "stage/staging.h"

namespace cudaredist {
namespace {

Inputs with_shared_roots(Inputs inputs, const ConfigureState& state) {
  for (const auto& root : state.component_roots) add_unique(inputs.component_roots, root);
  return inputs;
}

}  // namespace

Call::Call(ModuleRequest module_request, const Variables& environment, Extensions more,
           const std::string& top)
    : asked(std::move(module_request)),
      extensions(std::move(more)),
      state(load_state(asked)),
      context(with_shared_roots(asked.inputs, state.configure),
              users_environment(environment, state.configure), top) {
  parse_verify_level(context.options.verify);
  request.range = VersionRange::parse(asked.version);
  request.history = state.history;
  request.sought = parse_components(join(state.configure.products, ","));
  request.fetch = extensions.fetch;
  if (!request.fetch) {
    request.fetch = [](auto&&...) -> Strings {
      throw Error("This probe cannot download.",
                  "put cudaredist-probe-full beside it, or unset CUDARedist_PROBE_EXECUTABLE");
    };
  }
  if (asked.overriding) {
    // A project that was not written for us names neither the compiler nor these.
    request.prefer_nvcc = true;
    append(request.sought, {known().cudnn, known().nccl});
  }
  if (!state.configure.nvcc.empty())
    context.compilers[state.configure.nvcc] = state.configure.nvcc_facts;
}

void Call::say(const std::string& line) {
  if (!context.inputs.quiet) answer.say("status", line);
}

void Call::require_cached_compiler() {
  const CachedCompiler& cached = state.history.cached;
  if (!cached.exists()) return;
  const std::string nvcc = cached.nvcc();
  const bool ours = nvcc == state.history.our_compiler;
  if (!cached.toolkit_version.known() ||
      cached.toolkit_version == inventory().version_of_compiler()) {
    // The view was pruned, or its toolkit has moved, as it does from one pip build to the next.
    if (ours && !is_file(nvcc) && file_name(parent_path(nvcc, 2)) == "view")
      stage(View(inventory(), parent_path(nvcc, 3)));
    // A compiler of the user's has been matched with the toolkit already.
    const bool bound =
        !ours && (state.history.language_enabled || nvcc == context.inputs.compilers.cuda);
    if (bound || nvcc == view->compiler() ||
        is_inside(real_path(nvcc), inventory().toolkit().main->root) ||
        same_file(nvcc, inventory().nvcc_path()))
      return;
  }
  // An optional call only fails, but a project that goes on to compile CUDA must be stopped.
  answer.set_flag("recheck", true);
  throw Error(
      fmt::format("This build directory was set up to compile with CUDA {} ({}), but the toolkit "
                  "is now CUDA {} in {}.\n"
                  "CMake cannot change the compiler of a build directory.",
                  cached.toolkit_version.text(), nvcc, inventory().version().text(),
                  inventory().toolkit().main->root),
      fresh_advice(context, {"-DCUDARedist_ROOT=" + join(inventory().toolkit().roots(), ";")}));
}

void Call::resolve() {
  resolution = choose(context, request);
  if (is_on(context.options.diagnose) && extensions.report &&
      asked.action == ModuleRequest::Action::Find && !state.configure.diagnosed) {
    answer.set("report", "CUDARedist: " + extensions.report(context, request, resolution));
    state.configure.diagnosed = true;
  }
  if (!resolution.chosen) throw Error(failure_text(resolution));
  view.emplace(stage_view(inventory(), join_path(asked.state_dir, "views")));
  if (const Item* nvcc = inventory().find(*known().nvcc)) {
    state.configure.nvcc = nvcc->file;
    state.configure.nvcc_facts = nvcc_facts(context, nvcc->file);
  }
  require_cached_compiler();
}

void Call::report(const Findings& findings) {
  const VerifyLevel level = parse_verify_level(context.options.verify);
  Strings errors;
  for (Finding finding : level == VerifyLevel::Off ? Findings() : findings) {
    if (finding.severity == Severity::Error && level == VerifyLevel::Warn)
      finding.severity = Severity::Warning;
    if (finding.severity == Severity::Error) errors.push_back(finding_text(finding));
    const std::string identity = fingerprint(finding.id + finding.fix.text());
    if (context.inputs.quiet || has(state.configure.reported, identity)) continue;
    state.configure.reported.push_back(identity);
    if (finding.severity == Severity::Warning) answer.say("warning", finding_text(finding));
    if (finding.severity == Severity::Note)
      say(fmt::format("CUDARedist: {} Fix: {}", finding.message, finding.fix.text()));
    const std::string annotation = annotations(context.environment, {finding});
    if (!annotation.empty()) answer.say("notice", std::string(trim(annotation)));
  }
  if (!errors.empty()) throw Error(join(errors, "\n"));
}

void Call::record_variables() {
  Strings& recorded = state.history.variables;
  const std::string now = variables_fingerprint(context, request);
  if (has(recorded, now)) return;
  recorded.resize(request.history.earlier_roots.empty() ? 0 : std::min<size_t>(recorded.size(), 1));
  recorded.push_back(now);
}

void Call::share_component_roots() {
  ConfigureState& shared = state.configure;
  for (const auto& [name, value] : context.component_roots) {
    const bool is_new = !has(shared.component_roots, std::pair{name, value});
    if (is_new &&
        has(shared.packages, component_typed(component_in_root_variable(name)).package_name))
      throw Error(name + " is new, but an earlier call has made the targets that it would change.",
                  "set " + name + " before the first find_package");
  }
  for (const NamedValues& roots : {context.component_roots, context.inputs.component_roots}) {
    for (const auto& root : roots) add_unique(shared.component_roots, root);
  }
  for (const Item* item : inventory().items())
    add_unique(shared.packages, std::string(item->component->package_name));
  for (const Component* component : request.wanted()) {
    if (component->package().is_product())
      add_unique(shared.products, std::string(component->name));
  }
}

void Call::commit() {
  History& history = state.history;
  const bool first = history.earlier_roots.empty();
  share_component_roots();
  history.roots = history.earlier_roots = inventory().toolkit().roots();
  if (first || !context.options.fetch.empty()) record_variables();
  if (!first) return;
  for (const std::string& note : resolution.notes) say("CUDARedist: " + note);
  if (resolution.origin != Origin::BuildDirectory)
    history.environment = environment_fingerprint(context);
}

}  // namespace cudaredist
