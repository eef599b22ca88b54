#pragma once

#include "check/architectures.h"

namespace cudaredist {

struct Gpu {
  std::string name;
  /// 90 for compute capability 9.0.
  int architecture = 0;
};

struct Driver {
  /// The run-time libcuda; empty if there is none.
  std::string library;
  /// As NVIDIA spells it, with its leading zeros; empty if unknown.
  std::string version;
  /// What nvidia-smi says, which only the full report asks.
  std::string kernel_version;
  std::vector<Gpu> gpus;

  bool present() const { return !library.empty() || !version.empty(); }
};

/// From the file of the driver's library alone, so without the GPUs.
Driver find_driver(const Context& context);

/// Never an error: the machine that builds may not be the one that runs.
Findings check_driver(Inventory& inventory, const Driver& driver,
                      const std::vector<Architecture>& architectures);

/// Whether a library is one that exists only to be linked against.
bool is_stub(const std::string& library);

}  // namespace cudaredist
