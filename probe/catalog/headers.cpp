#include "catalog/headers.h"

namespace cudaredist {
namespace {

/// What code includes beside the headers in a component's own row. The first match counts.
/// All of CCCL's thousands of headers pass through the few that are named here.
const std::vector<std::pair<const char*, const char*>>& further_headers() {
  static const std::vector<std::pair<const char*, const char*>> rows{
      {"cccl",
       "thrust/detail/config.h cub/config.cuh cub/cub.cuh cub/version.cuh cuda/std/version "
       "cuda/std/detail/__config cuda/__cccl_config"},
      {"cublas", "cublas.h cublas_* cublasXt.h"},
      {"nvblas", "nvblas.h"},
      {"cufft", "cufftXt.h cudalibxt.h"},
      {"curand", "curand_*"},
      {"cusparse", "cusparse_*"},
      {"cusolver", "cusolver_* cusolverRf.h cusolverSp*"},
      {"nppc", "nppcore.h nppdefs.h nppi* npps*"},
      {"nvvm", "nvvm.h"},
      {"cupti", "cupti_* nvperf_* cuda_stdint.h"},
      {"sanitizer", "sanitizer_*"},
      {"toolkit", "cuda_*"},
  };
  return rows;
}

}  // namespace

std::map<std::string, const Component*> toolkit_headers_among(const Strings& names) {
  std::map<std::string, const Component*> headers;
  const auto add = [&](const Component& component, std::string_view patterns) {
    for (const std::string& pattern : split(patterns, " ")) {
      const size_t end = pattern.find_first_of("*/");
      const bool open = ends_with(pattern, "*");
      const std::string start = pattern.substr(0, end);
      for (const std::string& name : names) {
        if (open ? starts_with(name, start) : name == start)
          headers.emplace(open ? name : pattern, &component);
      }
    }
  };
  for (const Component& component : all_components()) {
    if (!component.package().is_product() && !component.is(Component::CommonName) &&
        component.package_name != "nvtx") {
      add(component, replace_all(component.headers, "cccl/", ""));
    }
  }
  for (const auto& [name, patterns] : further_headers()) add(component_named(name), patterns);
  return headers;
}

}  // namespace cudaredist
