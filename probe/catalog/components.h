#pragma once

#include "catalog/packages.h"

namespace cudaredist {

struct Component {
  enum class Kind {
    Shared,
    Static,
    /// Linked against a stub; the driver brings the real library.
    Driver,
    Headers,
    Tool,
    /// A file that compiling needs, such as those under nvvm/.
    CompilerFile,
  };
  enum Trait : unsigned {
    /// Exists only for others to need.
    Internal = 1,
    /// Needs pthread, dl and rt on Linux.
    Posix = 2,
    /// Needs the C++ runtime.
    Cxx = 4,
    /// Needs Winsock on Windows.
    Sockets = 8,
    /// Other software has a file of this name, so it does not mark a folder as CUDA's.
    CommonName = 16,
    /// Its SONAME changes with each CUDA minor, so no program should come to depend on it.
    MinorBound = 32,
    /// FindCUDAToolkit has no such target, so the override leaves the name to the project.
    Extra = 64,
    /// Its headers work with any CUDA release.
    AnyRelease = 128,
    /// A stubs folder has a real copy of it.
    InStubs = 256,
    /// It needs system libraries that few machines have, and few programs use it.
    OptionalSystem = 512,
    /// It is installed without its header for the libraries that need it, and serves them so.
    Headerless = 1024,
  };

  std::string_view name;
  Kind kind;
  std::string_view package_name;
  /// Alternative names, without "lib" and suffixes; empty if that is the component's name.
  std::string_view files = {};
  /// Alternative headers, of which one must be there.
  std::string_view headers = {};
  /// In link order. "?x" is taken if present, "x@12" is needed from CUDA 12, and "~x" is opened
  /// at run time rather than linked.
  std::string_view needs = {};
  unsigned traits = 0;
  /// The first CUDA release that has it, and the first that no longer does.
  std::string_view since = {};
  std::string_view until = {};
  /// What has taken its place, by that release or in the product's newer versions.
  std::string_view successor = {};

  const Package& package() const { return package_named(package_name); }
  Strings file_names() const { return split(files.empty() ? name : files, " "); }
  /// Whether it is in the same package as `other`.
  bool is_with(const Component* other) const { return package_name == other->package_name; }
  bool is(Trait trait) const { return (traits & trait) != 0; }
  bool is_library() const {
    return kind == Kind::Shared || kind == Kind::Static || kind == Kind::Driver;
  }
  /// Whether FindCUDAToolkit has a target of this name.
  bool is_stock() const;
  /// Why that CUDA release cannot have it ("was removed in CUDA 12.9"); empty if it can.
  std::string absence_from(const Version& cuda) const;
  /// NVCC_EXECUTABLE, CUDA_GDB_EXECUTABLE...
  std::string executable_variable() const;
};

using Components = std::vector<const Component*>;

struct Need {
  const Component* component;
  bool optional;
  bool opened;
};

const std::vector<Component>& all_components();
/// For names that we wrote.
const Component& component_named(std::string_view name);
/// For names that a user typed, in any letter case; null if there is none.
const Component* find_component(std::string_view typed);
/// The same, but throws a UsageError with a suggestion.
const Component& component_typed(std::string_view typed);
/// The first component of a package, which stands for it.
const Component& lead_component(const Package& package);
/// The "cudnn" of "CUDARedist_cudnn_ROOT"; empty for any other variable.
std::string component_in_root_variable(std::string_view variable);
/// The components that have a library of this name, such as "nvidia-ml"; null if none.
const Components* components_with_library(std::string_view stem);

std::vector<Need> needs_of(const Component& component, int cuda_major);
/// `wanted` and all that they need in turn, each once.
Components with_needs(const Components& wanted, int cuda_major, bool optional_too);

}  // namespace cudaredist
