#include "emit/fence.h"

#include "base/files.h"
#include "catalog/headers.h"
#include "emit/link_tree.h"
#include "select/advice.h"

namespace cudaredist {
namespace {

struct Leak {
  const Component* component;
  /// The system folder that has the header, and the CUDA release there.
  std::string folder;
  Version cuda;
};

Strings compilers_own_folders(const Context& context) {
  if (context.caller == Context::Caller::Module) return context.implicit_folders("INCLUDE");
  const std::string top = context.system_roots()[0];
  return {top + "/usr/local/include", top + "/usr/include"};
}

/// By the name that an #include would give.
std::map<std::string, Leak> find_leaks(const View& view) {
  const Inventory& inventory = view.inventory();
  std::map<std::string, Leak> leaks;
  Strings earlier = view.include_dirs();
  for (const std::string& folder : compilers_own_folders(inventory.context())) {
    const Version cuda = runtime_version_in(folder);
    if (cuda.known() && cuda != inventory.toolkit().cuda()) {
      for (const auto& [header, component] : toolkit_headers_among(list_folder(folder))) {
        const auto has_it = [&name = header](const std::string& place) {
          return is_file(join_path(place, name));
        };
        if (has_it(folder) && std::none_of(earlier.begin(), earlier.end(), has_it))
          leaks[header] = {component, folder, cuda};
      }
    }
    earlier.push_back(folder);
  }
  return leaks;
}

std::string refusal(Inventory& inventory, const std::string& header, const Leak& leak) {
  const Components missing = inventory.missing({leak.component});
  return fmt::format(
      "#error \"CUDA {} in {} has no {}, and the one in {} is from CUDA {}. Fix: {}\"\n",
      inventory.version().text(), inventory.toolkit().main->root, header, leak.folder,
      leak.cuda.text(),
      missing.empty() ? "use a CUDA release that has it" : install_advice(inventory, missing));
}

}  // namespace

std::string update_fence(const View& view) {
  Inventory& inventory = view.inventory();
  if (inventory.context().target.windows()) return {};
  const std::map<std::string, Leak> leaks = find_leaks(view);
  if (leaks.empty()) return {};

  std::string record = inventory.version().text() + "\n" + join(inventory.toolkit().roots(), "\n");
  for (const auto& [header, leak] : leaks)
    record += fmt::format("\n{}/{} {}", leak.folder, header, leak.cuda.text());
  std::string folder = join_path(view.own_folder(), "fence");
  update_link_tree(folder, fence_record_name, record, [&](LinkTree& tree) {
    for (const auto& [header, leak] : leaks) tree.write(header, refusal(inventory, header, leak));
  });
  return folder;
}

}  // namespace cudaredist
