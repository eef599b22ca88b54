#include "base/files.h"
#include "discover/layouts.h"
#include "discover/nvcc.h"

namespace cudaredist {
namespace {

void add_library_folder(const Context& context, const std::string& folder, Prefix& prefix) {
  const Platform& platform = context.target.platform();
  add_folder(prefix.library_dirs,
             join_path(folder, platform.windows ? platform.folder : platform.triplet));
  add_folder(prefix.library_dirs, folder);
  if (platform.windows) return;
  add_folder(prefix.stub_dirs, fmt::format("{}/{}/stubs", folder, platform.triplet));
  add_folder(prefix.stub_dirs, join_path(folder, "stubs"));
}

/// Picks the target's folder under targets/. False if there are only other platforms'.
bool add_target_folder(const Context& context, const std::string& targets, Prefix& prefix) {
  Strings present;
  Strings fitting;
  for (const Platform& platform : all_platforms()) {
    if (!platform.windows && is_folder(join_path(targets, platform.folder))) {
      present.emplace_back(platform.name);
    }
  }
  for (const Platform* platform : context.target.platforms) {
    if (!has(present, platform->name)) continue;
    if (fitting.empty()) prefix.platform = platform;
    add_folder(fitting, join_path(targets, platform->folder));
  }
  if (fitting.empty()) {
    prefix.other_platforms = present;
    return present.empty();
  }
  if (fitting.size() > 1 && context.target.ambiguous) {
    prefix.problem = "has both linux-sbsa (servers) and linux-aarch64 (Jetson); name one with " +
                     input_name(context, "PLATFORM");
  }
  add_folder(prefix.include_dirs, join_path(fitting[0], "include"));
  add_library_folder(context, join_path(fitting[0], "lib"), prefix);
  return true;
}

/// False for "lib64" when it is a link to the folder of a platform that we do not build for.
bool is_for_target(const Folder& folder, const char* name, const Prefix& prefix) {
  if (!folder.holds(name)) return false;
  if (!folder.holds("targets")) return true;
  const std::string real = real_path(folder / name);
  return !is_inside(real, folder / "targets") ||
         is_inside(real, real_path(join_path(folder / "targets", prefix.platform->folder)));
}

void add_extras(const Folder& folder, Prefix& prefix) {
  for (const char* extra : {"extras/CUPTI", "compute-sanitizer"}) {
    if (!folder.holds(split(extra, "/")[0])) continue;
    add_folder(prefix.include_dirs, join_path(folder / extra, "include"));
    const std::string for_platform = std::string("/lib/") + prefix.platform->folder;
    for (const char* libraries : {"/lib64", for_platform.c_str(), "/lib", ""}) {
      add_folder(prefix.library_dirs, folder / extra + libraries);
      if (prefix.platform->windows) add_folder(prefix.dll_dirs, folder / extra + libraries);
    }
  }
  if (folder.holds("compute-sanitizer")) add_folder(prefix.tool_dirs, folder / "compute-sanitizer");
  // Nsight Compute's archive has its programs at the top, or in a folder for its version.
  if (folder.holds("ncu") || folder.holds("ncu.bat")) add_folder(prefix.tool_dirs, folder.path);
  for (const std::string& version :
       folder.holds("nsight-compute") ? sorted_names(folder / "nsight-compute") : Strings())
    add_folder(prefix.tool_dirs, join_path(folder / "nsight-compute", version));
  if (!prefix.platform->windows) return;
  add_folder(prefix.msbuild_dirs, folder / msbuild_rules_folder);
  add_folder(prefix.msbuild_dirs, folder / text_after(msbuild_rules_folder, "extras/"));
}

void add_dll_folders(const Platform& platform, const std::string& bin, Prefix& prefix) {
  for (const char* inner : {platform.folder, platform.triplet, "."}) {
    add_folder(prefix.dll_dirs, join_path(bin, inner));
  }
}

}  // namespace

Folder::Folder(std::string real) : path(std::move(real)), names(list_folder(path)) {}

std::string Folder::operator/(std::string_view name) const { return join_path(path, name); }

std::shared_ptr<Prefix> new_prefix(const Context& context, std::string root, Layout layout) {
  auto prefix = std::make_shared<Prefix>();
  prefix->root = std::move(root);
  prefix->layout = layout;
  prefix->platform = &context.target.platform();
  return prefix;
}

void add_usual_folders(const Context& context, const Folder& folder, Prefix& prefix) {
  const Platform& platform = context.target.platform();
  const bool has_target =
      !folder.holds("targets") || add_target_folder(context, folder / "targets", prefix);
  if (!has_target) {
    // The headers still tell which version this is.
    const char* other = platform_named(prefix.other_platforms[0]).folder;
    add_folder(prefix.include_dirs, fmt::format("{}/targets/{}/include", folder.path, other));
  }
  if (is_for_target(folder, "include", prefix)) add_folder(prefix.include_dirs, folder / "include");
  for (const char* name : {"lib64", "lib"}) {
    if (has_target && is_for_target(folder, name, prefix))
      add_library_folder(context, folder / name, prefix);
  }
  // EasyBuild keeps the driver's stub one level further down.
  for (const char* stubs : {"stubs", "stubs/lib64"}) {
    if (folder.holds("stubs")) add_folder(prefix.stub_dirs, folder / stubs);
  }
  if (folder.holds("bin")) add_folder(prefix.tool_dirs, folder / "bin");
  if (folder.holds("nvvm")) {
    add_folder(prefix.nvvm_dirs, folder / "nvvm");
    add_folder(prefix.library_dirs,
               platform.windows ? folder / "nvvm/lib/" + platform.folder : folder / "nvvm/lib64");
  }
  // conda on Windows keeps CCCL and NVTX here.
  if (platform.windows)
    add_folder(prefix.include_dirs, folder / "include/targets/" + platform.folder);
  add_extras(folder, prefix);
  if (platform.windows) {
    for (const char* bin : {"bin", "nvvm/bin", "lib"})
      add_dll_folders(platform, folder / bin, prefix);
  }
}

Prefixes finish_prefix(const Context& context, const std::shared_ptr<Prefix>& prefix) {
  for (const std::string& folder : prefix->include_dirs) {
    if (!is_file(join_path(folder, runtime_header_name))) continue;
    prefix->runtime_dir = folder;
    prefix->cuda = runtime_version_in(folder);
    if (!prefix->cuda.known()) {
      prefix->problem = fmt::format("has a {} that is unreadable or states no CUDART_VERSION",
                                    runtime_header_name);
    }
    break;
  }
  for (const std::string& folder : prefix->tool_dirs) {
    for (const char* name : {"nvcc", "nvcc.exe"}) {
      if (prefix->nvcc.empty()) prefix->nvcc = see_through(context, join_path(folder, name));
    }
  }
  return prefix->holds_cuda() ? Prefixes{prefix} : Prefixes();
}

Prefixes read_classic(const Context& context, const Folder& folder) {
  const bool installed = folder.holds("targets") || folder.holds("lib64") ||
                         folder.holds("version.json") || folder.holds("version.txt") ||
                         folder.holds("extras") ||
                         (context.target.windows() && !ends_with(folder.path, "-archive"));
  const auto prefix =
      new_prefix(context, folder.path, installed ? Layout::Installer : Layout::Redist);
  add_usual_folders(context, folder, *prefix);
  return finish_prefix(context, prefix);
}

}  // namespace cudaredist
