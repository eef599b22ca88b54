#pragma once

#include "discover/prefix.h"

namespace cudaredist {

/// Prefixes that belong together.
struct Toolkit {
  /// The one with the runtime headers, or the first if none has them.
  std::shared_ptr<Prefix> main;
  /// In the order in which they serve a component, `main` among them.
  Prefixes prefixes;
  /// Those of `prefixes` whose libraries are for another platform, so that they lend only tools.
  Prefixes tools_only;
  /// Parts that were left out for their version: "/opt/nvcc (CUDA 13.2)".
  Strings left_out;

  /// The runtime headers' major.minor; unknown without them.
  const Version& cuda() const { return main->cuda; }
  Layout layout() const;
  /// As a root list, gives this toolkit again.
  Strings roots() const;
};

/// The first prefix with an nvcc that runs here, else with any nvcc; null if there is none.
Prefix* prefix_with_nvcc(const Prefixes& prefixes);

/// The toolkits that a list of prefixes forms: one for each set of runtime headers.
/// Those without nvcc take the first matching one of `compilers`, which is called only then.
std::vector<Toolkit> form_toolkits(Context& context, const Prefixes& listed,
                                   const std::function<Prefixes()>& compilers = nullptr);

/// The platforms that a prefix has, if its cudart is not for the target; else none.
Strings foreign_platforms(const Context& context, Prefix& prefix);

/// The CUDA release, or just the major, that a prefix shows itself to be a part of.
Version release_of(Context& context, Prefix& prefix);

}  // namespace cudaredist
