#include "stage/installation.h"

#include "base/error.h"
#include "base/files.h"
#include "discover/system_libraries.h"
#include "stage/link_needs.h"

namespace cudaredist {
namespace {

std::vector<const Item*> items_loaded_by(Inventory& inventory, const Binary& binary) {
  std::vector<const Item*> items;
  for (const std::string& name : binary.needed) {
    if (const Item* item = item_needed_as(inventory, name)) items.push_back(item);
  }
  return with_loaded(inventory, items);
}

std::string from_origin(const std::string& file, const std::string& folder) {
  const std::string way = relative_path(parent_path(file), folder);
  return way.empty() ? "$ORIGIN" : "$ORIGIN/" + way;
}

/// The text is replaced where it lies, so it cannot grow. CMake leaves zeros where it has
/// shortened it, and those count as room.
bool replace_rpath(const std::string& file, const Binary& binary, std::string rpath) {
  constexpr size_t entry_size = 16;
  const InputFile input(file);
  const size_t length = (binary.runpath.empty() ? binary.rpath : binary.runpath).size();
  const std::string after = input.read(binary.rpath_place.text + length, 4096);
  const size_t room =
      length + std::max<size_t>(std::min(after.find_first_not_of('\0'), after.size()), 1) - 1;
  if (rpath.size() > room) return false;
  if (rpath.empty()) {
    const auto& place = binary.rpath_place;
    patch_file(file, place.entry, input.read(place.entry + entry_size, place.entries_size));
  }
  rpath.resize(std::max(length, rpath.size()), '\0');
  patch_file(file, binary.rpath_place.text, rpath);
  return true;
}

/// A library of the project's own that `binary` loads would go on using the toolkit where it lies.
void require_listed(Build& build, const std::string& binary, const Strings& listed) {
  const Binary program = read_binary(binary);
  for (const std::string& folder : program.search_folders(parent_path(binary))) {
    for (const std::string& name : program.needed) {
      const std::string library = real_path(join_path(folder, name));
      const auto is_it = [&library](const std::string& file) { return same_file(file, library); };
      if (!is_inside(library, real_path(build.record.binary_dir)) || any(listed, is_it)) continue;
      if (!items_loaded_by(build.inventory(), read_binary(library)).empty())
        throw Error(
            fmt::format("{} uses CUDA through {}, which is not part of the bundle.", binary, name),
            "add that library's target to cudaredist_install_runtime()");
      Strings seen = listed;
      seen.push_back(library);
      require_listed(build, library, seen);
    }
  }
}

class Installation {
 public:
  Installation(Build& build, std::string prefix) : build_(build), prefix_(std::move(prefix)) {}

  /// `file` is where it will be, and `staged` where DESTDIR has put it for now.
  void finish(const std::string& file, const std::string& staged) {
    const Binary binary = link_target(staged).empty() ? read_binary(staged) : Binary();
    if (binary.rpath_entries().empty()) return;
    const auto items = items_loaded_by(build_.inventory(), binary);
    Strings kept;
    std::optional<std::string> bundle;
    bool ours = false;
    for (const std::string& entry : binary.rpath_entries()) {
      if (starts_with(entry, bundle_start)) {
        bundle = clean_path(entry.substr(bundle_start.size()));
      } else if (is_ours(entry)) {
        ours = true;
      } else {
        kept.push_back(entry);
      }
    }
    if (!ours && !bundle) return;

    Strings relative = kept;
    Strings absolute = kept;
    if (bundle) {
      if (!items.empty())
        add_unique(relative,
                   from_origin(file, is_absolute(*bundle) ? *bundle : join_path(prefix_, *bundle)));
      absolute = relative;
    } else if (needs_rpath(items, kept, staged)) {
      for (const Item* item : items) {
        const std::string folder = parent_path(item->file);
        if (build_.inventory().context().system.holds(folder)) continue;
        add_unique(relative, entry_for(file, *item));
        add_unique(absolute, folder);
      }
    }
    if (!replace_rpath(staged, binary, join(relative, ":")) &&
        !replace_rpath(staged, binary, join(absolute, ":")))
      throw Error(fmt::format("{} has no room for the RPATH {}.", staged, join(relative, ":")),
                  "set the target's INSTALL_RPATH to that");
  }

  Strings requirements;

 private:
  /// Starts the RPATH entry by which cudaredist_install_runtime() names a target's bundle.
  static constexpr std::string_view bundle_start = "/cudaredist-bundle=";

  /// The launcher's entries end in a slash. A finder's result can lead to a view or a stub.
  bool is_ours(const std::string& entry) {
    const auto is_marked = [&](const Item* item) { return entry == parent_path(item->file) + "/"; };
    if (is_inside(entry, parent_path(build_.record.view_home))) return true;
    return (ends_with(entry, "/") && any(build_.inventory().items(), is_marked)) ||
           (contains(entry, "/stubs") && is_file(entry + "/libcuda.so"));
  }

  bool needs_rpath(const std::vector<const Item*>& items, const Strings& kept,
                   const std::string& staged) {
    if (!build_.record.adds_rpath || build_.record.skips_install_rpath) return false;
    if (!build_.record.wheel_root.empty()) return true;
    Binary own;
    own.runpath = join(kept, ":");
    if (!loader_) loader_.emplace(build_.inventory().context());
    return any(items, [&](const Item* item) {
      const auto has_it = [&](const std::string& folder) {
        return is_file(join_path(folder, item->binary.soname));
      };
      return !any(own.search_folders(parent_path(staged)), has_it) &&
             !same_file(loader_->locate(item->binary.soname, item->binary.machine), item->file);
    });
  }

  std::string entry_for(const std::string& file, const Item& item) {
    const std::string folder = parent_path(item.file);
    // An editable package is installed straight into site-packages when it is rebuilt.
    const size_t site = file.rfind("-packages/");
    const std::string& wheel = build_.record.wheel_root;
    const std::string top = is_inside(file, wheel)      ? wheel
                            : site != std::string::npos ? file.substr(0, site + 9)
                                                        : prefix_;
    if (!wheel.empty() && item.prefix->manager() == Manager::Pip && is_inside(file, top)) {
      const PackageRecord record = build_.inventory().record_of(item.component->package());
      if (record.version.known())
        add_unique(requirements,
                   fmt::format("{}>={},<{}", record.name, record.version.release().text(),
                               record.version.major_part() + 1));
      return from_origin(file, join_path(top, relative_path(item.prefix->records_dir, folder)));
    }
    return is_inside(file, prefix_) && is_inside(folder, real_path(prefix_))
               ? from_origin(file, join_path(prefix_, relative_path(real_path(prefix_), folder)))
               : folder;
  }

  Build& build_;
  const std::string prefix_;
  std::optional<SystemLibraries> loader_;
};

}  // namespace

Strings finish_installation(Build& build, const std::string& prefix, const Strings& files) {
  const std::string destdir = Variables(process_environment()).get("DESTDIR");
  Installation installation(build, prefix);
  for (const std::string& file : files) installation.finish(normal_path(file), destdir + file);
  if (installation.requirements.empty()) return {};
  return {fmt::format(R"(At run time this package needs: "{}")",
                      join(installation.requirements, R"(", ")"))};
}

NamedValues bundle_for(Build& build, const Strings& binaries) {
  Inventory& inventory = build.inventory();
  NamedValues files;
  const auto add = [&files](const std::string& source, const std::string& name) {
    if (!any(files, [&](const auto& entry) { return entry.second == name; }))
      files.emplace_back(real_path(source), name);
  };
  for (const std::string& binary : binaries) {
    require_listed(build, binary, binaries);
    Binary program = read_binary(binary);
    // From CUDA 13 on, cudart.lib does not import its DLL, but opens it by name.
    const Item* runtime = inventory.find(*known().cudart);
    if (runtime != nullptr && !runtime->dll.empty() && !text_in_file(binary, "cudart64_").empty())
      program.needed.push_back(file_name(runtime->dll));
    for (const Item* item : items_loaded_by(inventory, program)) {
      const std::string& file = item->dll.empty() ? item->file : item->dll;
      add(file, item->dll.empty() ? item->binary.soname : file_name(file));
      // A product opens its engines and plug-ins by name, and new releases bring new ones.
      const std::string start =
          fmt::format("{}{}_", item->dll.empty() ? "lib" : "", item->component->name);
      for (const std::string& name :
           item->component->package().is_product() ? sorted_names(parent_path(file)) : Strings()) {
        const std::string path = join_path(parent_path(file), name);
        if (starts_with(name, start) &&
            (ends_with(name, ".dll") || read_binary(path).soname == name))
          add(path, name);
      }
      for (const std::string& licence : licence_files(inventory, *item))
        add(licence,
            fmt::format("licenses/{}/{}", item->component->package_name, file_name(licence)));
    }
  }
  return files;
}

Strings licence_files(Inventory& inventory, const Item& item) {
  const Prefix& prefix = *item.prefix;
  const std::string record =
      join_path(prefix.records_dir, inventory.record_of(item.component->package()).file);
  Strings folders{prefix.root};
  if (prefix.manager() == Manager::Pip) folders = {record, record + "/licenses"};
  if (prefix.manager() == Manager::Apt)
    folders = {fmt::format("{}/share/doc/{}", prefix.root, item.component->package().debian)};
  if (prefix.manager() == Manager::Conda) {
    // conda leaves them where it has unpacked the package.
    const std::string json = read_file(record);
    const Strings rest =
        split(text_after(json, R"("extracted_package_dir":)").substr(0, 4096), "\"");
    folders = {rest.empty() ? prefix.root : rest[0] + "/info/licenses"};
  }
  Strings files;
  for (const std::string& folder : folders) {
    for (const std::string& name : sorted_names(folder)) {
      const std::string lower = lower_case(name);
      const bool named =
          contains(lower, "licen") || starts_with(lower, "eula") || lower == "copyright";
      if (named && is_file(join_path(folder, name))) files.push_back(join_path(folder, name));
    }
  }
  return files;
}

}  // namespace cudaredist
