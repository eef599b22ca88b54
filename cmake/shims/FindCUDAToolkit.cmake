# Stands in for CMake's module. A finder of the project's own still runs, led to the same toolkit.
include("${CMAKE_CURRENT_LIST_DIR}/../private/shim.cmake")
_cudaredist_include(find_toolkit)
_cudaredist_own_finder(FindCUDAToolkit)
_cudaredist_find_toolkit()
if(CUDAToolkit_FOUND AND _cudaredist_finder)
  unset(CUDAToolkit_FOUND)
  include("${_cudaredist_finder}" NO_POLICY_SCOPE)
endif()
