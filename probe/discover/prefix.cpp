#include "discover/prefix.h"

#include <set>

#include "base/files.h"
#include "base/macros.h"

namespace cudaredist {
namespace {

/// The linker's own choice first, then the newest SONAME ahead of the file behind it.
bool is_preferred(const std::string& left, const std::string& right) {
  const Version ours = library_file_version(left);
  const Version theirs = library_file_version(right);
  if (ours.known() != theirs.known()) return !ours.known();
  if (ours.major_part() != theirs.major_part()) return ours.major_part() > theirs.major_part();
  if (ours.parts.size() != theirs.parts.size()) return ours.parts.size() < theirs.parts.size();
  return ours != theirs ? theirs < ours : left < right;
}

bool file_suits(const Component& component, std::string_view file, bool stub) {
  // stubs/ has empty look-alikes of the ordinary libraries too.
  if (stub && !component.is(Component::InStubs)) return false;
  return ends_with(file, ".lib") ||
         (component.kind == Component::Kind::Static) == ends_with(file, ".a");
}

const std::set<std::string>& marker_names() {
  static const auto names = [] {
    std::set<std::string> all{"nvcc.exe"};
    for (const Component& component : all_components()) {
      if (component.kind == Component::Kind::Tool && !component.is(Component::CommonName)) {
        all.emplace(component.name);
      }
      for (const std::string& header : split(component.headers, " "))
        all.insert(split(header, "/")[0]);
    }
    return all;
  }();
  return names;
}

bool has_marker(const Strings& folders) {
  for (const std::string& folder : folders) {
    for (const std::string& name : list_folder(folder)) {
      if (marker_names().count(name) != 0) return true;
    }
  }
  return false;
}

}  // namespace

Version runtime_version_in(const std::string& include_dir) {
  const int number =
      header_version(join_path(include_dir, runtime_header_name), {"CUDART_VERSION"}).major_part();
  return number < 1000 ? Version() : Version{{number / 1000, number % 1000 / 10}};
}

std::string_view library_stem(std::string_view file) {
  if (ends_with(file, ".lib")) return file.substr(0, file.size() - 4);
  const size_t dot = file.find('.');
  if (!starts_with(file, "lib") || dot == std::string_view::npos) return {};
  const std::string_view suffix = file.substr(dot);
  const bool versioned = starts_with(suffix, ".so.") &&
                         suffix.find_first_not_of(".0123456789", 4) == std::string_view::npos;
  return suffix == ".a" || suffix == ".so" || versioned ? file.substr(3, dot - 3) : "";
}

const Component* component_of_shared_library(std::string_view file) {
  std::string_view stem = library_stem(file);
  if (ends_with(file, ".dll")) {
    stem = file.substr(0, file.size() - 4);
    stem = stem == "nvcuda" ? "cuda" : stem.substr(0, stem.find_last_not_of("0123456789_.") + 1);
  }
  const Components* named = components_with_library(stem);
  return named != nullptr && named->front()->kind != Component::Kind::Static ? named->front()
                                                                             : nullptr;
}

Version library_file_version(std::string_view file) {
  return Version::leading(text_after(file.substr(file.rfind('/') + 1), ".so."));
}

void add_folder(Strings& folders, const std::string& folder) {
  if (is_folder(folder)) add_unique(folders, real_path(folder));
}

bool owns_library(const Prefixes& prefixes, const std::string& file) {
  return any(prefixes, [&](const auto& prefix) { return prefix->owns_library(file); });
}

void sort_newest_first(Prefixes& prefixes) {
  std::stable_sort(prefixes.begin(), prefixes.end(),
                   [](const auto& left, const auto& right) { return right->cuda < left->cuda; });
}

std::string Prefix::runtime_header() const { return join_path(runtime_dir, runtime_header_name); }

void Prefix::index_libraries(const Strings& folders, bool stubs) {
  for (const std::string& folder : folders) {
    std::unordered_map<const Component*, Strings> here;
    for (const std::string& name : list_folder(folder)) {
      const Components* named = components_with_library(library_stem(name));
      if (named == nullptr) continue;
      for (const Component* component : *named) {
        if (file_suits(*component, name, stubs)) here[component].push_back(join_path(folder, name));
      }
    }
    for (auto& [component, files] : here) {
      std::sort(files.begin(), files.end(), is_preferred);
      append((*libraries_)[component], files);
    }
  }
}

const Strings& Prefix::library_files(const Component& component) {
  static const Strings none;
  if (!libraries_) {
    libraries_.emplace();
    index_libraries(stub_dirs, true);
    index_libraries(library_dirs, false);
  }
  const auto found = libraries_->find(&component);
  return found == libraries_->end() ? none : found->second;
}

std::string Prefix::include_dir_of(const Component& component) const {
  if (include_dirs.empty()) return {};
  for (const std::string& header : split(component.headers, " ")) {
    for (const std::string& folder : include_dirs) {
      if (!is_file(join_path(folder, header))) continue;
      return starts_with(header, "cccl/") ? join_path(folder, "cccl") : folder;
    }
  }
  return {};
}

bool Prefix::owns_library(const std::string& file) const {
  const Strings names{file_name(file), file_name(real_path(file))};
  for (const Strings* folders : {&library_dirs, &stub_dirs}) {
    for (const std::string& folder : *folders) {
      for (const std::string& name : names) {
        if (same_file(join_path(folder, name), file)) return true;
      }
    }
  }
  return false;
}

bool Prefix::holds_cuda() {
  if (!runtime_dir.empty() || !nvcc.empty() || !nvvm_dirs.empty() || !msbuild_dirs.empty() ||
      !problem.empty() || !other_platforms.empty()) {
    return true;
  }
  library_files(all_components().front());
  for (const auto& [component, files] : *libraries_) {
    if (!component->is(Component::CommonName) || !stub_dirs.empty()) return true;
  }
  return has_marker(include_dirs) || has_marker(tool_dirs);
}

bool Prefix::holds_cudart() {
  return !library_files(*known().cudart).empty() || !library_files(*known().cudart_static).empty();
}

}  // namespace cudaredist
