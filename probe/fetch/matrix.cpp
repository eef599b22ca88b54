#include "fetch/matrix.h"

#include "base/error.h"
#include "base/files.h"
#include "catalog/releases.h"
#include "check/architectures.h"
#include "fetch/downloader.h"
#include "fetch/plan.h"
#include "select/choose.h"
#include "select/judge.h"

namespace cudaredist {
namespace {

using ManifestReaders = std::map<Version, std::function<Archives()>>;

ManifestReaders manifests_in(const std::string& folder) {
  ManifestReaders readers;
  for (const char* inner : {"cuda/redist", "cuda", "redist", "."}) {
    for (const std::string& name :
         readers.empty() ? list_folder(join_path(folder, inner)) : Strings()) {
      const Version label = Version::parse(manifest_label(name));
      const std::string path = real_path(fmt::format("{}/{}/{}", folder, inner, name));
      if (label.known()) readers[label] = [path] { return read_manifest(path); };
    }
  }
  if (readers.empty())
    throw Error(fmt::format("{} has no redistrib_<release>.json files.", folder));
  return readers;
}

/// A server has no list of releases, so it is asked for each one that the catalog knows.
ManifestReaders manifests_at_server(Downloader& downloader, const VersionRange& range,
                                    Matrix& matrix) {
  Strings labels;
  for (const Release& release : all_releases()) {
    for (int patch = 0; range.accepts(release.version()) &&
                        patch <= Version::parse(release.newest).part(2) + unknown_patches;
         ++patch) {
      const std::string label = fmt::format("{}.{}", release.version().text(), patch);
      if (Version::parse(label) >= oldest_fetchable) labels.push_back(label);
    }
  }
  const Strings present = downloader.gather_manifests("cuda", labels);
  ManifestReaders readers;
  for (const std::string& label : present)
    readers[Version::parse(label)] = [&downloader, label] {
      return downloader.manifest("cuda", label);
    };
  for (const Release& release : all_releases()) {
    const auto is_patch = [&release](const std::string& label) {
      return Version::parse(label).release() == release.version();
    };
    if (has(labels, release.newest) && !any(present, is_patch)) {
      matrix.left_out.push_back({std::string(release.newest), "any",
                                 "the mirror has no manifest for it, or refuses that with 403"});
    }
  }
  return readers;
}

MatrixRow new_row(const Version& cuda, const Platform& platform) {
  MatrixRow row;
  row.cuda = cuda.text();
  row.platform = platform.name;
  row.cmake_variables["CUDARedist_PLATFORM"] = platform.name;
  if (const Release* release = find_release(cuda)) {
    if (!platform.windows) row.highest_gcc = release->highest_gcc;
    row.architectures = release->all_architectures();
  }
  return row;
}

/// Throws the reason if the release cannot serve.
MatrixRow row_for(const Archives& listed, const Version& cuda, const Platform& platform,
                  const Components& components) {
  MatrixRow row = new_row(cuda, platform);
  Strings hashes;
  for (const PackageRequest& wanted : packages_for(components, {}, cuda, platform, platform)) {
    const Archive* archive = find_archive(listed, wanted, cuda);
    if (archive == nullptr && !wanted.optional)
      throw Error("it lists " + why_not_listed(listed, wanted, cuda));
    if (archive == nullptr) continue;
    row.download_size += archive->size.value_or(0);
    hashes.push_back(archive->sha256);
  }
  std::sort(hashes.begin(), hashes.end());
  row.cache_key =
      fmt::format("cudaredist-{}-{}-{}", row.cuda, row.platform, fingerprint(join(hashes, " ")));
  // Under the override nothing else names the libraries. A comma needs no quotes in a shell.
  Strings order{row.cuda};
  for (const Component* component : components) order.emplace_back(component->name);
  const bool only_compiler =
      std::all_of(components.begin(), components.end(), [](const Component* component) {
        return component->is_with(known().nvcc) || component->is_with(known().cudart);
      });
  row.cmake_variables["CUDARedist_FETCH"] = only_compiler ? row.cuda : join(order, ",");
  return row;
}

}  // namespace

std::string MatrixRow::cmake_arguments() const {
  Strings words;
  for (const auto& [name, value] : cmake_variables)
    words.push_back(shell_word(fmt::format("-D{}={}", name, value)));
  return join(words, " ");
}

Matrix matrix_from_manifests(Context& context, const Request& request,
                             const std::vector<const Platform*>& platforms,
                             const std::string& folder, bool all_patches) {
  for (const Component* component : request.required) {
    if (component->package().is_product()) {
      throw UsageError(
          fmt::format("{0} is released apart from CUDA, so it decides no row. Add {0}=RELEASE to "
                      "each job's CUDARedist_FETCH.",
                      component->package().name));
    }
  }
  Matrix matrix;
  std::optional<Downloader> downloader;
  if (folder.empty()) downloader.emplace(context);
  const bool listable = !downloader || downloader->mirror().is_folder();
  const ManifestReaders readers =
      listable ? manifests_in(downloader ? downloader->mirror().base : folder)
               : manifests_at_server(*downloader, request.range, matrix);
  Strings covered;
  for (auto reader = readers.rbegin(); reader != readers.rend(); ++reader) {
    const Version& cuda = reader->first;
    std::optional<Archives> listed;
    for (auto platform = platforms.rbegin(); platform != platforms.rend(); ++platform) {
      const std::string minor = fmt::format("{} {}", cuda.release().text(), (*platform)->name);
      if (!request.range.accepts(cuda) || (!all_patches && has(covered, minor))) continue;
      if (cuda < oldest_fetchable) {
        matrix.left_out.push_back({cuda.text(), (*platform)->name,
                                   fmt::format("manifests from before CUDA {} have no toolkit",
                                               oldest_fetchable.text())});
        continue;
      }
      if (!listed) listed = reader->second();
      try {
        matrix.rows.push_back(row_for(*listed, cuda, **platform, request.required));
        covered.push_back(minor);
      } catch (const Error& reason) {
        matrix.left_out.push_back({cuda.text(), (*platform)->name, reason.what()});
      }
    }
  }
  std::reverse(matrix.rows.begin(), matrix.rows.end());
  std::stable_sort(matrix.left_out.begin(), matrix.left_out.end(),
                   [](const LeftOut& left, const LeftOut& right) {
                     return Version::parse(left.cuda) < Version::parse(right.cuda);
                   });
  return matrix;
}

void add_installed_toolkits(Context& context, const Request& request, bool only_roots,
                            Matrix& matrix) {
  if (context.target.platforms.empty()) return;
  for (Candidate& candidate : installed_toolkits(context, request, only_roots)) {
    judge(candidate, request);
    if (!candidate.serves()) {
      matrix.left_out.push_back({candidate.version_text(), context.target.platform().name,
                                 fmt::format("{}: {}", candidate.path, candidate.reason())});
      continue;
    }
    Inventory& inventory = *candidate.inventory;
    MatrixRow row = new_row(inventory.version(), *inventory.toolkit().main->platform);
    if (inventory.find(*known().nvcc) != nullptr)
      row.architectures = supported_architectures(inventory);
    const std::string roots = row.cmake_variables["CUDARedist_ROOT"] =
        join(inventory.toolkit().roots(), ";");
    row.cache_key = fmt::format("cudaredist-{}-{}-{}", row.cuda, row.platform, fingerprint(roots));
    matrix.rows.push_back(std::move(row));
  }
}

}  // namespace cudaredist
