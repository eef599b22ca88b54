#include "catalog/headers.h"

#include <unordered_map>

#include "base/path.h"

namespace cudaredist {
namespace {

struct HeaderIndex {
  /// By file name: the path that an #include gives, and the component.
  std::unordered_multimap<std::string, std::pair<std::string, const Component*>> exact;
  std::vector<std::pair<std::string, const Component*>> starts;

  void add(const Component& component, std::string_view patterns) {
    for (const std::string& pattern : split(patterns, " ")) {
      const auto [first, last] = exact.equal_range(file_name(pattern));
      if (ends_with(pattern, "*")) {
        starts.emplace_back(pattern.substr(0, pattern.size() - 1), &component);
      } else if (std::none_of(first, last,
                              [&](const auto& row) { return row.second.first == pattern; })) {
        exact.emplace(file_name(pattern), std::pair{pattern, &component});
      }
    }
  }
};

HeaderIndex index_headers() {
  // What code includes beside the headers in a component's own row. The first match counts.
  // All of CCCL's thousands of headers pass through the few that are named here.
  const std::vector<std::pair<const char*, const char*>> further{
      {"cccl",
       "thrust/detail/config.h cub/config.cuh cub/cub.cuh cub/version.cuh cuda/std/version "
       "cuda/std/detail/__config cuda/__cccl_config"},
      {"cublas", "cublas.h cublas_* cublasXt.h"},
      {"nvblas", "nvblas.h"},
      {"cufft", "cufftXt.h"},
      {"curand", "curand_*"},
      {"cusparse", "cusparse_*"},
      {"cusolver", "cusolver_* cusolverRf.h cusolverSp*"},
      {"nppc", "nppcore.h nppdefs.h nppi* npps*"},
      {"nvvm", "nvvm.h"},
      {"cupti", "cupti_* nvperf_* cuda_stdint.h"},
      {"sanitizer", "sanitizer_callbacks.h sanitizer_result.h"},
      {"cudnn", "cudnn_version.h"},
      {"runtime_headers", "cuda_* vector_types.h driver_types.h library_types.h cuComplex.h"},
  };
  HeaderIndex index;
  for (const Component& component : all_components())
    index.add(component, replace_all(component.headers, "cccl/", ""));
  for (const auto& [name, patterns] : further) index.add(component_named(name), patterns);
  return index;
}

}  // namespace

CudaHeader cuda_header(std::string_view path) {
  static const HeaderIndex index = index_headers();
  const std::string name = file_name(path);
  const auto [first, last] = index.exact.equal_range(name);
  for (auto row = first; row != last; ++row) {
    const auto& [included, component] = row->second;
    if (path == included) return {component, {}};
    if (ends_with(path, "/" + included))
      return {component, std::string(path.substr(0, path.size() - included.size() - 1))};
  }
  for (const auto& [start, component] : index.starts) {
    if (starts_with(name, start) && contains(name, ".h")) return {component, parent_path(path)};
  }
  return {};
}

}  // namespace cudaredist
