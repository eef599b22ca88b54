#include "app/module_call.h"

#include "app/inputs.h"
#include "base/error.h"
#include "base/files.h"
#include "emit/cmake_results.h"
#include "emit/report.h"
#include "redist/cache.h"
#include "select/bindings.h"
#include "select/choose.h"

namespace cudaredist {

ModuleCall::ModuleCall(Context& call_context, CMakeScript& call_script)
    : context(call_context),
      script(call_script),
      request(new_request(context, variable("version"), "")),
      quiet_(is_on(variable("quiet"))) {
  Memory& memory = request.memory;
  memory.earlier_roots = split(variable("roots"), ";");
  memory.roots = split(variable("_cudaredist_kept_roots"), ";");
  memory.variables = split(variable("_cudaredist_kept_variables"), " ");
  memory.environment = variable("_cudaredist_kept_environment");
  memory.our_compiler = variable("_cudaredist_kept_compiler");
  memory.language_enabled = has(split(variable("languages"), ";"), "CUDA");
  // Without its cache, CMake is about to throw that file away.
  if (is_on(variable("CMAKE_PLATFORM_INFO_INITIALIZED"))) {
    memory.cached =
        read_cached_compiler(fmt::format("{}/CMakeFiles/{}/CMakeCUDACompiler.cmake",
                                         variable("CMAKE_BINARY_DIR"), variable("CMAKE_VERSION")));
  }
}

void ModuleCall::say(const std::string& line) {
  if (!quiet_) script.message("STATUS", line);
}

bool ModuleCall::is_compiled_through_view() const {
  const CachedCompiler& cached = request.memory.cached;
  return cached.exists() && is_inside(cached.is_clang ? cached.toolkit_root : cached.path,
                                      View::linked_folder(variable("state_dir")));
}

void ModuleCall::require_cached_compiler() const {
  const CachedCompiler& cached = request.memory.cached;
  if (!cached.exists()) return;
  Inventory& inventory = *resolution.chosen;
  const Version version = inventory.version_of_compiler();
  const bool same_version = !cached.toolkit_version.known() || cached.toolkit_version == version;
  // A compiler of the user's has been matched with the toolkit already.
  const std::string nvcc = cached.nvcc();
  const bool bound = nvcc != request.memory.our_compiler &&
                     (request.memory.language_enabled || nvcc == variable("CMAKE_CUDA_COMPILER"));
  const bool same_place = bound || is_compiled_through_view() ||
                          is_inside(real_path(nvcc), inventory.toolkit().main->root) ||
                          same_file(nvcc, inventory.nvcc_path());
  if (same_version && same_place) return;
  // An optional call only fails, but a project that goes on to compile CUDA must be stopped.
  if (!is_on(variable("hooked"))) script.line("_cudaredist_hook(FALSE)");
  throw Error(
      fmt::format("This build directory was set up to compile with CUDA {} ({}), but the toolkit "
                  "is now CUDA {} in {}.\n"
                  "CMake cannot change the compiler of a build directory.\nFix: cmake --fresh",
                  cached.toolkit_version.text(), nvcc, inventory.version().text(),
                  inventory.toolkit().main->root));
}

void ModuleCall::resolve() {
  resolution = choose(context, request);
  if (!resolution.chosen) throw Error(failure_text(resolution));
  require_cached_compiler();
  view.emplace(*resolution.chosen, variable("state_dir"), is_compiled_through_view());
}

void ModuleCall::report(const Findings& findings) {
  // Several calls in one configure meet the same findings.
  Strings reported = split(variable("reported"), ";");
  Strings errors;
  for (const Finding& finding : findings) {
    if (finding.severity == Severity::Error) errors.push_back(finding_text(finding));
    const std::string identity = fingerprint(finding.id + finding.fix);
    if (quiet_ || finding.severity == Severity::Note || has(reported, identity)) continue;
    reported.push_back(identity);
    script.set_global("_cudaredist_reported", join(reported, ";"));
    if (finding.severity == Severity::Warning) script.message("WARNING", finding_text(finding));
    const std::string annotation = annotations(context, {finding});
    if (!annotation.empty()) script.message("NOTICE", trim(annotation));
  }
  if (!errors.empty()) throw Error(join(errors, "\n"));
}

void ModuleCall::keep(const char* name, const std::string& value) {
  if (variable(name) != value) script.set_cached(name, value);
}

void ModuleCall::remember_variables(bool as_alternative) {
  const Strings& before = request.memory.variables;
  const std::string now = variables_fingerprint(context, request);
  if (!has(before, now))
    keep("_cudaredist_kept_variables",
         as_alternative && !before.empty() ? before[0] + " " + now : now);
}

// They may be set in one directory only, but the view is the whole build's.
void ModuleCall::share_component_roots() {
  Inventory& inventory = *resolution.chosen;
  Strings shared = split(variable("shared_roots"), "\n");
  const Strings served = split(variable("packages"), ";");
  Strings packages = served;
  for (const Item* item : inventory.items())
    add_unique(packages, std::string(item->component->package_name));

  const auto share = [&](const std::string& name, const std::string& value) {
    add_unique(shared, fmt::format("{}={}", name, trim(value)));
  };
  for (const auto& [name, value] : context.component_roots) {
    const size_t count = shared.size();
    share(name, value);
    if (shared.size() > count &&
        has(served, component_typed(component_in_root_variable(name)).package_name)) {
      throw Error(
          fmt::format("{0} is new, but an earlier call has made the targets that it would "
                      "change.\nFix: set {0} before the first find_package",
                      name));
    }
  }
  for (const Package& package : all_packages()) {
    for (const std::string& name : package.root_variables()) {
      if (!variable(name).empty() && !is_inside(variable(name), variable("state_dir")))
        share(name, variable(name));
    }
  }
  if (!shared.empty()) script.set_global("_cudaredist_shared_roots", join(shared, "\n"));
  script.set_global("_cudaredist_packages", join(packages, ";"));
}

void ModuleCall::commit() {
  Inventory& inventory = *resolution.chosen;
  const Memory& memory = request.memory;

  const std::string roots = join(inventory.toolkit().roots(), ";");
  script.set_global("_cudaredist_roots", roots);
  keep("_cudaredist_kept_roots", roots);
  const bool fetched = !context.input("CUDARedist_FETCH").empty();
  if (memory.earlier_roots.empty() || fetched) remember_variables(!memory.earlier_roots.empty());
  share_component_roots();
  Cache::note_use(inventory.toolkit().roots());
  view->update();
  if (memory.earlier_roots.empty()) {
    for (const std::string& note : resolution.notes) say("CUDARedist: " + note);
    if (resolution.origin != "this build directory")
      keep("_cudaredist_kept_environment", environment_fingerprint(context));
    // check_language() cached our last toolkit's compiler, but the language was never enabled.
    const std::string& compiler = variable("CMAKE_CUDA_COMPILER");
    if (!memory.cached.exists() && !compiler.empty() && compiler == memory.our_compiler &&
        compiler != view->compiler()) {
      script.unset("CMAKE_CUDA_COMPILER CACHE");
    }
  }
  if (!variable("CMAKE_SCRIPT_MODE_FILE").empty()) return;

  Strings inputs = version_files(inventory);
  const std::string lock_file = context.absolute(context.input("CUDARedist_LOCK_FILE"));
  if (fetched && is_file(lock_file)) inputs.push_back(lock_file);
  script.call("set_property", "DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS",
              join(inputs, ";"));
  Components products;
  for (const Item* item : inventory.items()) {
    if (item->component->package().is_product()) products.push_back(item->component);
  }
  if (!products.empty())
    script.call("set_property", "GLOBAL APPEND PROPERTY _cudaredist_product_dirs",
                join(view->rpath(products), ";"));
  if (!is_on(variable("hooked")))
    script.line(
        fmt::format("_cudaredist_hook({})", !memory.cached.exists() && !memory.language_enabled));
}

}  // namespace cudaredist
