// What the probe does for each action that the module asks for.

#include "base/error.h"
#include "base/files.h"
#include "check/configure.h"
#include "protocol/language.h"
#include "protocol/results.h"
#include "select/advice.h"
#include "select/judge.h"

namespace cudaredist {
namespace {

using Action = ModuleRequest::Action;
using FoundAs = ModuleRequest::Package;

void read_components(Call& call) {
  const ModuleRequest& asked = call.asked;
  Strings optional = asked.optional;
  if (asked.package == FoundAs::CudaRedist) {
    call.request.required = parse_components(join(asked.required, ";"));
  } else {
    append(optional, asked.required);  // CMake's own modules ignore components.
  }
  if (asked.package == FoundAs::Cuda) call.request.required = {known().nvcc};
  for (const std::string& name : optional) {
    try {
      add_unique(call.request.optional, &component_typed(name));
    } catch (const UsageError& unknown) {
      if (asked.package == FoundAs::CudaRedist)
        call.say(fmt::format("CUDARedist: {}", unknown.what()));
    }
  }
}

void announce(Call& call) {
  const Toolkit& toolkit = call.inventory().toolkit();
  const std::string line = fmt::format(
      "Found {}: {} (found version \"{}\", {})",
      call.asked.package == FoundAs::CudaRedist ? "CUDARedist" : "CUDAToolkit", toolkit.main->root,
      call.inventory().version().text(), facts_of(toolkit.layout()).name);
  Strings& announced = call.state.announced;
  if (call.asked.package == FoundAs::Cuda || call.context.inputs.quiet ||
      has(announced, fingerprint(line)))
    return;
  if (call.request.history.roots != toolkit.roots()) announced.clear();
  announced.push_back(fingerprint(line));
  call.say(line);
}

void find(Call& call) {
  read_components(call);
  call.resolve();
  const bool with_nvcc = call.request.asks_for(known().nvcc);
  Findings findings = check_request(call.inventory(), call.request);
  if (with_nvcc && !call.state.history.cached.exists() && call.asked.in_project)
    append(findings, check_compilers(call));
  call.report(findings);
  call.commit();
  announce(call);
  answer_steering(call);
  offer_compiler(call);
  answer_results(call);

  // The caller's own spelling of each component gets a result too.
  Strings found;
  for (const std::string& name :
       split(join(call.asked.required, ";") + ";" + join(call.asked.optional, ";"), ";")) {
    const Component* component = find_component(name);
    if (component != nullptr && call.inventory().find(*component) != nullptr) found.push_back(name);
  }
  call.answer.set("found_as_typed", found);
  call.state.configure.needs_nvcc |=
      with_nvcc && call.asked.must_be_found && call.asked.package == FoundAs::CudaRedist;
  call.answer.set_flag("recheck",
                       call.state.configure.needs_nvcc || call.state.history.language_enabled);
}

/// Nothing is bound yet, so that the project's version request still counts. But its finders and
/// its compiler check have something to find, and its build is verified.
void start(Call& call) {
  call.request.before_project = true;
  call.answer.set_flag("recheck", true);
  try {
    call.resolve();
  } catch (const Error&) {
    // A cached compiler whose toolkit has gone would only get CMake's own, vaguer error.
    const CachedCompiler& cached = call.state.history.cached;
    if (cached.exists() && !is_file(cached.path)) throw;
    return withhold_compiler(call);
  }
  call.state.configure.provisional_roots = call.inventory().toolkit().roots();
  answer_steering(call);
  offer_compiler(call);
}

void check_language(Call& call) {
  call.request.required = {known().nvcc};
  try {
    call.resolve();
    prepare_language(call);
  } catch (const Error& error) {
    withhold_compiler(call);
    // A machine without CUDA is no problem to a project that checks for it.
    if (!call.resolution.candidates.empty())
      call.say(fmt::format("CUDARedist has no CUDA compiler to offer: {}", error.what()));
  }
}

void enable_language(Call& call) {
  call.request.required = {known().nvcc};
  call.resolve();
  call.report(check_request(call.inventory(), call.request));
  call.commit();
  answer_steering(call);
  prepare_language(call);
  call.report(check_architectures(call.inventory(), listed_architectures(call.context)));
  call.answer.set_flag("recheck", true);
}

/// CMake is about to say only that these targets were not found.
void explain_missing_targets(Call& call) {
  for (const std::string& name : call.asked.names) {
    const Component* component = find_component(text_after(name, "::"));
    const Components missing =
        component != nullptr ? call.inventory().missing({component}) : Components();
    if (missing.empty()) continue;
    call.answer.say(
        "notice",
        "CUDARedist: " +
            finding_text(
                {"component-missing", Severity::Error,
                 fmt::format("The project links {}, but CUDA {} in {} cannot serve that: {}.", name,
                             call.inventory().version().text(),
                             call.inventory().toolkit().main->root,
                             describe_missing(call.inventory(), missing)),
                 install_advice(call.inventory(), missing)}));
  }
}

void finish(Call& call) {
  History& history = call.request.history;
  const bool unasked = history.earlier_roots.empty();
  // Under the override, a project may not use CUDA at all.
  const bool uses_cuda = !unasked || history.language_enabled;
  if (unasked && !history.language_enabled)
    history.earlier_roots = call.state.configure.provisional_roots;
  if (!uses_cuda && history.earlier_roots.empty()) return;
  call.request.rechecking = true;
  try {
    call.resolve();
  } catch (const Error& error) {
    const VerifyLevel level =
        uses_cuda ? parse_verify_level(call.context.options.verify) : VerifyLevel::Off;
    if (level == VerifyLevel::Error) throw;
    if (level == VerifyLevel::Warn) call.answer.say("warning", error.what());
    return;
  }
  if (unasked) {
    history.earlier_roots.clear();
    call.resolution.notes.clear();
    call.commit();
    answer_steering(call);
  }
  call.record_variables();
  explain_missing_targets(call);
  if (uses_cuda) call.report(check_request(call.inventory(), call.request));
  if (history.language_enabled ? !history.cached.is_clang : call.state.configure.needs_nvcc)
    call.report(check_device_targets(call.inventory()));
}

void filter(Call& call) {
  if (call.request.history.earlier_roots.empty())
    throw Error(
        "cudaredist_filter_architectures() needs a successful find_package(CUDARedist) first.");
  call.request.required = {known().nvcc};
  call.resolve();
  call.answer.set(
      "architectures",
      filter_architectures(call.inventory(), parse_architectures(join(call.asked.names, ";"))));
}

}  // namespace

void perform(Call& call) {
  try {
    switch (call.asked.action) {
      case Action::Start: start(call); break;
      case Action::Find: find(call); break;
      case Action::CheckLanguage: check_language(call); break;
      case Action::EnableLanguage: enable_language(call); break;
      case Action::Finish: finish(call); break;
      case Action::FilterArchitectures: filter(call); break;
    }
  } catch (const Error& error) {
    call.answer.set("failure", error.what());
  }
  save_state(call.asked, call.state);
}

}  // namespace cudaredist
