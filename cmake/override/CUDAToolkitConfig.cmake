# find_package(CUDAToolkit) is redirected here, even where a project has a finder of its own.
set(_cudaredist_in_config TRUE)
_cudaredist_find(CUDAToolkit CUDA::toolkit)
unset(_cudaredist_in_config)
