#pragma once

#include <functional>
#include <set>

#include "base/text.h"

namespace cudaredist {

/// A folder of links that is being filled. The first to claim a name keeps it.
class LinkTree {
 public:
  explicit LinkTree(std::string folder) : folder_(std::move(folder)) {}

  void link(const std::string& name, const std::string& target);
  void write(const std::string& name, std::string_view content);
  /// Makes `name` hold what all of `sources` hold; the earlier wins where two have a file.
  void merge(const std::string& name, const Strings& sources);

 private:
  std::string folder_;
  std::set<std::string> claimed_;
};

/// Fills `folder` anew unless its `record_name` already has `record`. A reader never sees it half
/// made.
void update_link_tree(const std::string& folder, const char* record_name, const std::string& record,
                      const std::function<void(LinkTree&)>& fill);

}  // namespace cudaredist
