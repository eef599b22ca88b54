# Lets find_package(CUDARedist) work without CMAKE_MODULE_PATH.
set(_cudaredist_in_config TRUE)
include("${CMAKE_CURRENT_LIST_DIR}/FindCUDARedist.cmake")
unset(_cudaredist_in_config)
