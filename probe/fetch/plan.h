#pragma once

#include <map>

#include "catalog/components.h"
#include "catalog/platforms.h"
#include "fetch/manifest.h"

namespace cudaredist {

/// Older manifests have neither hashes nor a whole toolkit.
inline const Version oldest_fetchable{{11, 4, 2}};

/// What CUDARedist_FETCH says: "12.9.1;cublas;cudnn=9.14.0".
struct FetchOrder {
  Version cuda;
  /// The manifest label of each product.
  std::map<std::string, std::string> products;
  Components components;

  static FetchOrder parse(std::string_view typed);
  /// The labels that the toolkit's manifest can have, the newest first.
  Strings cuda_labels() const;
};

/// How many patches beyond the catalog's newest a mirror is asked for.
inline constexpr int unknown_patches = 2;

/// The labels that a product's manifest can have for this toolkit, the best first.
Strings product_labels(const std::string& product, const std::string& label, const Version& cuda);

/// One package to download.
struct PackageRequest {
  const Package* package;
  const Platform* platform;
  bool optional;

  /// Its usual key in a manifest.
  std::string name() const;
};

/// The packages that hold these components and what they need: tools for `host`, the rest for
/// `target`. Without any component, those of a compiler.
std::vector<PackageRequest> packages_for(Components required, const Components& optional,
                                         const Version& cuda, const Platform& host,
                                         const Platform& target);

/// The archive among `listed` that grants `wanted`; null if there is none.
const Archive* find_archive(const Archives& listed, const PackageRequest& wanted,
                            const Version& cuda);

/// Why there is none: "no CUDA 11 build of cudnn for linux-x86_64, only for CUDA 12".
std::string why_not_listed(const Archives& listed, const PackageRequest& wanted,
                           const Version& cuda);

}  // namespace cudaredist
