#include "check/environment.h"

#include "base/files.h"
#include "base/sections.h"
#include "check/driver.h"
#include "discover/places.h"
#include "discover/system_libraries.h"
#include "select/advice.h"

namespace cudaredist {
namespace {

/// Whether `file` is the item, a copy of it, or its like in another installation of its release.
bool is_same_release(Inventory& inventory, const Item& item, const std::string& file) {
  // A build's hash lies in the first bytes.
  constexpr size_t compared = 65536;
  if (same_file(file, item.file)) return true;
  const auto owner = prefix_owning(inventory.context(), parent_path(real_path(file)));
  if (owner && owner->cuda.known() && !item.component->package().is_product())
    return owner->cuda == inventory.toolkit().cuda();
  return file_status(item.file).size == file_status(file).size &&
         read_file(item.file, compared) == read_file(file, compared);
}

}  // namespace

Findings check_loader_path(Inventory& inventory, const Components& components) {
  Findings findings;
  if (inventory.context().target.cross || inventory.context().target.windows()) return findings;
  Strings settled;
  for (const std::string& folder : inventory.context().environment.folders("LD_LIBRARY_PATH")) {
    Strings stubs;
    Strings foreign;
    for (const Component* component : components) {
      const Item* item = inventory.find(*component);
      if (item == nullptr || !component->is_library() || component->kind == Component::Kind::Static)
        continue;
      const bool driver = component->kind == Component::Kind::Driver;
      const std::string soname =
          driver ? fmt::format("lib{}.so.1", component->file_names()[0]) : item->binary.soname;
      const std::string file = join_path(folder, soname);
      if (has(settled, soname) || !is_file(file)) continue;
      settled.push_back(soname);
      if (is_stub(file)) {
        stubs.push_back(soname);
      } else if (!driver && !is_same_release(inventory, *item, file)) {
        foreign.push_back(soname);
      }
    }
    if (!stubs.empty() ||
        (file_name(folder) == "stubs" && is_file(join_path(folder, "libcuda.so")))) {
      findings.push_back(
          {"stubs-on-loader-path", Severity::Warning,
           fmt::format(
               "LD_LIBRARY_PATH has {}, whose stubs are for linking only and fail when they run.",
               folder),
           removal_advice(inventory.context(), folder, "LD_LIBRARY_PATH")});
    } else if (!foreign.empty()) {
      findings.push_back(
          {"other-toolkit-on-loader-path", Severity::Warning,
           fmt::format(
               "LD_LIBRARY_PATH has {}, so programs will load its {} and not the toolkit's.",
               folder, enumerate(foreign)),
           removal_advice(inventory.context(), folder, "LD_LIBRARY_PATH")});
    }
  }
  return findings;
}

Findings check_dependencies(Inventory& inventory, const Components& components) {
  Findings findings;
  for (const Component* component : components) {
    const Item* item =
        component->kind == Component::Kind::Shared ? inventory.find(*component) : nullptr;
    for (const std::string& needed : item != nullptr ? item->binary.needed : Strings()) {
      const Component* library = component_of_shared_library(needed);
      if (library == nullptr || library->kind != Component::Kind::Shared ||
          inventory.find(*library) != nullptr)
        continue;
      findings.push_back(
          {"dependency-missing", Severity::Warning,
           fmt::format("{} needs {}, which the toolkit lacks.", component->name, needed),
           install_advice(inventory, {library})});
    }
  }
  return findings;
}

Findings check_sysroot(Inventory& inventory, const Strings& compiler_includes,
                       const Components& components) {
  const Context& context = inventory.context();

  const std::string& runtime = inventory.toolkit().main->runtime_dir;
  const auto own =
      std::find_if(compiler_includes.begin(), compiler_includes.end(),
                   [](const std::string& folder) { return ends_with(folder, "/usr/include"); });
  if (own == compiler_includes.end() || *own == "/usr/include") return {};
  const std::string sysroot = parent_path(*own, 2);
  if (context.system.holds(runtime) && !same_file(*own, runtime)) {
    return {
        {"sysroot-unsuitable", Severity::Error,
         fmt::format(
             "The toolkit is in {}, but the compiler has the sysroot {} and does not look there.",
             runtime, sysroot),
         "use the system's compiler, or name a toolkit outside /usr with " +
             setting(context, "ROOT", "FOLDER")}};
  }
  // With this flag, which conda's compilers set, the linker lets such libraries pass.
  if (contains(context.environment.get("LDFLAGS"), "--allow-shlib-undefined")) return {};
  const Version glibc = glibc_in(*own);
  for (const Component* component : glibc.known() ? components : Components()) {
    const Item* item =
        component->kind == Component::Kind::Shared ? inventory.find(*component) : nullptr;
    Version needed;
    for (const auto& entry :
         item != nullptr ? read_symbol_versions(item->file).needed : NamedValues())
      needed = std::max(needed, Version::leading(text_after(entry.second, "GLIBC_")));
    if (glibc >= needed) continue;
    return {{"sysroot-unsuitable", Severity::Error,
             fmt::format("{} needs glibc {}, but the compiler's sysroot {} has glibc {}.",
                         component->name, needed.text(), sysroot, glibc.text()),
             fmt::format("use a compiler whose sysroot has glibc {} or newer; conda's package for "
                         "that is sysroot_linux-64",
                         needed.text())}};
  }
  return {};
}

}  // namespace cudaredist
