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

struct Fence {
  /// Both are by the name that an #include would give.
  std::map<std::string, Leak> refused;
  std::map<std::string, std::string> redirected;
};

bool any_has(const Strings& folders, const std::string& name) {
  return std::any_of(folders.begin(), folders.end(), [&name](const std::string& folder) {
    return file_status(join_path(folder, name)).kind != FileStatus::Kind::Missing;
  });
}

/// Whether the toolkit shares `folder` with other software, whose headers must not reach every
/// target.
bool is_general(const View& view, const std::string& folder) {
  const Inventory& inventory = view.inventory();
  return has(inventory.context().compilers_include_folders(), folder) ||
         is_folder(join_path(parent_path(folder), "conda-meta"));
}

Fence plan_fence(const View& view, Strings earlier) {
  const Inventory& inventory = view.inventory();
  const Context& context = inventory.context();
  const Strings own = view.include_dirs();
  Fence fence;
  for (const std::string& folder : context.compilers_include_folders()) {
    const Version cuda = runtime_version_in(folder);
    if (cuda.known() && cuda != inventory.toolkit().cuda()) {
      for (const std::string& place : own) {
        for (const std::string& name : is_general(view, place) ? Strings() : list_folder(place)) {
          if (!any_has(earlier, name)) fence.redirected.emplace(name, join_path(place, name));
        }
      }
      for (const auto& [header, component] : toolkit_headers_among(list_folder(folder))) {
        if (is_file(join_path(folder, header)) && !any_has(own, header) &&
            !any_has(earlier, header)) {
          fence.refused[header] = {component, folder, cuda};
        }
      }
    }
    earlier.push_back(folder);
  }
  return fence;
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

std::string update_fence(const View& view, const Strings& later_folders) {
  Inventory& inventory = view.inventory();
  if (inventory.context().target.windows()) return {};
  const Fence fence = plan_fence(view, later_folders);
  if (fence.refused.empty() && fence.redirected.empty()) return {};

  std::string record = inventory.version().text() + "\n" + join(inventory.toolkit().roots(), "\n");
  for (const auto& [header, leak] : fence.refused)
    record += fmt::format("\n{}/{} {}", leak.folder, header, leak.cuda.text());
  for (const auto& [name, path] : fence.redirected) record += "\n" + path;
  std::string folder = join_path(view.own_folder(), "fence");
  update_link_tree(folder, "record.txt", record, [&](LinkTree& tree) {
    for (const auto& [header, leak] : fence.refused)
      tree.write(header, refusal(inventory, header, leak));
    for (const auto& [name, path] : fence.redirected) tree.merge(name, {path});
  });
  return folder;
}

}  // namespace cudaredist
