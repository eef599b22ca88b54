#include "protocol/language.h"

#include "base/error.h"
#include "base/files.h"
#include "check/configure.h"
#include "check/host_compiler.h"
#include "discover/python.h"
#include "protocol/results.h"
#include "select/advice.h"
#include "select/bindings.h"
#include "stage/folders.h"
#include "stage/staging.h"

namespace cudaredist {
namespace {

/// Visual Studio finds both compilers by itself, and Clang is its own host compiler.
bool takes_host_compiler(const Context& context) {
  return named_clang(context).empty() && !context.inputs.uses_visual_studio();
}

/// Visual Studio has loaded its CUDA rules before the project ran, and only -T changes them.
void require_visual_studio_toolset(const Call& call) {
  const Inputs& inputs = call.context.inputs;
  const Toolkit& toolkit = call.inventory().toolkit();
  if (!inputs.uses_visual_studio()) return;
  const std::string& named = inputs.visual_studio_toolset;
  // A folder is a root, and has been judged as one. A release means the installer's toolkit.
  if (!named.empty() && !Version::parse(named).known()) return;
  if (inputs.visual_studio_cuda == toolkit.cuda() && toolkit.layout() == Layout::Installer) return;
  throw Error(fmt::format("Visual Studio does not compile with CUDA {} in {} unless it is told to.",
                          call.inventory().version().text(), toolkit.main->root),
              compiler_advice(call.inventory(), call.view->folder));
}

Strings language_flags(const Call& call) {
  const View& view = *call.view;
  const Context& context = call.context;
  if (!named_clang(context).empty()) return clang_include_flags(view);
  Strings flags;
  // The user's own spelling must stay in the cache. As it lies, that nvcc may not find its parts.
  const std::string& named = context.inputs.compilers.cuda;
  if (is_on(named) && named != call.state.history.our_compiler && view.linked &&
      !context.target.windows())
    flags = {"-I" + view.folder + "/include", "-L" + view.library_folder()};
  // nvcc links the static runtime unless it is told otherwise, and CMake follows it.
  if (call.inventory().find(*known().cudart_static) == nullptr)
    flags.emplace_back("-cudart=shared");
  return flags;
}

}  // namespace

void offer_compiler(Call& call) {
  const Context& context = call.context;
  History& history = call.state.history;
  if (history.cached.exists() || call.asked.in_script) return;
  const std::string nvcc = call.view->compiler();
  const std::string& named = context.inputs.compilers.cuda;
  const bool ours = !is_on(named) || named == history.our_compiler;
  // check_language() has cached our last toolkit's compiler, but the language was never enabled.
  call.answer.set_flag("compiler_is_stale", is_on(named) && ours && named != nvcc);
  if (ours || !named_clang(context).empty()) history.our_compiler = nvcc;
  if (!takes_host_compiler(context)) return;
  if (nvcc.empty()) return withhold_compiler(call);

  // The user's CUDACXX may carry options after the program.
  const std::string& setting = context.environment.get("CUDACXX");
  const bool options = !is_file(setting) && contains(setting, " -") && !contains(nvcc, " ");
  if (ours)
    answer_variable(call, "CUDACXX", nvcc + (options ? setting.substr(setting.find(" -")) : ""));
  // Before project(), the C++ compiler is not known yet.
  if (call.asked.action == ModuleRequest::Action::Start && call.asked.has_cache) return;
  const HostCompiler host = host_compiler_for(call.inventory());
  answer_variable(call, "CUDAHOSTCXX",
                  host.must_be_named() ? host.path : context.environment.get("CUDAHOSTCXX"));
  const std::string note = host.note();
  if (!note.empty() && !has(call.state.configure.reported, fingerprint(note))) {
    call.state.configure.reported.push_back(fingerprint(note));
    call.say("CUDARedist: " + note);
  }
  // FindCUDA would take the project's C compiler.
  const bool replaces = host.must_be_named() && host.source != HostCompiler::Source::Project &&
                        !context.inputs.compilers.cxx_id.empty();
  call.answer.set("legacy_host_compiler", replaces ? host.path : "");
}

void withhold_compiler(Call& call) {
  answer_variable(call, "CUDACXX", call.asked.state_dir + no_compiler);
}

Findings check_compilers(Call& call) {
  if (!takes_host_compiler(call.context)) return {};
  // A project that has no C++ compiler yet may still name one.
  const HostCompiler host = host_compiler_for(call.inventory());
  const bool settled = host.must_be_named() || is_file(host.path) ||
                       call.asked.action != ModuleRequest::Action::Find;
  return settled ? check_host_compiler(call.inventory(), host) : Findings();
}

void prepare_language(Call& call) {
  const View& view = *call.view;
  const Context& context = call.context;
  require_visual_studio_toolset(call);
  offer_compiler(call);
  Strings flags = language_flags(call);
  const std::string clang = named_clang(context);
  call.report(clang.empty() ? check_compilers(call)
                            : check_clang(call.inventory(), clang, view.folder, flags));
  for (std::string& flag : flags)
    flag = starts_with(flag, "-") && !contains(flag, " ") ? flag : fmt::format("\"{}\"", flag);
  call.answer.set("cuda_flags", join(flags, " "));
  call.answer.set("clang_toolkit", clang.empty() ? "" : view.folder);

  // CMake keeps these for good, and pip's build environment is gone by the next build.
  const bool fleeting =
      has(isolated_site_packages(context), call.inventory().toolkit().main->records_dir);
  Strings includes = fleeting ? Strings{view.folder + "/include", view.folder + "/include/cccl"}
                              : include_dirs(view);
  remove_where(includes, [&](const std::string& folder) {
    return !is_folder(folder) || context.system.holds(folder);
  });
  call.answer.set("compiler_includes", includes);
  // A link to ccache that is called nvcc asks for the cache, and our compiler would pass it by.
  const std::string first = real_path(context.environment.find_program("nvcc"));
  call.answer.set(
      "compiler_cache",
      contains(file_name(first), "ccache") && !is_on(context.inputs.compilers.cuda) ? first : "");
}

}  // namespace cudaredist
