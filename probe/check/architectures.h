#pragma once

#include "check/finding.h"
#include "discover/inventory.h"

namespace cudaredist {

/// An entry of CMAKE_CUDA_ARCHITECTURES.
struct Architecture {
  /// "90a"; or a keyword such as "native", whose number is 0.
  std::string name;
  int number = 0;
  bool machine_code = true;
  bool ptx = true;
  /// As CMake takes it: "90a-real".
  std::string entry() const;
};

/// Takes CMake's "80-real;90a", and "sm_80", "compute_80", "8.0" and "8.0+PTX" as other tools spell
/// them.
std::vector<Architecture> parse_architectures(std::string_view typed);

/// Those that nvcc's -gencode and -arch name.
std::vector<Architecture> architectures_in_flags(const Strings& words);
/// Those in CMAKE_CUDA_ARCHITECTURES, else in CUDAARCHS.
std::vector<Architecture> listed_architectures(const Context& context);

/// Those, and the ones in nvcc's flags.
std::vector<Architecture> requested_architectures(const Context& context);
/// What the toolkit's nvcc compiles for; none without one.
Strings supported_architectures(Inventory& inventory);

/// The entries that the toolkit supports, and the keywords.
Strings filter_architectures(Inventory& inventory, const std::vector<Architecture>& wishes);

Findings check_architectures(Inventory& inventory, const std::vector<Architecture>& architectures);

}  // namespace cudaredist
