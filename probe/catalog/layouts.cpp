#include "catalog/layouts.h"

namespace cudaredist {

const LayoutFacts& facts_of(Layout layout) {
  using L = LayoutFacts;
  // In the order of the enum.
  static const std::vector<LayoutFacts> rows{
      {"installer", Manager::None},
      {"conda", Manager::Conda, L::SharedPrefix | L::SplitCompiler},
      {"wheels", Manager::Pip, L::PulledIn},
      {"debian", Manager::Apt, L::SharedPrefix | L::OwnHostCompiler},
      {"fedora", Manager::Dnf, L::SharedPrefix},
      {"hpc-sdk", Manager::None, L::SharedLauncher},
      {"archives", Manager::None, L::OnePackage},
      {"split", Manager::None},
  };
  return rows.at(static_cast<size_t>(layout));
}

const Strings& separate_wheel_folders() {
  static const Strings names = split(
      "cuda_runtime cuda_nvcc cuda_cccl cuda_nvrtc cuda_cupti cuda_profiler_api cuda_cuxxfilt "
      "cuda_opencl cuda_sanitizer_api nvml_dev nvtx cublas cufft curand cusolver cusparse npp "
      "nvjpeg nvjitlink nvfatbin cufile",
      " ");
  return names;
}

const Strings& nvcc_helpers() {
  static const Strings names{"cudafe++", "__nvcc_device_query", "crt"};
  return names;
}

}  // namespace cudaredist
