# Installed in a Python environment's share/cmake/CUDARedist. The package itself is in site-packages.
string(REGEX REPLACE "([[*?])" "[\\1]" _cudaredist_top "${CMAKE_CURRENT_LIST_DIR}/../../..")
file(
  GLOB _cudaredist_config
  "${_cudaredist_top}/lib*/python*/*-packages/cudaredist/share/cmake/CUDARedist/CUDARedistConfig.cmake"
  "${_cudaredist_top}/Lib/site-packages/cudaredist/share/cmake/CUDARedist/CUDARedistConfig.cmake"
)
list(GET _cudaredist_config 0 _cudaredist_config)
get_filename_component(_cudaredist_config "${_cudaredist_config}" ABSOLUTE)
include("${_cudaredist_config}")
unset(_cudaredist_top)
unset(_cudaredist_config)
