#include "fetch/fetch.h"

#include "base/error.h"
#include "base/files.h"
#include "catalog/known.h"
#include "catalog/package_names.h"
#include "fetch/downloader.h"
#include "fetch/lock_file.h"
#include "fetch/plan.h"

namespace cudaredist {
namespace {

/// Picks archives from the lock file, and asks a manifest only for what that does not have.
class Planner {
 public:
  Planner(Downloader& downloader, Lock locked)
      : downloader_(downloader), locked_(std::move(locked)) {}

  const Lock& locked() const { return locked_; }
  /// What the manifests have answered since.
  const Lock& learned() const { return learned_; }

  /// The first of `labels` that the lock file has, else that the mirror has.
  std::string label_among(const std::string& product, const Strings& labels) {
    for (const std::string& label : labels) {
      const auto is_it = [&](const Archive& archive) {
        return archive.product == product && archive.release == label;
      };
      if (labels.size() == 1 || any(locked_.archives, is_it)) return label;
    }
    return downloader_.first_offered(product, labels);
  }

  const Archives& manifest(const std::string& product, const std::string& label) {
    if (manifests_.count(product) == 0) manifests_[product] = downloader_.manifest(product, label);
    return manifests_[product];
  }

  std::optional<Archive> pick(const PackageRequest& wanted, const std::string& label,
                              const Version& cuda) {
    const std::string product = wanted.package->redist_product();
    Archives of_release;
    for (const Archive& archive : locked_.archives) {
      if (archive.product == product && archive.release == label) of_release.push_back(archive);
    }
    if (const Archive* archive = find_archive(of_release, wanted, cuda)) return *archive;
    const std::string question =
        fmt::format("{} {} {} {}", product, label, wanted.name(), wanted.platform->name);
    if (wanted.optional && has(locked_.absent, question)) return std::nullopt;

    const Archives& listed = manifest(product, label);
    const Archive* archive = find_archive(listed, wanted, cuda);
    if (archive == nullptr) {
      learned_.absent.push_back(question);
      return std::nullopt;
    }
    // With the builds for this major's other minors, or a job on one of those would take this one.
    for (const Archive& build : listed) {
      if (build.package == archive->package && build.platform == archive->platform &&
          build.cuda.major_part() == archive->cuda.major_part()) {
        learned_.archives.push_back(build);
      }
    }
    return *archive;
  }

 private:
  Downloader& downloader_;
  Lock locked_;
  Lock learned_;
  std::map<std::string, Archives> manifests_;
};

const Platform& platform_to_fetch(const Context& context, Planner& planner,
                                  const std::string& label) {
  const TargetPlatform& target = context.target;
  std::vector<const Platform*> listed;
  for (const Platform* platform : target.platforms.size() > 1 ? target.platforms : listed) {
    const bool settled = !listed.empty() && !target.ambiguous;
    if (!settled &&
        planner.pick({&known().cudart->package(), platform, true}, label, Version::parse(label)))
      listed.push_back(platform);
  }
  if (listed.size() > 1) {
    throw Error(fmt::format("CUDA {} has archives for Arm servers and for Jetson.\nFix: {} or {}",
                            label, setting(context, "PLATFORM", listed[0]->name).text(),
                            setting(context, "PLATFORM", listed[1]->name).text()));
  }
  return listed.empty() ? target.platform() : *listed[0];
}

void extend_lock_file(const std::string& path, const Lock& learned) {
  if (learned.archives.empty() && learned.absent.empty()) return;
  const std::string file = is_file(path) ? real_path(path) : path;
  make_folders(parent_path(file));
  with_folder_locked(parent_path(file), [&] {
    // It is read again, as another build may have added to it during the download.
    Lock lock = read_lock_file(file);
    if (lock.add(learned)) write_file(file, lock_file_text(lock));
  });
}

Strings unpack_or_explain(Downloader& downloader, const Archives& archives, const Lock& locked,
                          bool repair) {
  try {
    return downloader.unpack(archives, repair);
  } catch (const TransferError& error) {
    if (error.cause != TransferError::Cause::WrongHash) throw;
    const auto is_named = [&](const Archive& archive) { return archive.sha256 == error.sha256; };
    throw Error(fmt::format(
        "{}\nFix: {}", error.what(),
        any(locked.archives, is_named)
            ? "that hash is the lock file's. Mend the mirror, or if you trust its new archive, "
              "take the entry out of the lock file."
            : "run this again, which reads the manifest anew. If it stays, repair the mirror."));
  }
}

}  // namespace

Strings fetch_toolkit(Context& context, const std::string& order, const Request& request,
                      bool repair) {
  FetchOrder parsed = FetchOrder::parse(order);
  const std::string lock_file =
      context.paths.local(context.options.lock_file, input_name(context, "LOCK_FILE"));
  Downloader downloader(context);
  Planner planner(downloader, lock_file.empty() ? Lock() : read_lock_file(lock_file));
  const std::string cuda_label = planner.label_among("cuda", parsed.cuda_labels());
  const Version cuda = Version::parse(cuda_label);
  if (!request.range.accepts(cuda)) {
    throw Error(fmt::format("CUDARedist_FETCH names CUDA {}, but its {}.\nFix: fetch {}",
                            cuda_label, request.range.refusal(), request.range.wanted()));
  }

  for (auto& [product, label] : parsed.products)
    label = planner.label_among(product, product_labels(product, label, cuda));

  Components required = parsed.components;
  append(required, request.required);
  if (request.prefer_nvcc) required.push_back(known().nvcc);
  if (context.inputs.uses_visual_studio() && has(required, known().nvcc))
    required.push_back(known().msbuild_rules);
  Components optional;
  for (const Component* component : request.optional) {
    if (!component->package().is_product()) optional.push_back(component);
  }
  const Platform& target = platform_to_fetch(context, planner, cuda_label);
  const auto hosts = platforms_of(host_system(), host_processor());
  const Platform& host = context.target.cross && !hosts.empty() ? *hosts[0] : target;

  Archives archives;
  Strings unlisted;
  Fix elsewhere = "fetch another release; cudaredist matrix shows which have what.";
  for (const PackageRequest& wanted : packages_for(required, optional, cuda, host, target)) {
    const std::string product = wanted.package->redist_product();
    const auto is_in_it = [&](const Component* component) {
      return archived_in(*component, cuda).archives == wanted.package->archives;
    };
    if (request.completing && !any(required, is_in_it)) continue;
    // A product with no release in the order is looked for on this machine.
    if (product != "cuda" && parsed.products.count(product) == 0) continue;
    const std::string& label = product == "cuda" ? cuda_label : parsed.products.at(product);
    if (const std::optional<Archive> archive = planner.pick(wanted, label, cuda)) {
      archives.push_back(*archive);
    } else if (!wanted.optional) {
      if (product != "cuda")
        elsewhere = fmt::format("name another of the releases in {}",
                                downloader.mirror().location(product, ""));
      unlisted.push_back(
          fmt::format("{} {} lists {}.", product, label,
                      why_not_listed(planner.manifest(product, label), wanted, cuda)));
    }
  }
  if (!unlisted.empty()) throw Error(join(unlisted, "\n"), elsewhere);

  Strings roots = unpack_or_explain(downloader, archives, planner.locked(), repair);
  if (!lock_file.empty()) extend_lock_file(lock_file, planner.learned());
  for (std::string& root : roots) root = real_path(root);
  return roots;
}

}  // namespace cudaredist
