#pragma once

// One reader per layout. Each gives nothing for a folder that is not of its layout.

#include "discover/prefix.h"

namespace cudaredist {

/// A real path, and the names in it.
struct Folder {
  explicit Folder(std::string real);
  bool holds(std::string_view name) const { return has(names, name); }
  std::string operator/(std::string_view name) const;

  std::string path;
  Strings names;
};

using LayoutReader = Prefixes (*)(const Context& context, const Folder& folder);

Prefixes read_wheels(const Context& context, const Folder& folder);
Prefixes read_hpc_sdk(const Context& context, const Folder& folder);
Prefixes read_conda(const Context& context, const Folder& folder);
Prefixes read_debian(const Context& context, const Folder& folder);
Prefixes read_fedora(const Context& context, const Folder& folder);
/// NVIDIA's installer, an unpacked archive, a Nix or Spack prefix: takes any folder.
Prefixes read_classic(const Context& context, const Folder& folder);

/// The site-packages folders of a Python prefix; those of one version if `python` ("python3.11") is
/// given.
Strings site_packages_of(const std::string& prefix, const std::string& python = {});

// For readers.

std::shared_ptr<Prefix> new_prefix(const Context& context, std::string root, Layout layout);
/// Adds the folders that `folder` has in the usual places: bin, include, lib, targets/ and so on.
void add_usual_folders(const Context& context, const Folder& folder, Prefix& prefix);
/// Looks for the runtime headers and nvcc in the folders added so far.
Prefixes finish_prefix(const Context& context, const std::shared_ptr<Prefix>& prefix);

}  // namespace cudaredist
