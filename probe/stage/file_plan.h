#pragma once

// A folder of links and small files, as it should be on the disk.

#include <functional>
#include <map>

#include "base/text.h"

namespace cudaredist {

/// The first entry to claim a name keeps it.
class FilePlan {
 public:
  void link(const std::string& name, const std::string& target) { add(name, {Type::Link, target}); }
  void write(const std::string& name, const std::string& content) {
    add(name, {Type::File, content});
  }
  void script(const std::string& name, const std::string& content) {
    add(name, {Type::Script, content});
  }
  /// A file that is slow to make. It is made anew when `identity` changes.
  void generate(const std::string& name, const std::string& identity,
                std::function<std::string()> make) {
    add(name, {Type::File, identity, std::move(make)});
  }
  /// Makes `name` hold what all of `sources` hold; the earlier wins where two have a file.
  void merge(const std::string& name, const Strings& sources);

  /// Replaces `folder` unless it is as planned and undamaged. A reader never sees it half made.
  void apply(const std::string& folder) const;

 private:
  enum class Type { Link, File, Script };
  struct Entry {
    Type type;
    std::string text;
    std::function<std::string()> make = {};
  };

  void add(const std::string& name, Entry entry);
  bool is_applied(const std::string& folder, const std::string& record) const;
  void fill(const std::string& folder) const;

  std::map<std::string, Entry> entries_;
};

}  // namespace cudaredist
