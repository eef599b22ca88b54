#pragma once

// The checks of this machine's GPUs.

#include "check/driver.h"

namespace cudaredist {

/// Adds the GPUs and the kernel driver's version. nvidia-smi can take seconds.
void ask_nvidia_smi(Context& context, Driver& driver);
Findings check_gpus(Inventory& inventory, const Driver& driver);
/// A container's forward-compatibility library that is older than the host's driver.
Findings check_compat_driver(const Context& context, const Driver& driver);

}  // namespace cudaredist
