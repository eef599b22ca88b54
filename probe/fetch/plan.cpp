#include "fetch/plan.h"

#include "base/error.h"
#include "catalog/known.h"
#include "catalog/package_names.h"
#include "catalog/releases.h"

namespace cudaredist {
namespace {

bool is_for(const Archive& archive, const PackageRequest& wanted_package) {
  return archive.platform == wanted_package.platform->name ||
         (archive.platform == "linux-all" && !wanted_package.platform->windows);
}

bool is_of(const Archive& archive, const PackageRequest& wanted_package) {
  return has(split(wanted_package.package->archives, " "), archive.package);
}

void add_product(FetchOrder& order, const std::string& name, const std::string& label) {
  const Component& component = component_typed(name);
  if (!component.package().is_product()) {
    throw UsageError(
        fmt::format("{0} comes with CUDA and has no version of its own to fetch. Write just '{0}'.",
                    component.name));
  }
  if (component.package().archives.empty())
    throw UsageError(
        fmt::format("CUDARedist knows of no manifests for {}. Install its wheel.", name));
  if (!Version::leading(label).known() ||
      label.find_first_not_of("0123456789.-cuda") != std::string::npos) {
    throw UsageError(
        fmt::format("'{}' is not a release of {}. Write it like cudnn=9.14.0.", label, name));
  }
  order.products[component.package().redist_product()] = label;
  // cuDNN's libraries are fetched whole, whichever of them was named.
  add_unique(order.components, &component);
}

/// Also takes the names that manifests have, such as cuda_nvrtc.
const Component& component_or_package(const std::string& name) {
  if (const Component* named = find_component(name)) return *named;
  for (const Component& component : all_components()) {
    if (!component.is(Component::Internal) && has(split(component.package().archives, " "), name)) {
      return component;
    }
  }
  return component_typed(name);
}

/// With the optional needs that a link or a product's first call would miss.
Components with_useful_needs(const Components& wanted, int cuda_major) {
  Components all = wanted;
  for (size_t index = 0; index < all.size(); ++index) {
    for (const Need& need : needs_of(*all[index], cuda_major)) {
      if (!need.opened || all[index]->package().is_product()) add_unique(all, need.component);
    }
  }
  return all;
}

}  // namespace

std::string PackageRequest::name() const {
  const std::string_view keys = package->archives;
  return std::string(keys.empty() ? package->name : keys.substr(0, keys.find(' ')));
}

FetchOrder FetchOrder::parse(std::string_view typed) {
  if (typed.find_first_of("<>") != std::string_view::npos || contains(typed, "..."))
    throw UsageError(fmt::format(
        "'{}' is a range, but a download needs one release, such as 13.0 or 13.0.2.", typed));
  FetchOrder order;
  Strings names;
  for (const std::string& entry : split(unquote(typed), ";, ")) {
    std::string word = lower_case(unquote(entry));
    if (starts_with(word, "cuda=")) word.erase(0, 5);
    if (starts_with(word, "v") && Version::parse(word.substr(1)).known()) word.erase(0, 1);
    const size_t equals = word.find('=');
    if (equals != std::string::npos) {
      add_product(order, word.substr(0, equals), word.substr(word.rfind('=') + 1));
    } else if (word.empty() || !is_digit(word[0])) {
      names.push_back(word);
    } else if (order.cuda.known() || !Version::parse(word).known()) {
      throw UsageError(fmt::format("'{}' must name one CUDA release, such as 12.9.1.", typed));
    } else {
      order.cuda = Version::parse(word);
    }
  }
  if (!order.cuda.known())
    throw UsageError(
        fmt::format("'{}' names no CUDA release. Write it like 12.9.1;cudnn=9.14.0.", typed));
  if (order.cuda.parts.size() > 1 && order.cuda < oldest_fetchable.first(order.cuda.parts.size())) {
    throw UsageError(fmt::format("CUDA {} cannot be fetched: NVIDIA's archives start with {}.",
                                 order.cuda.text(), oldest_fetchable.text()));
  }
  for (const std::string& name : names) {
    const Component& component = component_or_package(name);
    const Package& package = component.package();
    if (package.is_product() && order.products.count(package.redist_product()) == 0) {
      throw UsageError(fmt::format(
          "{0} is released apart from CUDA. Name its release, as in {0}=RELEASE.", package.name));
    }
    add_unique(order.components, &component);
  }
  return order;
}

Strings FetchOrder::cuda_labels() const {
  if (cuda.parts.size() > 2) return {cuda.text()};
  Version newest;
  for (const Release& release : all_releases()) {
    if (cuda.agrees_with(release.version())) newest = Version::parse(release.newest);
  }
  if (!newest.known()) newest = {{cuda.part(0), cuda.part(1), 0}};
  Strings labels;
  for (const Release& release : all_releases()) {
    if (cuda.agrees_with(release.version()) && release.version() < newest.release())
      labels.emplace(labels.begin(), release.newest);
  }
  for (int patch = 0; patch <= newest.part(2) + unknown_patches; ++patch)
    labels.insert(labels.begin(), fmt::format("{}.{}", newest.release().text(), patch));
  return labels;
}

Strings product_labels(const std::string& product, const std::string& label, const Version& cuda) {
  Strings labels;
  if (product == known().nccl->package().redist_product() && !contains(label, "-cuda")) {
    // NCCL has a manifest for each CUDA release that it is built with. Any of this major serves.
    constexpr int last_minor = 9;
    for (int minor = cuda.part(1); minor >= 0; --minor)
      labels.push_back(fmt::format("{}-cuda{}.{}", label, cuda.major_part(), minor));
    for (int minor = cuda.part(1) + 1; minor <= last_minor; ++minor)
      labels.push_back(fmt::format("{}-cuda{}.{}", label, cuda.major_part(), minor));
  }
  labels.push_back(label);
  return labels;
}

std::vector<PackageRequest> packages_for(Components required, const Components& optional,
                                         const Version& cuda, const Platform& host,
                                         const Platform& target) {
  const int major = cuda.major_part();
  const auto is_product = [](const Component* component) {
    return component->package().is_product();
  };
  if (std::all_of(required.begin(), required.end(), is_product)) required.push_back(known().nvcc);
  required.push_back(known().cudart);
  required = with_needs(required, major, false);
  Components all = required;
  append(all, optional);
  // Headers as common as cuda_fp16.h include CCCL's.
  all.push_back(known().cccl);

  std::vector<PackageRequest> requested;
  for (const Component* component : with_useful_needs(all, major)) {
    const bool needed = has(required, component);
    const std::string absence = component->absence_from(cuda);
    if (!absence.empty() && needed) throw Error(fmt::format("{} {}.", component->name, absence));
    const Package& package = archived_in(*component, cuda);
    if (!absence.empty() || (package.archives.empty() && !needed)) continue;
    const bool runs_on_host = component->kind == Component::Kind::Tool ||
                              component->package().role == Package::Role::Compiler;
    const Platform* platform = runs_on_host && host.windows == target.windows ? &host : &target;
    const auto same =
        std::find_if(requested.begin(), requested.end(), [&](const PackageRequest& wanted_package) {
          return wanted_package.package->archives == package.archives &&
                 wanted_package.platform == platform;
        });
    if (same == requested.end()) requested.push_back({&package, platform, !needed});
  }
  return requested;
}

const Archive* find_archive(const Archives& listed, const PackageRequest& wanted_package,
                            const Version& cuda) {
  std::vector<const Archive*> builds;
  std::vector<Version> variants;
  for (const Archive& archive : listed) {
    if (!is_for(archive, wanted_package) || !is_of(archive, wanted_package)) continue;
    builds.push_back(&archive);
    variants.push_back(archive.cuda);
  }
  // An unknown `best` picks the build that is for any CUDA version.
  const Version best = best_variant(variants, cuda.release());
  const auto found = std::find_if(builds.begin(), builds.end(), [&](const Archive* build) {
    return build->cuda.parts == best.parts;
  });
  return found == builds.end() ? nullptr : *found;
}

std::string why_not_listed(const Archives& listed, const PackageRequest& wanted_package,
                           const Version& cuda) {
  Strings platforms;
  Strings variants;
  const std::string name = wanted_package.name();
  for (const Archive& archive : listed) {
    if (!is_of(archive, wanted_package)) continue;
    add_unique(platforms, archive.platform);
    if (is_for(archive, wanted_package)) add_unique(variants, archive.cuda.text());
  }
  if (!variants.empty()) {
    return fmt::format("no CUDA {} build of {} for {}, only for CUDA {}", cuda.major_part(), name,
                       wanted_package.platform->name, enumerate(variants));
  }
  if (platforms.empty()) return "no " + name;
  return fmt::format("no {} for {}, only for {}", name, wanted_package.platform->name,
                     enumerate(platforms));
}

}  // namespace cudaredist
