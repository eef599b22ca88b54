#include "fetch/mirror.h"

#include <charconv>

#include "base/error.h"
#include "base/files.h"

namespace cudaredist {
namespace {

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (size_t index = 0; index < text.size(); ++index) {
    unsigned char byte = 0;
    const char* digits = text.data() + index + 1;
    const bool escape = text[index] == '%' && index + 2 < text.size() &&
                        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    decoded += escape ? static_cast<char>(byte) : text[index];
    if (escape) index += 2;
  }
  return decoded;
}

std::string path_of_file_url(std::string_view rest) {
  if (starts_with(rest, "localhost/")) rest.remove_prefix(rest.find('/'));
  return percent_decoded(rest.substr(host_is_windows && starts_with(rest, "/") ? 1 : 0));
}

/// People leave '/' and '?' unescaped in passwords, and a path may have an '@'. A wrong guess would
/// show a secret, or send it to another host, so what comes before the last '@' must be no address.
void require_certain_login(std::string_view login) {
  const size_t end = login.find_first_of("/?#");
  if (end == std::string_view::npos) return;
  const std::string_view start = login.substr(0, end);
  const std::string_view port = text_after(start, ":");
  if (!contains(login, "@") && !starts_with(start, "[") &&
      !std::all_of(port.begin(), port.end(), is_digit)) {
    return;
  }
  throw UsageError(
      "The mirror's URL does not show where its login ends.\nFix: in a login write / as %2F, ? as "
      "%3F and # as %23; in a path or query write @ as %40.");
}

}  // namespace

std::string Mirror::location(const std::string& product, const std::string& relative_path) const {
  return fmt::format("{}/{}/redist/{}", base, product,
                     is_folder() ? relative_path : replace_all(relative_path, " ", "%20"));
}

Mirror mirror_of(const Context& context) {
  const std::string typed = context.options.mirror;
  if (typed.empty()) return {"https://developer.download.nvidia.com/compute", {}, {}};
  if (!contains(typed, "://")) {
    if (typed.find_first_of("@?") != std::string::npos &&
        !is_folder(context.paths.absolute(typed))) {
      throw UsageError("The mirror is no folder, and a URL must start with https:// or http://.");
    }
    return {context.paths.absolute(typed), {}, {}};
  }

  const std::string scheme = lower_case(typed.substr(0, typed.find("://")));
  std::string_view rest = text_after(typed, "://");
  if (scheme == "file") return {context.paths.absolute(path_of_file_url(rest)), {}, {}};
  if (scheme != "https" && scheme != "http")
    throw UsageError("The mirror must be a folder, or a URL that starts with https:// or http://.");

  Mirror mirror;
  if (const size_t at = rest.rfind('@'); at != std::string_view::npos) {
    require_certain_login(rest.substr(0, at));
    mirror.credentials = percent_decoded(rest.substr(0, at));
    rest.remove_prefix(at + 1);
  }
  mirror.query = rest.substr(std::min(rest.find('?'), rest.size()));
  mirror.base = fmt::format("{}://{}", scheme, clean_path(rest.substr(0, rest.find('?'))));
  return mirror;
}

}  // namespace cudaredist
