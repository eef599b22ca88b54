#include "discover/product_copies.h"

#include "base/files.h"
#include "base/macros.h"
#include "catalog/releases.h"
#include "discover/layouts.h"
#include "discover/product_places.h"

namespace cudaredist {
namespace {

/// The CUDA version that a folder such as "12", "12.9" or "nvshmem_12" is named for; else unknown.
Version variant_of(const std::string& folder_name, const Package& package) {
  const std::string start = fmt::format("{}_", lead_component(package).name);
  const Version cuda = Version::parse(
      starts_with(folder_name, start) ? folder_name.substr(start.size()) : folder_name);
  return cuda.major_part() >= 10 && cuda.parts.size() <= 2 ? cuda : Version();
}

/// The subfolders that are named for a CUDA version: lib/12, include/12.9, libcutensor/12.
std::map<std::string, Strings> variant_folders(const Strings& folders, const Package& package) {
  const std::string name(lead_component(package).name);
  std::map<std::string, Strings> variants;
  for (const std::string& folder : folders) {
    for (const std::string& inner :
         {folder, join_path(folder, "lib" + name), join_path(folder, name)}) {
      for (const std::string& entry : list_folder(inner)) {
        const Version cuda = variant_of(entry, package);
        if (cuda.known()) add_folder(variants[cuda.text()], join_path(inner, entry));
      }
    }
  }
  return variants;
}

bool has_library(Prefix& prefix, const Package& package) {
  const Component& lead = lead_component(package);
  if (lead.kind == Component::Kind::Headers) return !prefix.include_dir_of(lead).empty();
  return any(all_components(), [&](const Component& component) {
    return component.package_name == package.name && !prefix.library_files(component).empty();
  });
}

/// One installed copy of a product.
struct Copy {
  std::shared_ptr<Prefix> prefix;
  /// The CUDA majors that it is built for; none if nothing tells.
  std::vector<int> cuda_majors;
};

/// A copy that keeps its builds in folders named for their CUDA version, narrowed to ours.
Copy copy_in_variants(const Context& context, const Prefix& whole, const Package& package,
                      const Version& cuda) {
  Copy copy;
  auto libraries = variant_folders(whole.library_dirs, package);
  const auto narrowed = [&](const std::string& chosen) {
    auto prefix = new_prefix(context, whole.root, whole.layout);
    prefix->include_dirs = variant_folders(whole.include_dirs, package)[chosen];
    append(prefix->include_dirs, whole.include_dirs);
    const auto with_platform = [&](const Strings& folders) {
      Strings found;
      for (const std::string& folder : folders) {
        add_folder(found, join_path(folder, prefix->platform->folder));
        add_folder(found, folder);
      }
      return found;
    };
    prefix->library_dirs = with_platform(libraries[chosen]);
    prefix->dll_dirs = with_platform(variant_folders(whole.dll_dirs, package)[chosen]);
    return prefix;
  };
  std::vector<Version> offered;
  for (const auto& entry : libraries) {
    if (!has_library(*narrowed(entry.first), package)) continue;
    offered.push_back(Version::parse(entry.first));
    add_unique(copy.cuda_majors, offered.back().major_part());
  }
  const Version best = best_variant(offered, cuda);
  if (!offered.empty()) copy.prefix = narrowed((best.known() ? best : offered[0]).text());
  return copy;
}

/// What the dependencies of its libraries, or else its package's records, say.
std::vector<int> cuda_majors_of(Inventory& inventory, Prefix& prefix, const Package& package) {
  for (const Component& component : all_components()) {
    if (component.package_name != package.name || component.kind != Component::Kind::Shared)
      continue;
    const Strings& files = prefix.library_files(component);
    const int shown = files.empty() ? 0 : cuda_major_shown_by(read_binary(files[0]));
    if (shown != 0) return {shown};
  }
  // Wheels for two majors overwrite each other, and the header tells whose files are left.
  const Version version =
      package_header_version(package, prefix.include_dir_of(lead_component(package)));
  const std::vector<PackageRecord> records = inventory.records().of(prefix, package);
  std::vector<int> majors;
  for (const PackageRecord& record : records) {
    if (record.cuda_major != 0 &&
        (records.size() == 1 || record.version.first(3) == version.first(3))) {
      add_unique(majors, record.cuda_major);
    }
  }
  if (const Strings& files = prefix.library_files(lead_component(package));
      majors.size() > 1 && !files.empty()) {
    // Both builds are of one version. NCCL then names its CUDA release in a string.
    if (const int stated = Version::leading(text_in_file(files[0], "+cuda")).major_part())
      return {stated};
  }
  if (majors.empty() && ends_with(prefix.root, "/usr")) {
    for (int major = 11; major <= inventory.cuda_major() + 2; ++major) {
      if (is_file(fmt::format("{}/var/lib/dpkg/info/lib{}{}-cuda-{}.list", parent_path(prefix.root),
                              package.name, version.major_part(), major))) {
        majors.push_back(major);
      }
    }
  }
  return majors.size() == 1 ? majors : std::vector<int>();
}

Copy copy_in(Inventory& inventory, const std::shared_ptr<Prefix>& prefix, const Package& package,
             bool wanted) {
  const Component& lead = lead_component(package);
  if (!wanted && prefix->include_dir_of(lead).empty()) return {};
  if (wanted || !has_library(*prefix, package)) {
    Copy copy = copy_in_variants(inventory.context(), *prefix, package, inventory.toolkit().cuda());
    if (copy.prefix && !copy.prefix->include_dir_of(lead).empty()) return copy;
  }
  if (prefix->include_dir_of(lead).empty() || !has_library(*prefix, package)) return {};
  Copy copy{prefix, cuda_majors_of(inventory, *prefix, package)};
  // A folder that was named from within, or one of links, has its records elsewhere.
  const Strings& files = prefix->library_files(lead);
  if (copy.cuda_majors.empty() && !files.empty() && !has(inventory.toolkit().prefixes, prefix)) {
    if (const int major = cuda_major_of_copy(inventory, package, files[0]))
      copy.cuda_majors = {major};
  }
  return copy;
}

/// Nix splits one package over several prefixes, whose names tell that they belong together.
Prefixes with_outputs_joined(const Context& context, const Prefixes& prefixes,
                             const Package& package) {
  std::map<std::string, std::shared_ptr<Prefix>> by_build;
  Prefixes joined;
  for (const auto& prefix : prefixes) {
    const auto [named, record] = record_in_name(prefix->root);
    if (named != &package) {
      joined.push_back(prefix);
      continue;
    }
    auto& whole = by_build[fmt::format("{} {}", record.version.text(), record.cuda_major)];
    if (!whole) joined.push_back(whole = new_prefix(context, prefix->root, prefix->layout));
    append(whole->include_dirs, prefix->include_dirs);
    append(whole->library_dirs, prefix->library_dirs);
    append(whole->dll_dirs, prefix->dll_dirs);
  }
  return joined;
}

}  // namespace

int cuda_major_of_copy(Inventory& inventory, const Package& package, const std::string& file) {
  const std::string real = real_path(file);
  const std::string folder = parent_path(real);
  if (const int shown = cuda_major_shown_by(read_binary(real))) return shown;
  if (const int named = variant_of(file_name(folder), package).major_part()) return named;

  // In /usr/lib/<triplet>, the prefix is one level further up.
  const std::string root = parent_path(folder, ends_with(folder, "-linux-gnu") ? 2 : 1);
  for (const auto& prefix :
       prefixes_at(inventory.context(), root, package, inventory.cuda_major())) {
    const std::vector<int> majors = cuda_majors_of(inventory, *prefix, package);
    if (!majors.empty()) return majors[0];
  }
  return 0;
}

Source choose_copy(Inventory& inventory, const Prefixes& prefixes, const Package& package,
                   bool wanted) {
  Source source;
  for (const auto& prefix : with_outputs_joined(inventory.context(), prefixes, package)) {
    const Copy copy = copy_in(inventory, prefix, package, wanted);
    if (!copy.prefix) continue;
    const Strings& files = copy.prefix->library_files(lead_component(package));
    const Binary binary = files.empty() ? Binary() : read_binary(files[0]);
    std::string built_for;
    if (!inventory.context().target.platform().admits(binary)) {
      built_for = binary.built_for();
    } else if (copy.cuda_majors.empty() || has(copy.cuda_majors, inventory.cuda_major())) {
      return {{copy.prefix}, {}, false, !copy.cuda_majors.empty()};
    } else {
      Strings majors;
      for (const int major : copy.cuda_majors) majors.push_back(std::to_string(major));
      built_for = "CUDA " + enumerate(majors);
    }
    if (source.refusal.empty()) {
      source.refusal = fmt::format("is found, but built for {} ({})", built_for, prefix->root);
    }
  }
  return source;
}

bool may_hold_copy(const Context& context, const std::string& path, const Package& package) {
  const Folder folder(path);
  if (folder.holds("conda-meta") || folder.holds("pyvenv.cfg") || folder.holds("nvidia") ||
      folder.holds("targets") || record_in_name(path).first == &package) {
    return true;
  }
  const std::string_view header = lead_component(package).headers;
  for (const std::string& name :
       folder.holds("include") ? list_folder(folder / "include") : Strings()) {
    if (name == header || is_digit(name[0]) || contains(lower_case(name), package.name))
      return true;
    if (name == context.target.platform().triplet &&
        is_file(fmt::format("{}/include/{}/{}", path, name, header)))
      return true;
  }
  return false;
}

Version package_header_version(const Package& package, const std::string& include_dir) {
  Strings macros = split(package.version_macros, " ");
  if (macros.empty() || include_dir.empty()) return {};
  const std::string header = macros[0];
  macros.erase(macros.begin());
  Version version = header_version(join_path(include_dir, header), macros);
  // Older releases keep the macros in the main header.
  const Strings main = split(lead_component(package).headers, " ");
  if (version.known() || main.empty()) return version;
  return header_version(join_path(include_dir, main[0]), macros);
}

}  // namespace cudaredist
