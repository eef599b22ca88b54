#include "discover/records.h"

#include "base/files.h"
#include "catalog/package_names.h"

namespace cudaredist {
namespace {

int number_after(std::string_view text, std::string_view marker) {
  return Version::leading(text_after(text, marker)).major_part();
}

}  // namespace

std::pair<const Package*, PackageRecord> record_in_name(const std::string& folder) {
  static const auto by_archive = [] {
    std::map<std::string, const Package*> index;
    for (const Package& package : all_packages()) {
      for (const std::string& key : split(package.archives, " ")) index.emplace(key, &package);
    }
    return index;
  }();
  const std::string name = file_name(folder);
  const Package* package = nullptr;
  PackageRecord record;
  for (const std::string& word : split(name, "-")) {
    const auto named = by_archive.find(word);
    if (package == nullptr && named != by_archive.end()) {
      package = named->second;
      record.name = word;
    } else if (package != nullptr && Version::leading(word).parts.size() > 1) {
      record.version = Version::leading(word);
      record.cuda_major = std::max(number_after(name, "_cuda"), number_after(name, "-cuda"));
      return {package, record};
    }
  }
  return {};
}

const Records::Entries& Records::entries_of(const Prefix& prefix) {
  const std::string& source = prefix.records_dir.empty() ? prefix.root : prefix.records_dir;
  const auto [known, is_new] = by_folder_.try_emplace(source);
  Entries& entries = known->second;
  if (!is_new) return entries;

  if (prefix.records_dir.empty()) {
    for (const auto& [key, version] : read_version_json(join_path(source, "version.json"))) {
      entries.emplace(key, Entry{version, {}});
    }
  }
  for (const std::string& file : list_folder(prefix.records_dir)) {
    if (prefix.manager() == Manager::Conda && ends_with(file, ".json")) {
      const size_t dash = file.rfind('-', file.rfind('-') - 1);
      entries.emplace(file.substr(0, dash), Entry{Version::leading(file.substr(dash + 1)), file});
    } else if ((starts_with(file, "nvidia") || starts_with(file, "cu")) &&
               ends_with(file, ".dist-info")) {
      const size_t dash = file.find('-');
      entries.emplace(replace_all(lower_case(file.substr(0, dash)), "_", "-"),
                      Entry{Version::leading(file.substr(dash + 1)), file});
    }
  }
  return entries;
}

std::vector<PackageRecord> Records::of(const Prefix& prefix, const Package& package) {
  const bool conda = prefix.manager() == Manager::Conda;
  const bool wheels = prefix.manager() == Manager::Pip;
  if (!conda && !wheels) {
    const auto [named, record] = record_in_name(prefix.root);
    if (named != nullptr && named->archives == package.archives) return {record};
  }

  std::string base(wheels ? package.wheel : package.archives.substr(0, package.archives.find(' ')));
  if (conda) base = conda_base_name(package);
  std::vector<PackageRecord> records;
  if (base.empty()) return records;
  const Entries& entries = entries_of(prefix);
  for (auto entry = entries.lower_bound(base);
       entry != entries.end() && starts_with(entry->first, base); ++entry) {
    const std::string_view rest = std::string_view(entry->first).substr(base.size());
    PackageRecord record{entry->first, entry->second.version, 0, entry->second.file};
    if (wheels) {
      record.cuda_major = number_after(rest, "-cu");
      if (!rest.empty() && record.cuda_major == 0) continue;
    } else if (!rest.empty() && !(conda && (rest[0] == '-' || rest[0] == '_'))) {
      continue;
    }
    if (conda && package.is_product()) {
      const std::string json = read_file(join_path(prefix.records_dir, entry->second.file), 65536);
      record.cuda_major =
          std::max(number_after(json, "\"cuda-version >="), number_after(json, "\"cudatoolkit >="));
    }
    records.push_back(std::move(record));
  }
  return records;
}

PackageRecord Records::for_cuda(const Prefix& prefix, const Package& package, int cuda_major) {
  PackageRecord best;
  for (const PackageRecord& record : of(prefix, package.shipped_in(cuda_major))) {
    if (prefix.manager() != Manager::Pip) return record;
    // From CUDA 13 the toolkit's wheels carry no mark, and lie in a folder of their own.
    const bool unmarked = cuda_major >= 13 && !package.is_product();
    if (record.cuda_major == (unmarked ? 0 : cuda_major)) return record;
    if (!unmarked && record.cuda_major != 0 && package.follows_cuda_release()) best = record;
  }
  return best;
}

}  // namespace cudaredist
