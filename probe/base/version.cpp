#include "base/version.h"

#include <charconv>

#include "base/error.h"
#include "base/text.h"

namespace cudaredist {
namespace {

Version consume_version(std::string_view& text) {
  Version version;
  for (size_t start = 0; start < text.size() && is_digit(text[start]); start = 1) {
    int number = 0;
    const auto [end, error] = std::from_chars(&text[start], text.data() + text.size(), number);
    if (error != std::errc()) break;
    version.parts.push_back(number);
    text.remove_prefix(static_cast<size_t>(end - text.data()));
    if (!starts_with(text, ".")) break;
  }
  return version;
}

}  // namespace

Version Version::leading(std::string_view text) { return consume_version(text); }

Version Version::parse(std::string_view text) {
  Version version = consume_version(text);
  return text.empty() ? version : Version();
}

Version Version::first(size_t count) const {
  Version shortened = *this;
  shortened.parts.resize(std::min(count, parts.size()));
  return shortened;
}

bool Version::agrees_with(const Version& full) const { return full.first(parts.size()) == *this; }

std::string Version::text() const {
  std::string dotted;
  for (const int number : parts) dotted += (dotted.empty() ? "" : ".") + std::to_string(number);
  return dotted;
}

bool operator<(const Version& left, const Version& right) {
  for (size_t index = 0; index < std::max(left.parts.size(), right.parts.size()); ++index) {
    if (left.part(index) != right.part(index)) return left.part(index) < right.part(index);
  }
  return false;
}

VersionRange VersionRange::parse(std::string_view typed) {
  const std::string compact = replace_all(unquote(typed), " ", "");
  VersionRange range;
  if (compact.empty()) return range;

  std::string_view text = compact;
  const auto skip = [&text](std::string_view token) {
    const bool found = starts_with(text, token);
    if (found) text.remove_prefix(token.size());
    return found;
  };
  if (skip("==") || skip("=")) range.kind_ = Kind::Exact;
  range.lowest_ = consume_version(text);
  const bool bounded = range.kind_ == Kind::Minimum && skip("...");
  if (bounded) {
    range.kind_ = skip("<") ? Kind::Exclusive : Kind::Inclusive;
    range.highest_ = consume_version(text);
  }
  if (!text.empty() || !range.lowest_.known() || (bounded && !range.highest_.known())) {
    throw UsageError(
        fmt::format("'{}' is not a CUDA version or range. Write 12.4 (or newer), =12.4, "
                    "12.4...12.9 or 12...<14.",
                    typed));
  }
  // PyTorch's "cu124" leads people to leave the dot out.
  if (const int joined = range.lowest_.major_part(); joined >= 100 && joined < 1000) {
    throw UsageError(
        fmt::format("There is no CUDA {}. Did you mean {}.{}?", joined, joined / 10, joined % 10));
  }
  if (!range.accepts(range.lowest_)) {
    throw UsageError(fmt::format("The range '{}' holds no version.", compact));
  }
  return range;
}

bool VersionRange::accepts(const Version& version) const {
  const Version release = version.release();
  if (release < lowest_.release()) return false;
  // As in CMake, an exact version is as precise as it was written: "=12" takes every 12.x.
  if (kind_ == Kind::Exact) return release.first(lowest_.parts.size()) == lowest_.release();
  if (kind_ == Kind::Inclusive) return highest_.release() >= release;
  return kind_ == Kind::Minimum || release < highest_.release();
}

bool VersionRange::touches_major(int major) const {
  return major == lowest_.major_part() || accepts(Version{{major, 0}});
}

std::string VersionRange::text() const {
  if (!highest_.known()) return lowest_.text();
  return lowest_.text() + (kind_ == Kind::Exclusive ? "...<" : "...") + highest_.text();
}

std::string VersionRange::wanted() const {
  return "version " + text() + (kind_ == Kind::Minimum ? " or newer" : "");
}

std::string VersionRange::refusal() const {
  if (kind_ == Kind::Minimum) return "version is below " + text();
  return (kind_ == Kind::Exact ? "version is not " : "version is outside ") + text();
}

}  // namespace cudaredist
