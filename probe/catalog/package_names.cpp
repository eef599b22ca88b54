#include "catalog/package_names.h"

namespace cudaredist {
namespace {

std::string conda_name(const Component& component, const Version& cuda, const Platform& platform) {
  const Package& package = component.package();
  if (package.conda.empty() || cuda.major_part() == 11) return {};
  if (package.name == "culibos" && cuda.major_part() < 13) return "cuda-cudart-static";
  // These parts were split from the compiler's package over time.
  if (package.name == "ptx" && cuda < Version{{12, 9}}) return "cuda-nvcc";
  if (package.role == Package::Role::Compiler && cuda.known() && cuda < Version{{12, 2}})
    return "cuda-nvcc";
  if (package.name == "nvvm")
    return component.name == "nvvm" ? "cuda-nvvm-impl" : "cuda-nvvm-tools";
  if (package.name == "crt") return fmt::format("cuda-crt-dev_{}", platform.conda_name);
  if (component.kind != Component::Kind::Static ||
      has(Strings{"ptx", "nvml", "culibos", "cuxxfilt"}, package.name) ||
      component.name == "cudadevrt") {
    return std::string(package.conda);
  }
  // Of the separately shipped libraries, conda has static builds of NVSHMEM alone.
  return package.is_product() && package.name != "nvshmem" ? ""
                                                           : conda_base_name(package) + "-static";
}

bool is_in_a_wheel(const Component& component, const Version& cuda, const Platform& platform) {
  // Most wheels for Windows have a DLL, but no import library to link.
  const Strings linkable =
      split("cudart driver ptx nvjitlink nvfatbin opencl cutensor cusparselt cudss nvcomp", " ");
  if (platform.windows && component.is_library() && !has(linkable, component.package_name))
    return false;
  const bool before_13 = cuda.major_part() < 13;
  // NVML's wheel has only the header, and that of cu++filt only its licence.
  if (has(Strings{"nvml", "cuxxfilt"}, component.package_name)) return false;
  if (component.package_name == "cufile" && cuda < Version{{12, 6}}) return false;
  if (has(Strings{"cuobjdump", "nvdisasm"}, component.package_name))
    return cuda >= Version{{13, 2}};
  if (component.kind == Component::Kind::Static) {
    if (component.package_name == "cudart") return cuda >= Version{{12, 9}};
    return !before_13 && has(Strings{"culibos", "ptx"}, component.package_name);
  }
  return !before_13 || component.name == "ptxas" ||
         (component.kind != Component::Kind::Tool && component.name != "cicc");
}

std::string wheel_name(const Component& component, const Version& cuda, const Platform& platform) {
  const int major = cuda.major_part();
  const Package& package = component.package().shipped_in(major);
  if (package.wheel.empty() || !is_in_a_wheel(component, cuda, platform)) return {};
  std::string name(package.wheel);
  if (package.name == "mathdx") return name;  // One wheel serves every CUDA major.
  if (major < 13 || package.is_product()) name += fmt::format("-cu{}", major);
  if (package.follows_cuda_release() || package.name == "nvjitlink" ||
      (package.name == "cccl" && cuda < Version{{13, 3}})) {
    return fmt::format("{}=={}.*", name, cuda.text());
  }
  return major >= 13 && package.follows_cuda_major() ? fmt::format("{}=={}.*", name, major) : name;
}

}  // namespace

bool is_pinned_by_toolkit_wheel(const Package& package, const Version& cuda) {
  return package.role == Package::Role::Library && package.name != "cccl" &&
         package.name != "nvjitlink" && cuda >= Version{{11, 8}};
}

bool is_made_for(const Package& package, const Platform& platform) {
  if (package.name == "cudla") return !platform.windows && platform.machine == Machine::Arm64;
  if (package.name == "msbuild") return platform.windows;
  const Strings only_linux = split(
      "culibos cufile gdb nccl nvshmem cublasmp cusolvermp cufftmp custatevec cutensornet", " ");
  return !platform.windows || !has(only_linux, package.name);
}

std::string package_to_install(Manager manager, const Component& component, const Version& cuda,
                               const Platform& platform) {
  if (manager == Manager::Conda) return conda_name(component, cuda, platform);
  if (manager == Manager::Pip) return wheel_name(component, cuda, platform);
  if (manager == Manager::Dnf && component.name == "cudart_static") return "cuda-cudart-static";
  return std::string(manager == Manager::Apt ? component.package().debian : "");
}

const Package& archived_in(const Component& component, const Version& cuda) {
  if (component.package_name == "profiler" && cuda < Version{{11, 8}})
    return package_named("nvprof");
  if (component.package_name == "opencl" && cuda.major_part() < 12) return package_named("cudart");
  return component.package().shipped_in(cuda.major_part());
}

std::string archive_with(const Component& component, const Version& cuda) {
  const Strings keys = split(archived_in(component, cuda).archives, " ");
  // CCCL's archive lost its "cuda_" with 13.3.
  return keys.empty() ? "" : keys[keys[0] == "cuda_cccl" && cuda >= Version{{13, 3}} ? 1 : 0];
}

std::string conda_base_name(const Package& package) {
  return replace_all(package.conda, "-dev", "");
}

}  // namespace cudaredist
