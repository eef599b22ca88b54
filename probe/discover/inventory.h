#pragma once

#include "discover/records.h"
#include "discover/toolkit.h"

namespace cudaredist {

/// The files of one component in one toolkit.
struct Item {
  const Component* component = nullptr;
  Prefix* prefix = nullptr;
  /// The library, program or data file; empty for headers, and for a stub that is yet to be made.
  std::string file;
  std::string dll;
  std::string include_dir;
  Binary binary;

  bool needs_generated_stub() const {
    return component->kind == Component::Kind::Driver && file.empty();
  }
};

/// Where a package's components are looked for.
struct Source {
  Prefixes prefixes;
  /// Why there are no prefixes, where "missing" would be the wrong thing to say.
  std::string refusal;
  /// A root of its own decided, so that nothing else may serve.
  bool rooted = false;
  /// False for a product whose files do not tell which CUDA major it is for.
  bool cuda_major_known = true;
};

/// What one toolkit can serve. It looks only when asked, so that a loser costs little.
class Inventory {
 public:
  /// Products in `wanted` are also looked for outside the toolkit.
  Inventory(Context& context, Toolkit toolkit, Components wanted);

  Context& context() const { return context_; }
  const Toolkit& toolkit() const { return toolkit_; }
  const Components& wanted() const { return wanted_; }
  int cuda_major() const { return toolkit_.cuda().major_part(); }

  /// Null unless the component and all that it needs are usable.
  const Item* find(const Component& component);

  /// Every usable component, in the catalog's order.
  const std::vector<const Item*>& items();
  /// Those of `wanted` and of what they need whose own files are missing or refused.
  Components missing(const Components& wanted);
  /// Why files that are there cannot be used ("is built for CUDA 12"); empty if they are missing.
  const std::string& refusal(const Component& component) { return look_up(component).refusal; }

  /// The real compiler, usable or not; empty if there is none.
  std::string nvcc_path();
  /// That compiler's version, whether or not it agrees with the rest.
  Version version_of_compiler();
  /// nvcc's version, else cudart's.
  Version version();
  Version version_of(const Package& package);
  Version version_of(const Item& item);
  /// What its package manager recorded.
  PackageRecord record_of(const Package& package);
  /// The parts of the compiler, with their versions, if they disagree with the runtime headers.
  Strings compiler_drift();
  const Source& source_of(const Package& package);
  Records& records() { return records_; }

 private:
  struct Lookup {
    std::optional<Item> item;
    std::string refusal;
    std::optional<bool> usable;
  };

  Lookup& look_up(const Component& component);
  Lookup look_up_library(const Component& component, const Prefixes& prefixes);
  Lookup look_up_headers(const Component& component, const Prefixes& prefixes);
  Lookup look_up_file(const Component& component, const Prefixes& prefixes);
  Lookup look_up_nvcc();
  /// Before its version is compared with the rest.
  const Lookup& nvcc_lookup();
  std::string library_refusal(const Item& item) const;
  Version macro_version(const Package& package, const std::string& include_dir);

  Context& context_;
  Toolkit toolkit_;
  Components wanted_;
  Records records_;
  std::unordered_map<const Component*, Lookup> lookups_;
  std::map<const Package*, Source> sources_;
  std::map<const Package*, Version> versions_;
  std::map<std::string, Version> macro_versions_;
  std::optional<Lookup> nvcc_;
  std::optional<Strings> drift_;
  std::vector<const Item*> items_;
};

/// The CUDA major that a shared library's name or dependencies give away; 0 if they do not.
int cuda_major_shown_by(const Binary& binary);

}  // namespace cudaredist
