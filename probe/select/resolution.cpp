#include "select/resolution.h"

#include "base/table.h"

namespace cudaredist {

const char* origin_name(Origin origin) {
  switch (origin) {
    case Origin::EarlierCall: return "an earlier call";
    case Origin::CudaCompiler: return "CMAKE_CUDA_COMPILER";
    case Origin::Cudacxx: return "CUDACXX";
    case Origin::Root: return "CUDARedist_ROOT";
    case Origin::RootOption: return "--root";
    case Origin::ToolkitRoot: return "CUDAToolkit_ROOT";
    case Origin::LegacyRoot: return "CUDA_TOOLKIT_ROOT_DIR";
    case Origin::CudaPathFlag: return "--cuda-path";
    case Origin::VisualStudioToolset: return "-T cuda=";
    case Origin::Fetch: return "CUDARedist_FETCH";
    case Origin::BuildDirectory: return "this build directory";
    case Origin::PipBuild: return "the build requirements";
    case Origin::CondaBuild: return "the recipe's PREFIX";
    case Origin::Framework: return "the framework's environment";
    case Origin::OwnSitePackages: return "this module's site-packages";
    case Origin::PrefixPath: return "CMAKE_PREFIX_PATH";
    case Origin::LibraryPath: return "CMAKE_LIBRARY_PATH";
    case Origin::Python: return "Python_EXECUTABLE";
    case Origin::Python3: return "Python3_EXECUTABLE";
    case Origin::VirtualEnv: return "VIRTUAL_ENV";
    case Origin::CondaPrefix: return "CONDA_PREFIX";
    case Origin::CudaPath: return "CUDA_PATH";
    case Origin::CudaHome: return "CUDA_HOME";
    case Origin::Path: return "PATH";
    case Origin::StandardPlace: break;
  }
  return "standard place";
}

std::string Candidate::reason() const {
  switch (verdict) {
    case Verdict::ComesLater: return "would serve, but comes later in the order";
    case Verdict::Excluded: return fmt::format("would serve, but {} names another", detail);
    case Verdict::HasNoNvcc: return "has no nvcc";
    case Verdict::NotFrameworks: return "would serve, but is not the CUDA of " + detail;
    case Verdict::Conflicts: return "is not the toolkit of " + detail;
    default: return detail;
  }
}

std::string Candidate::version_text() const {
  if (!inventory || !inventory->toolkit().cuda().known()) return "-";
  return inventory->version().text();
}

std::string candidates_text(const Resolution& resolution) {
  std::vector<Strings> rows;
  for (const Candidate& candidate : resolution.candidates) {
    rows.push_back({candidate.version_text(), candidate.path,
                    fmt::format("({})", origin_name(candidate.origin)),
                    candidate.verdict == Verdict::Serves ? "chosen" : candidate.reason()});
  }
  return aligned(rows);
}

std::string failure_text(const Resolution& resolution) {
  return fmt::format("{}\n{}Fix: {}", resolution.headline, candidates_text(resolution),
                     resolution.fix.text());
}

}  // namespace cudaredist
