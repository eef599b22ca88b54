#pragma once

#include <optional>
#include <unordered_map>

#include "catalog/known.h"
#include "catalog/layouts.h"
#include "discover/context.h"

namespace cudaredist {

inline constexpr const char* runtime_header_name = "cuda_runtime_api.h";

/// The major.minor of the runtime headers in a folder; unknown if it has none.
Version runtime_version_in(const std::string& include_dir);

/// The folders of one installation, which is a whole toolkit or a part of one.
struct Prefix {
  std::string root;
  Layout layout = Layout::Installer;
  const Platform* platform = nullptr;

  // Real paths, the preferred first.
  Strings include_dirs;
  Strings library_dirs;
  Strings stub_dirs;
  Strings dll_dirs;
  Strings tool_dirs;
  Strings nvvm_dirs;
  Strings msbuild_dirs;

  /// The compiler itself, never a link or wrapper.
  std::string nvcc;
  /// The include folder that has the runtime headers, and their major.minor.
  std::string runtime_dir;
  Version cuda;
  /// The platforms that it has, if the target is not among them.
  Strings other_platforms;
  /// Why it cannot be used as it is.
  std::string problem;
  /// The conda-meta or site-packages folder that records its packages.
  std::string records_dir;

  /// The files that are named like `component`, the preferred first.
  const Strings& library_files(const Component& component);
  /// The include folder with one of `component`'s headers; empty if none.
  std::string include_dir_of(const Component& component) const;
  /// Whether `file` is in one of its library folders, or is what a link there leads to.
  bool owns_library(const std::string& file) const;
  /// Whether it has any file that only a CUDA package would bring.
  bool holds_cuda();
  std::string runtime_header() const;
  bool is(LayoutFacts::Trait trait) const { return facts_of(layout).is(trait); }
  Manager manager() const { return facts_of(layout).manager; }
  bool holds_cudart();

 private:
  void index_libraries(const Strings& folders, bool stubs);

  std::optional<std::unordered_map<const Component*, Strings>> libraries_;
};

/// The name that "libcublas.so.12" and "cublas.lib" share; empty for a file that is no library.
std::string_view library_stem(std::string_view file);
/// The component of "libcublas.so.12" or "cublas64_12.dll"; null if it is none of ours.
const Component* component_of_shared_library(std::string_view file);
/// The 12 of "libcublas.so.12".
Version library_file_version(std::string_view file);

/// Adds the real path of `folder` to `folders`, if it is there.
void add_folder(Strings& folders, const std::string& folder);

/// Whether `file` is a library of one of `prefixes`, under whatever name or link.
bool owns_library(const Prefixes& prefixes, const std::string& file);

void sort_newest_first(Prefixes& prefixes);

}  // namespace cudaredist
