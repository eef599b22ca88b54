#pragma once

#include "discover/inventory.h"

namespace cudaredist {

/// The chosen toolkit in the shape that nvcc and other tools expect, and the folders that builds
/// need. What has to be made for that lives in a folder of ours.
class View {
 public:
  /// With `must_link`, even a classic toolkit gets a tree of links.
  View(Inventory& inventory, std::string own_folder, bool must_link = false);

  /// Where the tree of links is, or would be.
  static std::string linked_folder(const std::string& own_folder);

  /// Makes the links that are missing or out of date.
  void update() const;
  /// The same for products and their headers, under names that other projects' finders look for.
  /// Returns the folder, which is not there if there are no products.
  std::string update_products() const;
  /// The same for the prefix that the override gives to a project's own finders.
  void update_finder_prefix() const;
  /// Makes the driver's stub now, if the toolkit has none.
  void generate_stub() const;

  /// What Clang must be given, as it looks in /usr/local/include before it looks in its toolkit.
  /// Makes the one header that it always includes, if the toolkit lacks that.
  Strings update_clang_headers() const;

  Inventory& inventory() const { return inventory_; }
  const std::string& own_folder() const { return own_folder_; }
  const std::string& folder() const { return folder_; }
  bool is_linked() const { return linked_; }
  /// Whether a part from elsewhere has to win over the toolkit's own copy.
  bool has_overlays() const { return !overlays_.empty(); }
  /// The nvcc to call; empty if there is none.
  std::string compiler() const;
  /// Has libcuda.so.1, for the linker to resolve other libraries' needs. Never for an RPATH.
  std::string indirect_stubs_folder() const;
  /// Has cudart under a name that -l finds.
  std::string library_folder() const;
  std::string file_of(const Item& item) const;
  /// The same, but a stub under a name that CMake does not take for a shared library, and so gives
  /// no RPATH.
  std::string file_to_link(const Item& item) const;

  /// The toolkit's folders, and those of the products among `wanted`.
  Strings include_dirs(const Components& wanted = {}) const;
  Strings library_dirs(const Components& wanted = {}) const;
  Strings runtime_library_dirs(const Components& wanted = {}) const;
  /// Where -l finds the toolkit's libraries, less the folders that the linker searches anyway.
  Strings link_dirs() const;
  /// Those of the runtime folders that a program which links `wanted`, or ordinary libraries,
  /// needs.
  Strings rpath(const Components& wanted = {}) const;
  /// The include folder that a product needs beside the toolkit's; empty if none.
  std::string own_include_dir(const Item& item) const;

 private:
  std::string stubs_folder() const;
  bool is_classic() const;
  bool is_overlay(const Item& item) const;
  std::vector<const Item*> items_for(const Components& wanted) const;
  std::string record(const std::vector<const Item*>& items) const;
  void fill(class LinkTree& tree) const;
  void link_compiler(LinkTree& tree) const;
  void link_headers(LinkTree& tree) const;
  void link_library(LinkTree& tree, const Item& item) const;

  Inventory& inventory_;
  std::string own_folder_;
  std::vector<const Item*> overlays_;
  bool linked_ = false;
  std::string folder_;
};

}  // namespace cudaredist
