#pragma once

// What each package manager calls the package with a component, with the exceptions to the rows.

#include "catalog/components.h"
#include "catalog/layouts.h"
#include "catalog/platforms.h"

namespace cudaredist {

/// The package that gives a toolkit of this release the component, as `manager` installs it, with
/// the pin that keeps it in the release. Empty if that manager has none with these files.
std::string package_to_install(Manager manager, const Component& component, const Version& cuda,
                               const Platform& platform);

/// True for a library whose own version does not tell its release, so that only the extra of its
/// name in NVIDIA's cuda-toolkit wheel can pin it.
bool is_pinned_by_toolkit_wheel(const Package& package, const Version& cuda);

/// False for a package that NVIDIA does not make for that platform.
bool is_made_for(const Package& package, const Platform& platform);

/// The package whose archive has the component in that release.
const Package& archived_in(const Component& component, const Version& cuda);

/// The key of NVIDIA's archive with the component in that release; empty if there is none.
std::string archive_with(const Component& component, const Version& cuda);

/// "cuda-cudart" for the package that installs as "cuda-cudart-dev".
std::string conda_base_name(const Package& package);

}  // namespace cudaredist
