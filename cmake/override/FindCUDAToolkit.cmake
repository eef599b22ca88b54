# Stands in for CMake's module under CUDARedistOverride.cmake.
_cudaredist_find(CUDAToolkit CUDA::toolkit)
