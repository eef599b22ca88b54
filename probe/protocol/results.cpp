#include "protocol/results.h"

#include <array>

#include "base/files.h"
#include "check/architectures.h"
#include "discover/places.h"
#include "discover/system_libraries.h"
#include "select/advice.h"
#include "stage/build_record.h"
#include "stage/folders.h"
#include "stage/link_needs.h"
#include "stage/staging.h"

namespace cudaredist {
namespace {

const char* target_type(const Item& item, bool windows) {
  switch (item.component->kind) {
    case Component::Kind::Tool: return "EXECUTABLE";
    case Component::Kind::Headers: return "INTERFACE";
    case Component::Kind::CompilerFile: return "UNKNOWN";
    case Component::Kind::Shared: return windows && item.dll.empty() ? "UNKNOWN" : "SHARED";
    // Calling a stub static is what keeps its folder out of every RPATH.
    case Component::Kind::Static:
    case Component::Kind::Driver: break;
  }
  return "STATIC";
}

/// install(IMPORTED_RUNTIME_ARTIFACTS) copies a link as a link, so it needs the real file.
std::string location_of(const View& view, const Item& item) {
  if (!item.dll.empty()) return item.dll;
  if (item.binary.soname.empty() || item.component->kind != Component::Kind::Shared)
    return view.file_of(item);
  const std::string real = real_path(item.file);
  const bool loadable = parent_path(real) == parent_path(item.file) ||
                        is_file(join_path(parent_path(real), item.binary.soname));
  return loadable ? real : item.file;
}

/// With blanks between: "@" starts a component, "+runtime" is the default CUDA runtime, "+c++" the
/// C++ runtime, and any other word a system library.
std::string links_of(Inventory& inventory, const Item& item) {
  const LinkNeeds needs = link_needs(inventory, item);
  Strings words;
  for (const Item* needed : needs.libraries)
    words.push_back(needed->component == known().cudart_static
                        ? "+runtime"
                        : fmt::format("@{}", needed->component->name));
  for (const Need& need : needs_of(*item.component, inventory.cuda_major())) {
    // A product's headers are not in the toolkit's include folders.
    const bool apart =
        need.component->kind == Component::Kind::Headers && need.component->package().is_product();
    if (apart && inventory.find(*need.component) != nullptr)
      words.push_back(fmt::format("@{}", need.component->name));
  }
  if (needs.cxx_runtime) words.emplace_back("+c++");
  append(words, needs.system_libraries);
  return join(words, " ");
}

void answer_components(Call& call) {
  const View& view = *call.view;
  const bool stock = call.asked.package != ModuleRequest::Package::CudaRedist;
  std::map<std::string, Strings> columns;
  for (const Component& component : all_components()) {
    if (component.is(Component::Internal) ||
        (call.asked.package == ModuleRequest::Package::CudaToolkit && !component.is_stock()))
      continue;
    if (stock && component.package().is_product()) continue;
    const Item* item = call.inventory().find(component);
    if (item == nullptr) {
      if (stock && component.is_library()) columns["absent"].emplace_back(component.name);
      continue;
    }
    columns["components"].emplace_back(component.name);
    columns["types"].emplace_back(target_type(*item, call.context.target.windows()));
    columns["versions"].push_back(call.inventory().version_of(*item).text());
    columns["files"].push_back(stock ? view.file_to_link(*item) : view.file_of(*item));
    columns["locations"].push_back(location_of(view, *item));
    columns["sonames"].push_back(item->binary.soname);
    columns["own_includes"].push_back(own_include_dir(view, *item));
    columns["links"].push_back(component.is_library() || component.kind == Component::Kind::Headers
                                   ? links_of(call.inventory(), *item)
                                   : "");
    columns["tool_variables"].push_back(
        component.kind == Component::Kind::Tool ? component.executable_variable() : "");
  }
  for (const char* key : {"absent", "components", "types", "versions", "files", "locations",
                          "sonames", "own_includes", "links", "tool_variables"})
    call.answer.set(key, columns[key]);
}

/// Finders name the usual places outright, and would take another toolkit's files from them.
Strings other_usual_toolkits(const Inventory& inventory) {
  const std::string& top = inventory.context().system.top;
  Strings ignored;
  for (const char* usual : {"/usr/local/cuda", "/opt/cuda"}) {
    const std::string root = top + usual;
    const std::string header = fmt::format("{}/include/{}", root, runtime_header_name);
    if (!is_file(header) || same_file(header, inventory.toolkit().main->runtime_header())) continue;
    for (const char* folder : {"", "/bin", "/include", "/lib", "/lib64"})
      ignored.push_back(root + folder);
    for (const char* folder : {"/usr/local/lib", "/usr/local/lib64"}) {
      if (is_inside(real_path(top + folder), real_path(root))) ignored.push_back(top + folder);
    }
  }
  return ignored;
}

/// Where find_path and find_library look: the real prefixes, and then our links.
Strings search_prefixes(const View& view) {
  const Context& context = view.inventory.context();
  Strings prefixes;
  for (const Item* item : view.inventory.items()) {
    const bool product = item->component->package().is_product();
    if (item->include_dir.empty() || !view.overlays.empty() ||
        context.system.holds(item->include_dir))
      continue;
    if (file_name(item->include_dir) == "include" &&
        !(product && is_shared_with_others(context, *item)))
      add_unique(prefixes, parent_path(item->include_dir));
  }
  // On Debian, CMake looks in lib and not in lib64. The folder above the tools has both names.
  prefixes.push_back(view.linked || host_is_windows ? view.folder
                                                    : parent_path(view.tools_folder()));
  if (is_folder(view.products_folder())) prefixes.push_back(view.products_folder());
  return prefixes;
}

/// The folder for the front of PATH. A real one is better, unless it has other programs too.
std::string programs_folder(const View& view) {
  std::string bin = join_path(view.folder, "bin");
  const auto is_there = [&bin](const char* name) { return is_file(join_path(bin, name)); };
  if (view.linked ||
      !any(std::array{"cc", "gcc", "g++", "ld", "make", "cmake", "python", "python3"}, is_there))
    return bin;
  return view.compiler().empty() ? "" : view.tools_folder();
}

/// The files whose change means that the toolkit was upgraded, or its view removed.
Strings watched_files(const Call& call) {
  Inventory& inventory = call.inventory();
  const Prefix& main = *inventory.toolkit().main;
  Strings files{main.runtime_header(), join_path(call.view->home, staging_record_name)};
  // Package managers keep a file's old time, but replacing it changes its folder's.
  if (!call.context.system.holds(main.runtime_dir)) files.push_back(main.runtime_dir);
  if (!inventory.nvcc_path().empty()) files.push_back(inventory.nvcc_path());
  for (const Item* item : inventory.items()) {
    const std::string_view macros = item->component->package().version_macros;
    if (macros.empty() || item->include_dir.empty()) continue;
    const std::string header = join_path(item->include_dir, macros.substr(0, macros.find(' ')));
    if (!has(files, header) && is_file(header)) files.push_back(header);
  }
  const std::string lock_file = call.context.paths.absolute(call.context.options.lock_file);
  if (is_file(lock_file)) files.push_back(lock_file);
  return files;
}

void stage_verification(Call& call) {
  const Context& context = call.context;
  BuildRecord record;
  record.adds_rpath =
      !is_packager_build(context) && !context.target.cross && !call.asked.skips_rpath;
  record.skips_install_rpath = call.asked.skips_install_rpath;
  record.wheel_root = clean_path(call.asked.wheel_root);
  stage_build(call.asked.state_dir, describe_build(*call.view, record));
  call.answer.set("launcher", join_path(call.asked.state_dir, launcher_name));
}

}  // namespace

void answer_results(Call& call) {
  const View& view = *call.view;
  Inventory& inventory = call.inventory();
  Answer& answer = call.answer;
  const Components wanted = call.request.wanted();
  const Version version = inventory.version();
  answer.set("version", version.text());
  answer.set("version_parts",
             fmt::format("{};{};{}", version.part(0), version.part(1), version.part(2)));
  answer.set("layout", facts_of(inventory.toolkit().layout()).name);
  answer.set("root", inventory.toolkit().main->root);
  answer.set("roots", inventory.toolkit().roots());
  answer.set("architectures", supported_architectures(inventory));
  answer.set("include_dirs", include_dirs(view, wanted));
  answer.set("library_dirs", library_dirs(view, wanted));
  answer.set("runtime_library_dirs", runtime_library_dirs(view, wanted));
  answer.set("target_includes", call.context.system.left_out_of(include_dirs(view)));
  Strings link_dirs = library_dirs(view);
  // The real folder serves if it has all the libraries, under names that -l finds.
  const auto is_elsewhere = [&](const Item* item) {
    const Component& component = *item->component;
    return component.kind == Component::Kind::Shared && !component.package().lies_apart() &&
           !component.is(Component::MinorBound) &&
           (parent_path(item->file) != link_dirs[0] || library_file_version(item->file).known());
  };
  answer.set("library_folder",
             any(view.items_for({}), is_elsewhere) ? view.library_folder() : link_dirs[0]);
  if (view.linked) link_dirs.push_back(view.library_folder());
  answer.set("link_dirs", call.context.system.left_out_of(link_dirs));
  const Item* cupti = inventory.find(*known().cupti);
  answer.set("cupti_include_dir", cupti != nullptr ? cupti->include_dir : "");
  // From 2.34 on, glibc has the threads in libc itself.
  const auto has_threads = [](const std::string& folder) {
    return ends_with(folder, "/usr/include") && glibc_in(folder) >= Version{{2, 34}};
  };
  answer.set("threads",
             any(call.context.inputs.compilers.implicit_includes, has_threads) ? "" : "-lpthread");
  answer.set_flag("windows", call.context.target.windows());
  answer_components(call);
}

void answer_variable(Call& call, const std::string& name, const std::string& value) {
  ConfigureState& state = call.state.configure;
  const auto is_it = [&name](const auto& entry) { return entry.first == name; };
  remove_where(state.given, is_it);
  remove_where(state.replaced, is_it);
  if (!value.empty()) {
    state.given.emplace_back(name, value);
    state.replaced.emplace_back(name, call.context.environment.get(name));
  }
  call.answer.set("environment_" + name, value);
}

void answer_steering(Call& call) {
  const View& view = *call.view;
  Inventory& inventory = call.inventory();
  Answer& answer = call.answer;
  answer.set("view", view.folder);
  answer.set("nvcc", view.compiler());
  answer.set("runtime_include_dir",
             view.linked ? view.folder + "/include" : inventory.toolkit().main->runtime_dir);
  call.state.history.our_legacy_root = view.folder;
  if (call.asked.in_script) return;

  answer.set("search_prefixes", search_prefixes(view));
  const bool hides =
      call.asked.overriding && parse_verify_level(call.context.options.verify) != VerifyLevel::Off;
  answer.set("ignored_folders", hides ? other_usual_toolkits(inventory) : Strings());
  // CMake resolves each of these for every target, so they are given only where other finders run.
  Strings stubs = inventory.toolkit().main->stub_dirs;
  add_folder(stubs, view.folder + "/lib/stubs");
  remove_where(stubs, [](const std::string& folder) { return !is_file(folder + "/libcuda.so"); });
  const bool finders =
      call.asked.overriding || call.asked.package != ModuleRequest::Package::CudaRedist;
  answer.set("stub_folders", finders ? stubs : Strings());
  for (const Component* product : {known().cudnn, known().nccl})
    answer.set(fmt::format("{}_prefix", product->name),
               inventory.find(*product) != nullptr ? view.products_folder() : "");
  // Clang looks in /usr/local/include before its own toolkit, and the project may have enabled it
  // already.
  const History& history = call.state.history;
  if (history.language_enabled && history.cached.is_clang)
    answer.set("clang_includes", clang_include_dirs(view));
  answer.set("watched_files", watched_files(call));
  const std::string programs = programs_folder(view);
  if (!programs.empty())
    answer_variable(call, "PATH",
                    programs + path_list_separator + call.context.environment.get("PATH"));
  stage_verification(call);
}

}  // namespace cudaredist
