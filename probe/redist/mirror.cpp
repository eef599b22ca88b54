#include "redist/mirror.h"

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

}  // namespace

std::string Mirror::location(const std::string& product, const std::string& relative_path) const {
  return fmt::format("{}/{}/redist/{}", base, product,
                     is_folder() ? relative_path : replace_all(relative_path, " ", "%20"));
}

Mirror mirror_of(const Context& context) {
  const std::string typed = context.input("CUDARedist_MIRROR");
  if (typed.empty()) return {"https://developer.download.nvidia.com/compute", {}, {}};
  if (!contains(typed, "://")) {
    if (contains(typed, "@") && !is_folder(context.absolute(typed))) {
      throw UsageError("The mirror is no folder, and a URL must start with https:// or http://.");
    }
    return {context.absolute(typed), {}, {}};
  }

  const std::string scheme = lower_case(typed.substr(0, typed.find("://")));
  std::string_view rest = text_after(typed, "://");
  if (scheme == "file")
    return {context.absolute(
                percent_decoded(rest.substr(host_is_windows && starts_with(rest, "/") ? 1 : 0))),
            {},
            {}};
  if (scheme != "https" && scheme != "http")
    throw UsageError("The mirror must be a folder, or a URL that starts with https:// or http://.");

  Mirror mirror;
  // The last '@', since people leave '/', '?' and '@' unescaped in passwords. A path may have one
  // too.
  const size_t at = rest.rfind('@');
  const std::string_view authority = rest.substr(0, rest.find('/'));
  const std::string_view after_colon = text_after(authority, ":");
  const bool plain_host =
      !contains(authority, "@") && std::all_of(after_colon.begin(), after_colon.end(), is_digit);
  if (at != std::string_view::npos && !plain_host) {
    const size_t end = contains(authority, "@") ? authority.rfind('@') : at;
    mirror.credentials = percent_decoded(rest.substr(0, end));
    rest.remove_prefix(end + 1);
  }
  mirror.query = rest.substr(std::min(rest.find('?'), rest.size()));
  mirror.base = fmt::format("{}://{}", scheme, clean_path(rest.substr(0, rest.find('?'))));
  return mirror;
}

}  // namespace cudaredist
