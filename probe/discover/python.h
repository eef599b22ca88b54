#pragma once

// Python environments, and the frameworks in them.

#include "discover/context.h"

namespace cudaredist {

/// The site-packages of the Python program `python`, which is never run.
Strings site_packages_of_python(const std::string& python);
/// The active virtual environment, and the one that "uv run --with" has put it over.
Strings virtual_environments(const Context& context);
/// Those of the active virtual and conda environments.
Strings active_site_packages(const Context& context);
/// Those that pip, uv or build has made for one package's build requirements.
Strings isolated_site_packages(const Context& context);

/// A CUDA build of PyTorch, JAX, TensorFlow or CuPy.
struct Framework {
  std::string name;
  std::string site;
  int cuda_major = 0;
};

std::vector<Framework> frameworks_in(Context& context, const Strings& sites);
/// Those in the Python environments that this build can see.
std::vector<Framework> find_frameworks(Context& context);

/// The site-packages that holds CUDARedist, given its module folder or its command's; else empty.
std::string own_site_packages(const std::string& folder);

}  // namespace cudaredist
