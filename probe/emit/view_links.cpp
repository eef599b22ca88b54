// The parts of View that write to the disk.

#include "base/files.h"
#include "discover/places.h"
#include "emit/driver_stub.h"
#include "emit/link_tree.h"
#include "emit/view.h"

namespace cudaredist {
namespace {

/// For an nvcc whose own profile has absolute paths, as Debian's and Nix's do.
constexpr std::string_view relative_profile = R"(TOP = $(_HERE_)/..
CICC_PATH = $(TOP)/nvvm/bin
NVVMIR_LIBRARY_DIR = $(TOP)/nvvm/libdevice
PATH += $(CICC_PATH):$(_HERE_):
INCLUDES += "-I$(TOP)/include" $(_SPACE_)
SYSTEM_INCLUDES += "-isystem" "$(TOP)/include/cccl" $(_SPACE_)
LIBRARIES =+ $(_SPACE_) "-L$(TOP)/lib/stubs" "-L$(TOP)/lib"
)";

/// Links the headers that are named for the item's package, and none of their neighbours.
void link_own_headers(LinkTree& tree, const Item& item) {
  const std::string first = lower_case(split(item.component->headers, " ")[0]);
  const std::string start = starts_with(first, item.component->package_name)
                                ? std::string(item.component->package_name)
                                : first.substr(0, 4);
  for (const std::string& name : list_folder(item.include_dir)) {
    if (starts_with(lower_case(name), start))
      tree.link("include/" + name, join_path(item.include_dir, name));
  }
}

bool is_shared_with_others(const Context& context, const Item& item) {
  return context.is_system_folder(item.include_dir) || item.prefix->layout == Layout::Conda ||
         is_file(join_path(item.include_dir, runtime_header_name));
}

}  // namespace

std::string View::record(const std::vector<const Item*>& items) const {
  Strings facts{folder_, inventory_.version().text(), inventory_.context().target.platform().name};
  Strings folders;
  for (const Item* item : items) {
    facts.push_back(item->file + item->dll + item->binary.soname);
    add_unique(folders, item->include_dir);
  }
  // A folder's stamp changes when a file comes or goes.
  for (const std::string& folder : folders)
    facts.push_back(folder + std::to_string(file_status(folder).stamp));
  return fmt::format("{}\n{}\n", fingerprint(join(facts, "\n")),
                     join(inventory_.toolkit().roots(), "\n"));
}

void View::link_library(LinkTree& tree, const Item& item) const {
  const Platform& platform = inventory_.context().target.platform();
  const std::string file = file_of(item);
  const std::string name = file_name(file);
  if (platform.windows) {
    tree.link(join_path(platform.library_folder(), name), file);
    if (!item.dll.empty()) tree.link("bin/" + file_name(item.dll), item.dll);
  } else if (item.component->kind == Component::Kind::Static) {
    tree.link("lib/" + name, file);
  } else if (item.component->kind == Component::Kind::Driver) {
    tree.link(fmt::format("lib/stubs/lib{}.so", library_stem(name)), file);
  } else {
    tree.link(fmt::format("lib/lib{}.so", library_stem(name)), file);
    tree.link("lib/" + (stays_inside(item.binary.soname) ? file_name(item.binary.soname) : name),
              file);
  }
}

void View::link_compiler(LinkTree& tree) const {
  if (const Item* libdevice = inventory_.find("libdevice"))
    tree.link("nvvm/libdevice/" + file_name(libdevice->file), libdevice->file);
  if (const Item* cicc = inventory_.find("cicc"))
    tree.link("nvvm/bin/" + file_name(cicc->file), cicc->file);
  if (const Item* nvvm = inventory_.find("nvvm")) {
    tree.link("nvvm/lib64/libnvvm.so", nvvm->file);
    for (const std::string& folder : nvvm->prefix->nvvm_dirs) {
      if (is_folder(join_path(folder, "include")))
        tree.link("nvvm/include", join_path(folder, "include"));
    }
  }
  const Item* nvcc = inventory_.find("nvcc");
  if (nvcc == nullptr) return;
  tree.link("bin/" + file_name(compiler()), nvcc->file);
  Strings folders{parent_path(nvcc->file)};
  append(folders, nvcc->prefix->tool_dirs);
  for (const std::string& folder : folders) {
    for (const std::string helper : {"cudafe++", "__nvcc_device_query", "tileiras", "crt"}) {
      for (const std::string& name : {helper, helper + ".exe"}) {
        if (!real_path(join_path(folder, name)).empty())
          tree.link("bin/" + name, join_path(folder, name));
      }
    }
  }
  const std::string profile = join_path(folders[0], "nvcc.profile");
  const std::string text = read_file(profile);
  if (contains(text, "$(_HERE_)/..") && contains(text, "-I$(TOP)")) {
    tree.link("bin/nvcc.profile", profile);
  } else {
    tree.write("bin/nvcc.profile", relative_profile);
  }
}

void View::link_headers(LinkTree& tree) const {
  Strings folders;
  for (const Item* overlay : overlays_) {
    const bool cccl = overlay->component->name == "cccl";
    if (cccl && !has(overlay->prefix->include_dirs, overlay->include_dir)) {
      tree.link("include/cccl", overlay->include_dir);
    } else if (!cccl && is_shared_with_others(inventory_.context(), *overlay)) {
      link_own_headers(tree, *overlay);
    } else {
      // Whole folders, so that no file of the toolkit's own copy shows through.
      for (const std::string& name :
           cccl ? Strings{"cub", "cuda", "nv", "thrust"} : list_folder(overlay->include_dir)) {
        const std::string path = join_path(overlay->include_dir, name);
        if (!real_path(path).empty()) tree.link("include/" + name, path);
      }
    }
  }
  for (const Item* item : items_for({})) {
    if (item->include_dir.empty() || has(overlays_, item)) continue;
    const bool inner =
        item->component->name == "cccl" && !has(item->prefix->include_dirs, item->include_dir);
    add_unique(folders, inner ? parent_path(item->include_dir) : item->include_dir);
  }
  // nvcc's generated code includes this, and nvcc's own prefix may hold no other header.
  constexpr const char* fatbinary = "fatbinary_section.h";
  const auto has_it = [](const std::string& folder) {
    return is_file(join_path(folder, fatbinary));
  };
  const Item* nvcc = inventory_.find("nvcc");
  if (nvcc != nullptr && std::none_of(folders.begin(), folders.end(), has_it)) {
    for (const std::string& folder : nvcc->prefix->include_dirs) {
      if (has_it(folder)) tree.link(join_path("include", fatbinary), join_path(folder, fatbinary));
    }
  }
  tree.merge("include", folders);
}

void View::fill(LinkTree& tree) const {
  link_compiler(tree);
  link_headers(tree);
  for (const Item* item : items_for({})) {
    if (item->component->is_library()) link_library(tree, *item);
    if (item->component->kind == Component::Kind::Tool)
      tree.link("bin/" + file_name(item->file), item->file);
  }
  if (const Item* cccl = inventory_.find("cccl")) {
    for (const std::string& folder : cccl->prefix->library_dirs) {
      for (const std::string name :
           {"cmake/cccl", "cmake/cub", "cmake/libcudacxx", "cmake/thrust"}) {
        if (is_folder(join_path(folder, name))) tree.link("lib/" + name, join_path(folder, name));
      }
    }
  }
  if (!host_is_windows) tree.link("lib64", "lib");
  // Meson reads this, and takes another toolkit if it is missing.
  tree.write("version.txt", fmt::format("CUDA Version {}\n", inventory_.version().text()));
}

void View::update() const {
  if (linked_)
    update_link_tree(folder_, view_record_name, record(items_for({})),
                     [this](LinkTree& tree) { fill(tree); });
  if (inventory_.context().target.windows()) return;

  std::map<std::string, std::string> stubs;
  std::string facts;
  for (const Item* item : inventory_.items()) {
    if (item->component->kind != Component::Kind::Driver) continue;
    const std::string name = "lib" + item->component->file_names()[0];
    stubs["indirect/" + name + ".so.1"] = stubs[name + ".stub"] = file_of(*item);
    if (!item->needs_generated_stub()) stubs[name + ".so"] = item->file;
    facts += fmt::format(
        "{} {}\n", file_of(*item),
        item->needs_generated_stub() ? file_status(item->include_dir + "/cuda.h").stamp : 0);
  }
  update_link_tree(stubs_folder(), "record.txt",
                   facts + inventory_.context().target.platform().name, [&stubs](LinkTree& tree) {
                     for (const auto& [name, file] : stubs) tree.link(name, file);
                   });
}

std::string View::update_products() const {
  std::string folder = join_path(own_folder_, "products");
  const std::vector<const Item*>& items = inventory_.items();
  const auto is_product = [](const Item* item) { return item->component->package().is_product(); };
  if (std::none_of(items.begin(), items.end(), is_product)) {
    remove_tree(folder);
    return folder;
  }
  update_link_tree(folder, "record.txt", record(items), [&](LinkTree& tree) {
    Strings own_folders;
    std::set<std::string_view> done;
    for (const Item* item : items) {
      // The toolkit's libraries too, which a product looks for beside itself.
      if (is_product(item) || item->component->kind == Component::Kind::Shared)
        link_library(tree, *item);
      if (!is_product(item) || !done.insert(item->component->package_name).second) continue;
      if (is_shared_with_others(inventory_.context(), *item)) {
        link_own_headers(tree, *item);
      } else {
        add_unique(own_folders, item->include_dir);
      }
      // Newer releases open libraries that the catalog has not heard of.
      for (const std::string& name : list_folder(parent_path(item->file))) {
        if (starts_with(name, fmt::format("lib{}", item->component->name)))
          tree.link("lib/" + name, join_path(parent_path(item->file), name));
      }
    }
    if (!own_folders.empty()) tree.merge("include", own_folders);
    if (!host_is_windows) tree.link("lib64", "lib");
  });
  return folder;
}

void View::update_finder_prefix() const {
  const std::string prefix = join_path(own_folder_, "finders");
  // Finders look in /usr by themselves, and on Windows a link to a folder is a copy.
  if (host_is_windows || inventory_.context().is_system_folder(join_path(folder_, "include")))
    return remove_tree(prefix);
  update_link_tree(prefix, "record.txt", folder_ + "\n" + library_folder(), [this](LinkTree& tree) {
    tree.link("toolkit", folder_);
    tree.link("include", join_path(folder_, "include"));
    tree.link("lib", library_folder());
  });
}

Strings View::update_clang_headers() const {
  // Clang includes it only to mend two declarations in it, so an empty one serves.
  constexpr const char* curand_header = "curand_mtgp32_kernel.h";
  const std::string own = join_path(folder_, "include");
  Strings folders = inventory_.context().without_system_folders({own});
  if (is_file(join_path(own, curand_header))) return folders;
  folders.push_back(join_path(own_folder_, "clang"));
  update_link_tree(folders.back(), curand_header, "// The toolkit has no cuRAND.\n",
                   [](LinkTree&) {});
  return folders;
}

void View::generate_stub() const {
  const Item* driver = inventory_.find("cuda_driver");
  if (driver != nullptr && driver->needs_generated_stub() && !is_file(file_of(*driver))) {
    write_driver_stub(driver->include_dir, inventory_.context().target.platform().machine,
                      file_of(*driver));
  }
}

}  // namespace cudaredist
