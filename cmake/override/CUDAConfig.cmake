# find_package(CUDA) is redirected here, even where a project has a finder of its own.
set(_cudaredist_in_config TRUE)
include("${CMAKE_CURRENT_LIST_DIR}/FindCUDA.cmake" NO_POLICY_SCOPE)
unset(_cudaredist_in_config)
