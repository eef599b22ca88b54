#include "stage/staging.h"

#include "base/error.h"
#include "base/files.h"
#include "discover/places.h"
#include "select/advice.h"
#include "stage/driver_stub.h"
#include "stage/file_plan.h"

namespace cudaredist {
namespace {

/// Clang includes this only to repair two declarations in it, so an empty one serves.
constexpr const char* curand_header = "curand_mtgp32_kernel.h";

/// For an nvcc whose own profile has absolute paths, as Debian's and Nix's do.
constexpr const char* relative_profile = R"(TOP = $(_HERE_)/..
CICC_PATH = $(TOP)/nvvm/bin
NVVMIR_LIBRARY_DIR = $(TOP)/nvvm/libdevice
PATH += $(CICC_PATH):$(_HERE_):
INCLUDES += "-I$(TOP)/include" $(_SPACE_)
SYSTEM_INCLUDES += "-isystem" "$(TOP)/include/cccl" $(_SPACE_)
LIBRARIES =+ $(_SPACE_) "-L$(TOP)/lib/stubs" "-L$(TOP)/lib"
)";

/// Links the headers that are named for the item's package, and none of their neighbours.
void link_own_headers(FilePlan& plan, const std::string& folder, const Item& item) {
  const std::string first = lower_case(split(item.component->headers, " ")[0]);
  const std::string start = starts_with(first, item.component->package_name)
                                ? std::string(item.component->package_name)
                                : first.substr(0, 4);
  for (const std::string& name : list_folder(item.include_dir)) {
    if (starts_with(lower_case(name), start))
      plan.link(folder + "/include/" + name, join_path(item.include_dir, name));
  }
}

void link_library(FilePlan& plan, const std::string& folder, const View& view, const Item& item) {
  if (!item.component->is_library()) return;
  const Platform& platform = view.inventory.context().target.platform();
  const std::string file = view.file_of(item);
  const std::string name = file_name(file);
  if (platform.windows) {
    plan.link(fmt::format("{}/{}/{}", folder, platform.library_folder(), name), file);
    if (!item.dll.empty()) plan.link(folder + "/bin/" + file_name(item.dll), item.dll);
  } else if (item.component->kind == Component::Kind::Static) {
    plan.link(folder + "/lib/" + name, file);
  } else if (item.component->kind == Component::Kind::Driver) {
    plan.link(fmt::format("{}/lib/stubs/lib{}.so", folder, library_stem(name)), file);
  } else {
    plan.link(fmt::format("{}/lib/lib{}.so", folder, library_stem(name)), file);
    plan.link(folder + "/lib/" +
                  (stays_inside(item.binary.soname) ? file_name(item.binary.soname) : name),
              file);
  }
}

void link_if_there(FilePlan& plan, const std::string& name, const std::string& target) {
  if (file_status(target).kind != FileStatus::Kind::Missing) plan.link(name, target);
}

void link_compiler(FilePlan& plan, const View& view) {
  Inventory& inventory = view.inventory;
  if (const Item* libdevice = inventory.find(*known().libdevice))
    plan.link("view/nvvm/libdevice/" + file_name(libdevice->file), libdevice->file);
  if (const Item* cicc = inventory.find(*known().cicc))
    plan.link("view/nvvm/bin/" + file_name(cicc->file), cicc->file);
  if (const Item* nvvm = inventory.find(*known().nvvm)) {
    plan.link("view/nvvm/lib64/libnvvm.so", nvvm->file);
    for (const std::string& folder : nvvm->prefix->nvvm_dirs)
      link_if_there(plan, "view/nvvm/include", folder + "/include");
  }
  if (const Item* rules = inventory.find(*known().msbuild_rules))
    plan.link(join_path("view", msbuild_rules_folder), parent_path(rules->file));

  const Item* nvcc = inventory.find(*known().nvcc);
  if (nvcc == nullptr) return;
  plan.link("view/bin/" + file_name(view.compiler()), nvcc->file);
  Strings folders{parent_path(nvcc->file)};
  for (const std::string& folder : nvcc->prefix->tool_dirs) add_unique(folders, folder);
  for (const std::string& folder : folders) {
    for (const std::string& helper : nvcc_helpers()) {
      for (const std::string& name : {helper, helper + ".exe"})
        link_if_there(plan, "view/bin/" + name, join_path(folder, name));
    }
  }
  const std::string profile = join_path(folders[0], "nvcc.profile");
  const std::string text = read_file(profile);
  if (contains(text, "$(_HERE_)/..") && contains(text, "-I$(TOP)")) {
    plan.link("view/bin/nvcc.profile", profile);
  } else {
    plan.write("view/bin/nvcc.profile", relative_profile);
  }
}

void link_headers(FilePlan& plan, const View& view) {
  Strings folders;
  for (const Item* overlay : view.overlays) {
    const bool cccl = overlay->component == known().cccl;
    if (cccl && !has(overlay->prefix->include_dirs, overlay->include_dir)) {
      plan.link("view/include/cccl", overlay->include_dir);
    } else if (!cccl && is_shared_with_others(view.inventory.context(), *overlay)) {
      link_own_headers(plan, "view", *overlay);
    } else {
      // Whole folders, so that no file of the toolkit's own copy shows through.
      for (const std::string& name :
           cccl ? Strings{"cub", "cuda", "nv", "thrust"} : list_folder(overlay->include_dir)) {
        const std::string path = join_path(overlay->include_dir, name);
        if (!real_path(path).empty()) plan.link("view/include/" + name, path);
      }
    }
  }
  for (const Item* item : view.items_for({})) {
    if (item->include_dir.empty() || has(view.overlays, item)) continue;
    const bool inner =
        item->component == known().cccl && !has(item->prefix->include_dirs, item->include_dir);
    add_unique(folders, inner ? parent_path(item->include_dir) : item->include_dir);
  }
  // nvcc's generated code includes this, and nvcc's own prefix may hold no other header.
  constexpr const char* fatbinary = "fatbinary_section.h";
  const auto has_it = [](const std::string& folder) {
    return is_file(join_path(folder, fatbinary));
  };
  const Item* nvcc = view.inventory.find(*known().nvcc);
  if (nvcc != nullptr && !any(folders, has_it)) {
    for (const std::string& folder : nvcc->prefix->include_dirs) {
      if (has_it(folder))
        plan.link(join_path("view/include", fatbinary), join_path(folder, fatbinary));
    }
  }
  plan.merge("view/include", folders);
}

void plan_view(FilePlan& plan, const View& view) {
  Inventory& inventory = view.inventory;
  link_compiler(plan, view);
  link_headers(plan, view);
  for (const Item* item : view.items_for({})) {
    if (item->component->is_library()) link_library(plan, "view", view, *item);
    if (item->component->kind == Component::Kind::Tool)
      plan.link("view/bin/" + file_name(item->file), item->file);
  }
  if (const Item* cccl = inventory.find(*known().cccl)) {
    // From 13.2 on, its wheel has these in a folder apart, where they do not work.
    Strings folders = cccl->prefix->library_dirs;
    append(folders, {cccl->prefix->root + "/cccl/lib", cccl->prefix->root + "/cuda_cccl/lib"});
    for (const std::string& folder : folders) {
      for (const std::string name : {"cccl", "cub", "libcudacxx", "thrust"})
        link_if_there(plan, "view/lib/cmake/" + name, folder + "/cmake/" + name);
    }
  }
  // Meson reads this, and takes another toolkit if it is missing.
  plan.write("view/version.txt", fmt::format("CUDA Version {}\n", inventory.version().text()));
  plan.write(join_path("view", view_record_name),
             "Roots\n" + join(inventory.toolkit().roots(), "\n") + "\n");
  if (host_is_windows) return;
  plan.link("view/lib64", "lib");
  // Meson looks here too. So does nvcc, and some profiles then take it for the whole toolkit.
  const std::string target =
      std::string("view/targets/") + inventory.toolkit().main->platform->folder;
  for (const std::string name : {"bin", "include", "lib", "lib64", "nvvm"})
    plan.link(join_path(target, name), "../../" + name);
}

void plan_stubs(FilePlan& plan, const View& view) {
  for (const Item* item : view.inventory.items()) {
    if (item->component->kind != Component::Kind::Driver) continue;
    const std::string name = "lib" + item->component->file_names()[0];
    if (item->needs_generated_stub()) {
      const Machine machine = view.inventory.context().target.platform().machine;
      plan.generate("stubs/" + name + ".so",
                    std::to_string(file_status(item->include_dir + "/cuda.h").stamp),
                    [item, machine] { return driver_stub_for(item->include_dir, machine); });
    }
    for (const std::string& link : {name + ".so", name + ".stub", "indirect/" + name + ".so.1"})
      plan.link("stubs/" + link, view.file_of(*item));
  }
}

void plan_products(FilePlan& plan, const View& view) {
  const auto is_product = [](const Item* item) { return item->component->package().is_product(); };
  if (!any(view.inventory.items(), is_product)) return;
  Strings own_folders;
  for (const Item* item : view.inventory.items()) {
    // The toolkit's libraries too, which a product looks for beside itself.
    if (is_product(item) || item->component->kind == Component::Kind::Shared)
      link_library(plan, "products", view, *item);
    if (!is_product(item) || item->component != &lead_component(item->component->package()))
      continue;
    if (is_shared_with_others(view.inventory.context(), *item)) {
      link_own_headers(plan, "products", *item);
    } else {
      add_unique(own_folders, item->include_dir);
    }
    // Newer releases open libraries that the catalog has not heard of.
    for (const std::string& name :
         item->file.empty() ? Strings() : list_folder(parent_path(item->file))) {
      if (starts_with(name, fmt::format("lib{}", item->component->name)))
        plan.link("products/lib/" + name, join_path(parent_path(item->file), name));
    }
  }
  if (!own_folders.empty()) plan.merge("products/include", own_folders);
  if (!host_is_windows) plan.link("products/lib64", "lib");
}

/// For the front of PATH. A toolkit's own bin folder may hold a Python or a compiler too.
void plan_tools(FilePlan& plan, const View& view) {
  Inventory& inventory = view.inventory;
  if (view.compiler().empty()) {
    // Another toolkit's nvcc must not step in.
    const std::string reason =
        fmt::format("CUDA {} in {} has no usable nvcc. Fix: {}", inventory.version().text(),
                    inventory.toolkit().main->root,
                    install_advice(inventory, inventory.missing({known().nvcc})).text());
    plan.script("tools/bin/nvcc",
                fmt::format("#!/bin/sh\nprintf '%s\\n' {} >&2\nexit 1\n", shell_word(reason)));
  } else {
    // nvcc finds its parts by the path that it was called by, so a link would not do.
    plan.script("tools/bin/nvcc",
                fmt::format("#!/bin/sh\nexec {} \"$@\"\n", shell_word(view.compiler())));
  }
  for (const Item* item : view.items_for({})) {
    if (item->component->kind == Component::Kind::Tool)
      plan.link("tools/bin/" + file_name(item->file), item->file);
  }
  // Projects take the folder above nvcc's for the toolkit.
  for (const std::string name : {"include", "nvvm"})
    plan.link("tools/" + name, join_path(view.folder, name));
  for (const std::string name : {"lib", "lib64"}) plan.link("tools/" + name, view.library_folder());
  plan.write(join_path("tools", view_record_name),
             "Roots\n" + join(inventory.toolkit().roots(), "\n") + "\n");
}

/// One folder for each set of files, so that no build changes a view that another is using.
std::string identity_of(Inventory& inventory) {
  Strings identity = inventory.toolkit().roots();
  identity.emplace_back(inventory.context().target.platform().name);
  for (const Item* item : inventory.items()) {
    const Package& package = item->component->package();
    if (package.is_product() || inventory.source_of(package).rooted)
      add_unique(identity, item->prefix->root);
  }
  return join(identity, "\n") + "\n";
}

}  // namespace

bool is_shared_with_others(const Context& context, const Item& item) {
  return context.system.holds(item.include_dir) || item.prefix->is(LayoutFacts::SharedPrefix) ||
         is_file(join_path(item.include_dir, runtime_header_name));
}

void stage(const View& view) {
  FilePlan plan;
  if (view.linked) plan_view(plan, view);
  if (!view.inventory.context().target.windows()) plan_stubs(plan, view);
  if (!host_is_windows) plan_tools(plan, view);
  plan_products(plan, view);
  plan.write(join_path("clang", curand_header), "// The toolkit has no cuRAND.\n");
  plan.write(cache_entry_record, identity_of(view.inventory));
  plan.apply(view.home);
  touch_file(join_path(view.home, cache_entry_record));
}

View stage_view(Inventory& inventory, const std::string& fallback) {
  const auto stage_in = [&inventory,
                         name = fingerprint(identity_of(inventory))](const std::string& views) {
    View view(inventory, join_path(views, name));
    stage(view);
    return view;
  };
  note_archives_used(inventory.toolkit().roots());
  try {
    const std::string cache = cache_folder(inventory.context());
    // nvcc puts its own path into shell commands.
    if (uncarriable_part(cache).empty() && cache.find_first_of("$`,") == std::string::npos)
      return stage_in(cache + "/v1/views");
  } catch (const Error&) {
    // A missing, read-only or foreign cache stops only downloads.
  }
  make_guarded_folder(fallback);

  return stage_in(fallback);
}

Strings clang_include_dirs(const View& view) {
  const std::string own = join_path(view.folder, "include");
  Strings folders = view.inventory.context().system.left_out_of({own});
  if (!is_file(join_path(own, curand_header))) folders.push_back(view.home + "/clang");
  return folders;
}

Strings clang_include_flags(const View& view) {
  Strings flags;
  for (const std::string& folder : clang_include_dirs(view)) append(flags, {"-isystem", folder});
  return flags;
}

void note_archives_used(const Strings& roots) {
  for (const std::string& root : roots) {
    const size_t files = root.find("/files", root.find("/v1/archives/"));
    if (files != std::string::npos)
      touch_file(join_path(root.substr(0, files), cache_entry_record));
  }
}

}  // namespace cudaredist
