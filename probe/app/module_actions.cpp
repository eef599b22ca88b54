#include "app/module_actions.h"

#include "app/module_call.h"
#include "base/error.h"
#include "base/files.h"
#include "check/project_use.h"
#include "emit/cmake_properties.h"
#include "emit/cmake_results.h"
#include "emit/cmake_targets.h"
#include "emit/driver_stub.h"
#include "emit/report.h"
#include "select/bindings.h"

namespace cudaredist {
namespace {

bool is_overriding(const ModuleCall& call) { return is_on(call.variable("overriding")); }

bool compiles_with_clang(const ModuleCall& call) {
  const std::string& compiler = call.variable("CMAKE_CUDA_COMPILER");
  return is_clang(is_on(compiler) ? compiler : call.context.environment.get("CUDACXX"));
}

void add_override_wishes(ModuleCall& call) {
  if (!is_overriding(call)) return;
  call.request.prefer_nvcc = true;
  call.request.sought = {&component_named("cudnn"), &component_named("nccl")};
}

void print_report(ModuleCall& call) {
  if (!is_on(call.context.input("CUDARedist_DIAGNOSE")) || is_on(call.variable("diagnosed")))
    return;
  const Diagnosis diagnosis = diagnose(call.context, call.request, call.resolution);
  const std::string text = "CUDARedist: " + report_text(call.resolution, diagnosis, false);
  call.script.set_global("_cudaredist_diagnosed", "TRUE");
  call.script.message("STATUS", text);
  if (Version::leading(call.variable("CMAKE_VERSION")) >= Version{{3, 26}})
    call.script.message("CONFIGURE_LOG", text);
}

/// What find_package does for any of the three package names, up to the results.
void find(ModuleCall& call) {
  add_override_wishes(call);
  try {
    call.resolve();
  } catch (const Error&) {
    if (!call.resolution.headline.empty()) print_report(call);
    throw;
  }
  print_report(call);
  Inventory& inventory = *call.resolution.chosen;
  const bool host_compiler_matters =
      call.request.asks_for("nvcc") && !call.request.memory.cached.exists() &&
      !compiles_with_clang(call) && call.variable("package") == "CUDARedist" &&
      !call.variable("CMAKE_SYSTEM").empty();
  call.report(check_request(inventory, call.request, host_compiler_matters));
  call.commit();
  if (is_overriding(call)) emit_finder_hints(call.script, *call.view);

  const std::string& package = call.variable("package");
  const std::string line = fmt::format("Found {}: {} (found version \"{}\", {})", package,
                                       inventory.toolkit().main->root, inventory.version().text(),
                                       layout_name(inventory.toolkit().layout()));
  const std::string memory = "_cudaredist_kept_announced_" + package;
  if (package != "CUDA" && call.variable(memory) != line && !is_on(call.variable("quiet"))) {
    call.say(line);
    call.script.set_cached(memory, line);
  }
}

void find_ours(ModuleCall& call) {
  call.request.required = parse_components(call.variable("required"));
  for (const std::string& name : split(call.variable("optional"), ";")) {
    try {
      add_unique(call.request.optional, &component_typed(name));
    } catch (const UsageError& unknown) {
      call.say(fmt::format("CUDARedist: {}", unknown.what()));
    }
  }
  find(call);
  const View& view = *call.view;
  if (has(call.request.wanted(), &component_named("cuda_driver"))) view.generate_stub();
  if (call.request.asks_for("nvcc") && is_on(call.variable("must_be_found")))
    call.script.set_global("_cudaredist_wants_nvcc", "TRUE");
  call.script.set("CUDARedist_FOUND", "TRUE");
  emit_results(call.script, view, call.request.wanted());
  for (const std::string& name :
       split(call.variable("required") + ";" + call.variable("optional"), ";")) {
    const Component* component = find_component(name);
    const bool found = component != nullptr && view.inventory().find(*component) != nullptr;
    call.script.set(cmake_word(fmt::format("CUDARedist_{}_FOUND", name)), found ? "TRUE" : "FALSE");
  }
  if (call.variable("CMAKE_SCRIPT_MODE_FILE").empty())
    emit_targets(call.script, view, {"CUDARedist", "", false, is_on(call.variable("some_exist"))});
}

/// A project's exports name the real targets, so those must be the ones of this CMake's own module.
/// CMake's development branch moved them to CUDAToolkit:: for 4.5, but 4.5.2 does not have that.
TargetStyle stock_style(const ModuleCall& call) {
  TargetStyle style{"CUDA", "", true, is_on(call.variable("some_exist"))};
  if (Version::leading(call.variable("CMAKE_VERSION")) < Version{{4, 5}}) return style;
  style.alias_space = "CUDAToolkit";
  if (contains(read_file(call.variable("CMAKE_ROOT") + "/Modules/FindCUDAToolkit.cmake"),
               "add_library(CUDAToolkit::"))
    std::swap(style.space, style.alias_space);
  return style;
}

void find_toolkit(ModuleCall& call) {
  // FindCUDAToolkit ignores components, so here they are only wishes.
  for (const std::string& name :
       split(call.variable("required") + ";" + call.variable("optional"), ";")) {
    if (const Component* component = find_component(name))
      add_unique(call.request.optional, component);
  }
  find(call);
  // Projects link CUDA_cuda_driver_LIBRARY and -lcuda too, which no build rule could wait for.
  call.view->generate_stub();
  call.script.set("CUDATOOLKIT_FOUND", "TRUE");
  call.script.set("CUDAToolkit_FOUND", "TRUE");
  emit_toolkit_results(call.script, *call.view);
  emit_targets(call.script, *call.view, stock_style(call));
  // FindCUDAToolkit makes this one on the side, and projects rely on that.
  if (!call.context.target.windows()) {
    call.script.line(
        "if(NOT TARGET Threads::Threads)\nadd_library(Threads::Threads INTERFACE IMPORTED)\n"
        "set_target_properties(Threads::Threads PROPERTIES INTERFACE_LINK_LIBRARIES "
        "pthread)\nendif()");
  }
}

void find_legacy(ModuleCall& call) {
  call.request.required = {&component_named("nvcc")};
  find(call);
  call.view->generate_stub();
  emit_legacy_inputs(call.script, *call.view);
  call.script.set("_cudaredist_legacy_ready", "TRUE");
}

/// Before the project has said what it wants: nothing is bound, but its finders have something to
/// find.
void prepare(ModuleCall& call) {
  add_override_wishes(call);
  try {
    call.resolve();
  } catch (const Error&) {
    // A cached compiler whose toolkit has gone would only get CMake's own, vaguer error.
    if (call.request.memory.cached.exists()) throw;
    return;
  }
  call.view->update();
  emit_finder_hints(call.script, *call.view);
}

void add_cuda_flags(ModuleCall& call, const std::string& flags, bool enabling) {
  const auto with_flags = [&flags](const std::string& others) {
    return contains(others, flags) ? others : others + " " + flags;
  };
  const std::string& inherited = call.context.environment.get("CUDAFLAGS");
  // check_language() tries the compiler in a child, which gets only the environment.
  if (!enabling) return call.script.set_environment("CUDAFLAGS", trim(with_flags(inherited)));
  const std::string& present = call.variable("CMAKE_CUDA_FLAGS");
  if (contains(present, flags)) return;
  const std::string all = with_flags(
      present.empty() ? inherited + " " + call.variable("CMAKE_CUDA_FLAGS_INIT") : present);
  call.script.call("set", "CMAKE_CUDA_FLAGS", trim(all),
                   " CACHE STRING \"Flags used by the CUDA compiler\" FORCE");
  call.script.call("set", "CMAKE_CUDA_FLAGS", trim(all), " PARENT_SCOPE");
}

/// Runs just before check_language(CUDA) or enable_language(CUDA) looks for a compiler.
void offer_compiler(ModuleCall& call, bool enabling) {
  add_override_wishes(call);
  call.request.required = {&component_named("nvcc")};
  call.resolve();
  call.commit();
  const View& view = *call.view;
  CMakeScript& script = call.script;
  view.generate_stub();
  if (is_overriding(call)) emit_finder_hints(script, view);

  const bool clang = compiles_with_clang(call);
  const std::string& named = call.variable("CMAKE_CUDA_COMPILER");
  if (clang) {
    script.set_environment("CUDAToolkit_ROOT", view.folder());
    if (enabling) script.call("set", "CUDAToolkit_ROOT", view.folder(), " PARENT_SCOPE");
    Strings flags;
    for (const std::string& folder : view.update_clang_headers())
      flags.push_back(fmt::format(R"(-isystem "{}")", folder));
    add_cuda_flags(call, join(flags, " "), enabling);
    script.set_cached("_cudaredist_kept_compiler", view.compiler());
    return;
  }
  if (!is_on(named) || named == call.request.memory.our_compiler) {
    // The user's CUDACXX may carry options after the program.
    const std::string& setting = call.context.environment.get("CUDACXX");
    const bool options =
        !is_file(setting) && contains(setting, " -") && !contains(view.compiler(), " ");
    script.set_environment("CUDACXX",
                           view.compiler() + (options ? setting.substr(setting.find(" -")) : ""));
    script.set_cached("_cudaredist_kept_compiler", view.compiler());
  } else if (enabling && view.is_linked() && !call.context.target.windows()) {
    // The user's own spelling must stay in the cache. As it lies, that nvcc may not find its parts.
    add_cuda_flags(
        call, fmt::format(R"(-I"{}/include" -L"{}")", view.folder(), view.library_folder()), true);
  }
  if (contains(call.variable("CMAKE_GENERATOR"), "Visual Studio")) return;

  Inventory& inventory = *call.resolution.chosen;
  const HostCompiler host = host_compiler_for(inventory);
  if (host.must_be_named) {
    script.set_environment("CUDAHOSTCXX", host.path);
    if (call.context.environment.get("CUDAHOSTCXX").empty() ||
        !call.variable("host_compiler").empty()) {
      script.set_global("_cudaredist_host_compiler", host.path);
    }
  }
  Findings findings = check_host_compiler(inventory, host);
  if (enabling) append(findings, check_targets(inventory, listed_architectures(call.context)));
  call.report(findings);
}

/// At the end of the configure, when the targets, compilers and flags are final.
void finish(ModuleCall& call) {
  const InputFile survey(call.variable("survey_file"));
  const Project project = read_project(survey.read(0, survey.size()));
  add_override_wishes(call);
  Request& request = call.request;
  // Under the override, a project may not have asked us at all.
  if (request.memory.earlier_roots.empty() && !request.memory.language_enabled &&
      !links_toolkit_files(project)) {
    return;
  }
  request.rechecking = true;
  request.optional = project.components;
  call.resolve();
  if (request.memory.earlier_roots.empty()) {
    call.commit();
  } else {
    call.remember_variables(true);
  }
  Inventory& inventory = *call.resolution.chosen;
  const Memory& memory = request.memory;
  const bool compiling = memory.language_enabled;
  Findings findings = check_project(inventory, project, compiling, call.view->folder());
  if (compiling ? !memory.cached.is_clang : is_on(call.variable("wants_nvcc"))) {
    const std::string architectures =
        compiling ? join(project.architectures, ";") : call.variable("CMAKE_CUDA_ARCHITECTURES");
    append(findings, check_targets(inventory, parse_architectures(architectures)));
  }
  call.report(findings);
  emit_project_properties(call.script, *call.view, project, memory);
}

void filter(ModuleCall& call) {
  if (call.request.memory.earlier_roots.empty())
    throw Error(
        "cudaredist_filter_architectures() needs a successful find_package(CUDARedist) first.");
  call.request.required = {&component_named("nvcc")};
  call.resolve();
  call.script.set("_cudaredist_architectures",
                  filter_architectures(*call.resolution.chosen,
                                       parse_architectures(call.variable("architectures"))));
}

void act(ModuleCall& call, const std::string& action) {
  const std::string& package = call.variable("package");
  if (action == "find" && package == "CUDAToolkit") return find_toolkit(call);
  if (action == "find" && package == "CUDA") return find_legacy(call);
  if (action == "find") return find_ours(call);
  if (action == "prepare") return prepare(call);
  if (action == "check_language" || action == "enable_language")
    return offer_compiler(call, action == "enable_language");
  if (action == "finish") return finish(call);
  if (action == "filter") return filter(call);
  throw Error(fmt::format("This probe does not know the action '{}'.", action));
}

}  // namespace

std::string answer_module(const Variables& variables, const Variables& environment) {
  const std::string& action = variables.get("action");
  if (action == "stub") {
    write_driver_stub(variables.get("include_dir"),
                      platform_named(variables.get("CUDARedist_PLATFORM")).machine,
                      variables.get("output"));
    return {};
  }
  CMakeScript script;
  script.line("# CUDARedist " CUDAREDIST_VERSION);
  try {
    Variables settings = variables;
    for (const auto& [name, value] :
         Variables(split(variables.get("shared_roots"), "\n")).starting_with("")) {
      if (settings.get(name).empty()) settings.set(name, value);
    }
    Context context(Context::Caller::Module, settings, environment);
    ModuleCall call(context, script);
    act(call, action);
    context.runner.save();
  } catch (const Error& error) {
    script.set("_cudaredist_failure", error.what());
  }
  return script.text();
}

}  // namespace cudaredist
