#pragma once

#include "check/finding.h"
#include "command/load_order.h"

namespace cudaredist {

/// A Python wheel, unpacked into a temporary folder for as long as this object lives.
class Wheel {
 public:
  Wheel(const Context& context, const std::string& file);
  Wheel(const Wheel&) = delete;
  Wheel& operator=(const Wheel&) = delete;
  ~Wheel();

  const std::string& folder() const { return folder_; }

  /// A wheel is installed on other machines, so a library that it does not hold has to come from
  /// NVIDIA's wheels. Those libraries are judged here, and taken out of `loaded`.
  Findings check_requirements(const Loader::Object& object,
                              std::vector<LoadedLibrary>& loaded) const;

 private:
  void unpack(const Context& context, const std::string& file);

  std::string folder_;
  /// The names in its Requires-Dist lines.
  Strings requirements_;
};

}  // namespace cudaredist
