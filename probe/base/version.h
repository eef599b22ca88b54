#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cudaredist {

/// Dotted numbers. A version with no parts is unknown.
struct Version {
  std::vector<int> parts;

  /// The version that `text` starts with, whatever follows it.
  static Version leading(std::string_view text);
  /// The version that is the whole of `text`.
  static Version parse(std::string_view text);

  bool known() const { return !parts.empty(); }
  int part(size_t index) const { return index < parts.size() ? parts[index] : 0; }
  int major_part() const { return part(0); }
  Version first(size_t count) const;
  /// major.minor, which is what names a CUDA release.
  Version release() const { return first(2); }
  /// Whether `full` is this version, as far as this one goes: 12 agrees with 12.9.
  bool agrees_with(const Version& full) const;
  std::string text() const;
};

/// Missing parts count as zero.
bool operator<(const Version& left, const Version& right);
inline bool operator>=(const Version& left, const Version& right) { return !(left < right); }
inline bool operator==(const Version& left, const Version& right) {
  return left >= right && right >= left;
}
inline bool operator!=(const Version& left, const Version& right) { return !(left == right); }

/// The CUDA versions that a request accepts, compared on major.minor.
class VersionRange {
 public:
  /// "12.4" (a minimum), "12.4...12.9", "12.4...<14" or "=12.4"; empty accepts all.
  static VersionRange parse(std::string_view typed);

  bool accepts(const Version& version) const;
  /// Whether it accepts any release of that major.
  bool touches_major(int major) const;
  bool is_open() const { return !lowest_.known(); }
  /// "version 12...<13", for messages.
  std::string wanted() const;
  /// "version is outside 12...<13", for messages.
  std::string refusal() const;

 private:
  enum class Kind { Minimum, Exact, Inclusive, Exclusive };
  std::string text() const;

  Kind kind_ = Kind::Minimum;
  Version lowest_;
  Version highest_;
};

}  // namespace cudaredist
