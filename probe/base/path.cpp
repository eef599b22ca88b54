#include "base/path.h"

namespace cudaredist {

std::string clean_path(std::string_view typed) {
  std::string path;
  for (const char letter : unquote(typed)) {
    const bool slash = letter == '/' || letter == '\\';
    const bool network_share = host_is_windows && path == "/";
    if (!slash || !ends_with(path, "/") || network_share) path += slash ? '/' : letter;
  }
  if (path.size() > 1 && path.back() == '/' && !ends_with(path, ":/")) path.pop_back();
  return path;
}

std::string join_path(std::string_view folder, std::string_view name) {
  std::string path;
  path.reserve(folder.size() + name.size() + 1);
  path = folder;
  if (!ends_with(folder, "/")) path += '/';
  path += name;
  return path;
}

std::string parent_path(std::string_view path, int levels) {
  for (; levels > 0; --levels) {
    const size_t slash = path.rfind('/');
    if (slash == std::string_view::npos) return {};
    const bool top = slash == 0 || (host_is_windows && path[slash - 1] == ':');
    path = path.substr(0, top ? slash + 1 : slash);
  }
  return std::string(path);
}

std::string file_name(std::string_view path) {
  return std::string(path.substr(path.rfind('/') + 1));
}

bool is_absolute(std::string_view path) {
  return starts_with(path, "/") || (host_is_windows && path.find(":/") == 1);
}

bool is_inside(std::string_view path, std::string_view folder) {
  return !folder.empty() && (path == folder || starts_with(path, join_path(folder, "")));
}

bool stays_inside(std::string_view relative) {
  // '%' could spell ".." to a server, and '?' or '#' would end the path of a URL.
  const bool odd = any(relative, [](char letter) {
    return static_cast<unsigned char>(letter) < ' ' || contains("\\:%?#;[]", {&letter, 1});
  });
  return !odd && !relative.empty() && relative[0] != '/' && !has(split(relative, "/"), "..");
}

std::string uncarriable_part(std::string_view path) {
  if (contains(path, "$<")) return "'$<'";
  if (std::count(path.begin(), path.end(), '[') != std::count(path.begin(), path.end(), ']')) {
    return "an unpaired square bracket";
  }
  for (const char letter : path) {
    if (static_cast<unsigned char>(letter) < ' ') return "a control character";
    // A colon would split an RPATH in two.
    if (letter == ';' || letter == '"' || letter == '\\' || letter == '|' ||
        (letter == ':' && !host_is_windows)) {
      return fmt::format("'{}'", letter);
    }
  }
  return {};
}

std::string relative_path(std::string_view from, std::string_view to) {
  const Strings start = split(normal_path(from), "/");
  const Strings end = split(normal_path(to), "/");
  const auto [up, down] = std::mismatch(start.begin(), start.end(), end.begin(), end.end());
  Strings steps(static_cast<size_t>(start.end() - up), "..");
  steps.insert(steps.end(), down, end.end());
  return join(steps, "/");
}

std::string normal_path(std::string_view path) {
  Strings steps;
  for (const std::string& step : split(path, "/")) {
    if (step == ".." && !steps.empty()) steps.pop_back();
    if (step != ".." && step != ".") steps.push_back(step);
  }
  return (starts_with(path, "/") ? "/" : "") + join(steps, "/");
}

}  // namespace cudaredist
