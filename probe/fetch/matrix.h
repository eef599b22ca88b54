#pragma once

#include <map>

#include "fetch/manifest.h"
#include "select/request.h"

namespace cudaredist {

struct MatrixRow {
  std::string cuda;
  std::string platform;
  /// Both are missing for a release that the catalog does not know.
  std::optional<int> highest_gcc;
  std::optional<Strings> architectures;
  std::uint64_t download_size = 0;
  std::string cache_key;
  std::map<std::string, std::string> cmake_variables;

  /// "-DCUDARedist_FETCH=12.9.1 ...", quoted for a POSIX shell.
  std::string cmake_arguments() const;
};

struct LeftOut {
  std::string cuda;
  std::string platform;
  std::string reason;
};

struct Matrix {
  std::vector<MatrixRow> rows;
  std::vector<LeftOut> left_out;
};

/// From the manifests in `folder`, or without one from the mirror's.
Matrix matrix_from_manifests(Context& context, const Request& request,
                             const std::vector<const Platform*>& platforms,
                             const std::string& folder, bool all_patches);

/// Adds the toolkits on this machine, or only those in its roots, for the context's platform.
void add_installed_toolkits(Context& context, const Request& request, bool only_roots,
                            Matrix& matrix);

}  // namespace cudaredist
