#pragma once

#include "discover/prefix.h"

namespace cudaredist {

/// Lists the roots that a view stands for, one on a line after the first.
inline constexpr const char* view_record_name = "cudaredist-view.txt";

/// Lies beside a view, in the folder with all that was made for one toolkit.
inline constexpr const char* staging_record_name = "cudaredist-files.txt";

/// What an install prefix, an environment or a site-packages holds.
const Place& read_prefix(Context& context, const std::string& path);

/// The same for any folder that a person would call a root: also its bin, or a parent of archives.
const Place& read_root(Context& context, const std::string& path);

/// The installation that a compiler belongs to.
Place read_compiler(Context& context, const std::string& nvcc);

/// Where installers and distributions put toolkits, the default first, then the newest.
Prefixes standard_prefixes(Context& context);

/// Whether CUDA_PATH is only what Windows' installer set.
bool is_installer_cuda_path(const Context& context);

/// The installation that has `folder`, a real path, as an include or library folder; else null.
std::shared_ptr<Prefix> prefix_owning(Context& context, const std::string& folder);

}  // namespace cudaredist
