#include "catalog/packages.h"

#include "base/error.h"

namespace cudaredist {

const std::vector<Package>& all_packages() {
  using R = Package::Role;
  // clang-format off
  static const std::vector<Package> rows{
    // name, role, archives, conda, wheel, Debian, version macros, first versions, split from, variable stems, wheel folder
    {"cudart",    R::Core,     "cuda_cudart",        "cuda-cudart-dev",      "nvidia-cuda-runtime",       "nvidia-cuda-dev"},
    {"driver",    R::Core,     "cuda_cudart",        "cuda-driver-dev",      "nvidia-cuda-runtime",       "nvidia-cuda-dev"},
    {"nvcc",      R::Compiler, "cuda_nvcc",          "cuda-nvcc",            "nvidia-cuda-nvcc",          "nvidia-cuda-toolkit"},
    {"crt",       R::Compiler, "cuda_crt",           "cuda-crt",             "nvidia-cuda-crt",           "nvidia-cuda-dev",     {}, {}, "nvcc"},
    {"nvvm",      R::Compiler, "libnvvm",            "cuda-nvvm",            "nvidia-nvvm",               "nvidia-cuda-toolkit", {}, {}, "nvcc"},
    {"ptx",       R::Core,     "libnvptxcompiler",   "libnvptxcompiler-dev", "nvidia-nvptxcompiler",      "nvidia-cuda-dev",     {}, {}, "nvcc"},
    {"culibos",   R::Core,     "cuda_culibos",       "cuda-culibos-static",  "nvidia-cuda-culibos",       "nvidia-cuda-dev",     {}, {}, "cudart"},
    {"cccl",      R::Library,  "cuda_cccl cccl",     "cuda-cccl",            "nvidia-cuda-cccl",          "libthrust-dev"},
    {"profiler",  R::Core,     "cuda_profiler_api",  "cuda-profiler-api",    "nvidia-cuda-profiler-api",  "nvidia-cuda-dev"},
    {"nvrtc",     R::Core,     "cuda_nvrtc",         "cuda-nvrtc-dev",       "nvidia-cuda-nvrtc",         "nvidia-cuda-dev"},
    {"nvjitlink", R::Library,  "libnvjitlink",       "libnvjitlink-dev",     "nvidia-nvjitlink",          "nvidia-cuda-dev"},
    {"nvfatbin",  R::Core,     "libnvfatbin",        "libnvfatbin-dev",      "nvidia-nvfatbin",           "nvidia-cuda-dev"},
    {"cupti",     R::Core,     "cuda_cupti",         "cuda-cupti-dev",       "nvidia-cuda-cupti",         "libcupti-dev"},
    {"nvtx",      R::Core,     "cuda_nvtx",          "cuda-nvtx-dev",        "nvidia-nvtx",               "nvidia-cuda-dev"},
    {"nvml",      R::Core,     "cuda_nvml_dev",      "cuda-nvml-dev",        "nvidia-nvml-dev",           "libnvidia-ml-dev"},
    {"opencl",    R::Core,     "cuda_opencl",        "cuda-opencl-dev",      "nvidia-cuda-opencl",        "ocl-icd-opencl-dev"},
    {"cuxxfilt",  R::Core,     "cuda_cuxxfilt",      "cuda-cuxxfilt",        "nvidia-cuda-cuxxfilt",      "nvidia-cuda-toolkit"},
    {"tileiras",  R::Core,     "cuda_tileiras",      "cuda-tileiras",        "nvidia-cuda-tileiras",      ""},
    {"cuobjdump", R::Core,     "cuda_cuobjdump",     "cuda-cuobjdump",       "nvidia-cuda-cuobjdump",     "nvidia-cuda-toolkit"},
    {"nvdisasm",  R::Core,     "cuda_nvdisasm",      "cuda-nvdisasm",        "nvidia-cuda-nvdisasm",      "nvidia-cuda-toolkit"},
    {"nvprune",   R::Core,     "cuda_nvprune",       "cuda-nvprune",         "",                          "nvidia-cuda-toolkit"},
    {"gdb",       R::Core,     "cuda_gdb",           "cuda-gdb",             "",                          "nvidia-cuda-gdb"},
    {"sanitizer", R::Core,     "cuda_sanitizer_api", "cuda-sanitizer-api",   "nvidia-cuda-sanitizer-api", "nvidia-cuda-toolkit"},
    {"nvprof",    R::Core,     "cuda_nvprof",        "cuda-nvprof",          "",                          "nvidia-profiler"},
    {"cudla",     R::Core,     "libcudla",           "libcudla-dev",         "nvidia-cudla",              ""},
    {"msbuild",   R::Core,     "visual_studio_integration", "",              "",                          ""},
    {"nvgraph",   R::Library,   "",                   "",                     "",                          ""},
    {"cublas",    R::Library,  "libcublas",          "libcublas-dev",        "nvidia-cublas",             "nvidia-cuda-dev", "cublas_api.h CUBLAS_VER_MAJOR CUBLAS_VER_MINOR CUBLAS_VER_PATCH CUBLAS_VER_BUILD"},
    {"npp",       R::Library,  "libnpp",             "libnpp-dev",           "nvidia-npp",                "nvidia-cuda-dev", "npp.h NPP_VER_MAJOR NPP_VER_MINOR NPP_VER_PATCH NPP_VER_BUILD"},
    {"nvjpeg",    R::Library,  "libnvjpeg",          "libnvjpeg-dev",        "nvidia-nvjpeg",             "nvidia-cuda-dev", "nvjpeg.h NVJPEG_VER_MAJOR NVJPEG_VER_MINOR NVJPEG_VER_PATCH NVJPEG_VER_BUILD"},
    {"cufft",     R::Library,  "libcufft",           "libcufft-dev",         "nvidia-cufft",              "nvidia-cuda-dev", "cufft.h CUFFT_VER_MAJOR CUFFT_VER_MINOR CUFFT_VER_PATCH CUFFT_VER_BUILD", "10.1 11.0 12.0"},
    {"curand",    R::Library,  "libcurand",          "libcurand-dev",        "nvidia-curand",             "nvidia-cuda-dev", "curand.h CURAND_VER_MAJOR CURAND_VER_MINOR CURAND_VER_PATCH CURAND_VER_BUILD", "10.2 10.3.1 10.4"},
    {"cusolver",  R::Library,  "libcusolver",        "libcusolver-dev",      "nvidia-cusolver",           "nvidia-cuda-dev", "cusolver_common.h CUSOLVER_VER_MAJOR CUSOLVER_VER_MINOR CUSOLVER_VER_PATCH CUSOLVER_VER_BUILD", "10.4 11.4.2 12.0"},
    {"cusparse",  R::Library,  "libcusparse",        "libcusparse-dev",      "nvidia-cusparse",           "nvidia-cuda-dev", "cusparse.h CUSPARSE_VER_MAJOR CUSPARSE_VER_MINOR CUSPARSE_VER_PATCH CUSPARSE_VER_BUILD", "11.0 12.0 12.6"},
    {"cufile",    R::Library,  "libcufile",          "libcufile-dev",        "nvidia-cufile",             "libcufile-dev",   {}, "0.9 1.5 1.15"},
    {"nsight-systems", R::Profiler, "nsight_systems", "",                    "",                          "nsight-systems"},
    {"nsight-compute", R::Profiler, "nsight_compute", "nsight-compute",      "",                          "nsight-compute"},
    {"cudnn",      R::Product, "cudnn",              "cudnn",                "nvidia-cudnn",              "", "cudnn_version.h CUDNN_MAJOR CUDNN_MINOR CUDNN_PATCHLEVEL", {}, {}, "CUDNN"},
    {"nccl",       R::Product, "nccl libnccl",       "nccl",                 "nvidia-nccl",               "", "nccl.h NCCL_MAJOR NCCL_MINOR NCCL_PATCH", {}, {}, "NCCL"},
    {"cutensor",   R::Product, "libcutensor",        "cutensor",             "cutensor",                  "", "cutensor.h CUTENSOR_MAJOR CUTENSOR_MINOR CUTENSOR_PATCH", {}, {}, "CUTENSOR"},
    {"cusparselt", R::Product, "libcusparse_lt",     "cusparselt-dev",           "nvidia-cusparselt",         "", "cusparseLt.h CUSPARSELT_VER_MAJOR CUSPARSELT_VER_MINOR CUSPARSELT_VER_PATCH", {}, {}, "CUSPARSELT"},
    {"cudss",      R::Product, "libcudss",           "libcudss-dev",         "nvidia-cudss",              "", "cudss.h CUDSS_VERSION_MAJOR CUDSS_VERSION_MINOR CUDSS_VERSION_PATCH", {}, {}, "CUDSS"},
    {"nvshmem",    R::Product, "libnvshmem",         "libnvshmem-dev",       "nvidia-nvshmem",            "", "non_abi/nvshmem_version.h NVSHMEM_VENDOR_MAJOR_VERSION NVSHMEM_VENDOR_MINOR_VERSION NVSHMEM_VENDOR_PATCH_VERSION", {}, {}, "NVSHMEM"},
    {"cublasmp",    R::Product, "libcublasmp",   "",              "nvidia-cublasmp",   "", "cublasmp.h CUBLASMP_VER_MAJOR CUBLASMP_VER_MINOR CUBLASMP_VER_PATCH", {}, {}, "CUBLASMP"},
    {"cusolvermp",  R::Product, "libcusolvermp", "",              "nvidia-cusolvermp", "", "cusolverMp.h CUSOLVERMP_VER_MAJOR CUSOLVERMP_VER_MINOR CUSOLVERMP_VER_PATCH", {}, {}, "CUSOLVERMP"},
    {"cufftmp",     R::Product, "",              "",              "nvidia-cufftmp",    "", {}, {}, {}, "CUFFTMP"},
    {"nvcomp",      R::Product, "",              "libnvcomp-dev", "nvidia-libnvcomp",  "", "nvcomp/version.h NVCOMP_VER_MAJOR NVCOMP_VER_MINOR NVCOMP_VER_PATCH", {}, {}, "NVCOMP", "nvidia/libnvcomp"},
    {"mathdx",      R::Product, "",              "",              "nvidia-mathdx",     "", {}, {}, {}, "MATHDX"},
    {"custatevec",  R::Product, "",              "custatevec",    "custatevec",        "", "custatevec.h CUSTATEVEC_VER_MAJOR CUSTATEVEC_VER_MINOR CUSTATEVEC_VER_PATCH", {}, {}, "CUSTATEVEC CUQUANTUM", "cuquantum"},
    {"cutensornet", R::Product, "",              "",              "cutensornet",       "", "cutensornet.h CUTENSORNET_MAJOR CUTENSORNET_MINOR CUTENSORNET_PATCH", {}, {}, "CUTENSORNET CUQUANTUM", "cuquantum"},
    {"tensorrt",   R::Product, "",                   "",                     "",                          "", "NvInferVersion.h NV_TENSORRT_MAJOR NV_TENSORRT_MINOR NV_TENSORRT_PATCH NV_TENSORRT_BUILD", {}, {}, "TENSORRT TRT"},
  };
  // clang-format on
  return rows;
}

const Package& package_named(std::string_view name) {
  for (const Package& package : all_packages()) {
    if (package.name == name) return package;
  }
  throw Error(fmt::format("The catalog has no package '{}'.", name));
}

bool Package::fits(const Version& version, int cuda_major) const {
  constexpr int oldest_listed = 11;
  if (!version.known() || cuda_major < oldest_listed) return true;
  if (follows_cuda_major()) return version.major_part() == cuda_major;

  const Strings firsts = split(first_versions, " ");
  if (firsts.empty()) return true;
  const size_t index = std::min(static_cast<size_t>(cuda_major - oldest_listed), firsts.size() - 1);
  if (version < Version::parse(firsts[index]).first(version.parts.size())) return false;
  return index + 1 == firsts.size() || version < Version::parse(firsts[index + 1]);
}

const Package& Package::shipped_in(int cuda_major) const {
  return cuda_major < 13 && !split_from.empty() ? package_named(split_from) : *this;
}

std::string Package::redist_product() const { return is_product() ? std::string(name) : "cuda"; }

Strings Package::root_variables() const {
  Strings names;
  for (const std::string& stem : split(variable_stems, " ")) {
    for (const char* suffix : {"_ROOT", "_ROOT_DIR", "_PATH", "_HOME"})
      names.push_back(stem + suffix);
  }
  return names;
}

}  // namespace cudaredist
