#pragma once

#include "discover/context.h"

namespace cudaredist {

/// What stands for https://developer.download.nvidia.com/compute.
struct Mirror {
  /// A URL or an absolute folder. It has no secrets, and is the only part that is shown or stored.
  std::string base;
  /// "user:password", and a query such as "?token=...".
  std::string credentials;
  std::string query;

  bool is_folder() const { return !contains(base, "://"); }
  std::string location(const std::string& product, const std::string& relative_path) const;
};

Mirror mirror_of(const Context& context);

}  // namespace cudaredist
