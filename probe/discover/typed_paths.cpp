#include "discover/typed_paths.h"

#include "base/error.h"
#include "base/files.h"

namespace cudaredist {

TypedPaths::TypedPaths(Strings bases, const Variables& environment)
    : bases_(std::move(bases)), home_(environment.get(host_is_windows ? "USERPROFILE" : "HOME")) {
  // A build tool reruns CMake from elsewhere, so the folders that stay the same come first.
  bases_.push_back(current_folder());
  remove_where(bases_, [](const std::string& base) { return base.empty(); });
}

std::string TypedPaths::absolute(std::string_view typed) const {
  std::string path = clean_path(typed);
  if (path == "~" || starts_with(path, "~/")) path = clean_path(home_ + path.substr(1));
  if (path.empty() || is_absolute(path)) return path;
  for (const std::string& base : bases_) {
    if (!real_path(join_path(base, path)).empty()) return join_path(base, path);
  }
  return join_path(bases_.empty() ? "/" : bases_[0], path);
}

std::string TypedPaths::local(std::string_view typed, const std::string& what) const {
  if (contains(typed, "://"))
    throw UsageError(fmt::format("{} takes a path on this machine, not a URL.", what));
  return absolute(typed);
}

Strings TypedPaths::list(std::string_view typed) const {
  const auto pieces = [this](std::string_view text, std::string_view separator) {
    const bool one_folder = contains(text, separator) && is_folder(absolute(text));
    return one_folder ? Strings{std::string(text)} : split(text, separator);
  };
  Strings paths;
  for (const std::string& entry : pieces(unquote(typed), ";")) {
    for (const std::string& piece : pieces(unquote(entry), path_list_separator)) {
      std::string path = absolute(piece);
      if (!path.empty()) paths.push_back(std::move(path));
    }
  }
  return paths;
}

}  // namespace cudaredist
