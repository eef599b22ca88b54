# Stands in for CMake's module under CUDARedistOverride.cmake. That one brings the cuda_add_* commands,
# once it has been told where everything is.
_cudaredist_find(CUDA CUDA::none)
if(_cudaredist_legacy_ready)
  unset(_cudaredist_legacy_ready)
  # find_package has blanked this, which would hide the cached value.
  unset(CUDA_VERSION)
  if(POLICY CMP0146)
    # Under this policy FindCUDA refuses to load, but the project, or its own copy, is asking for it.
    cmake_policy(GET CMP0146 _cudaredist_policy)
    if(_cudaredist_policy STREQUAL "NEW")
      cmake_policy(SET CMP0146 OLD)
    endif()
    unset(_cudaredist_policy)
  endif()
  include("${CMAKE_ROOT}/Modules/FindCUDA.cmake" NO_POLICY_SCOPE)
  if(IS_DIRECTORY "${CUDA_TOOLKIT_INCLUDE}/cccl")
    list(APPEND CUDA_INCLUDE_DIRS "${CUDA_TOOLKIT_INCLUDE}/cccl")
  endif()
endif()
