# find_package(CUDA) is redirected here. CMake's own FindCUDA brings the cuda_add_* commands, once
# it has been told where everything is.
set(_cudaredist_in_config TRUE)
_cudaredist_find(CUDA CUDA::none)
unset(_cudaredist_in_config)
if(_cudaredist_legacy_ready)
  unset(_cudaredist_legacy_ready)
  # find_package has blanked this, which would hide the cached value.
  unset(CUDA_VERSION)
  include("${CMAKE_ROOT}/Modules/FindCUDA.cmake" NO_POLICY_SCOPE)
  if(IS_DIRECTORY "${CUDA_TOOLKIT_INCLUDE}/cccl")
    list(APPEND CUDA_INCLUDE_DIRS "${CUDA_TOOLKIT_INCLUDE}/cccl")
  endif()
endif()
