# CMake reads this when it first sets up the CUDA language, so the project's flags and C++ compiler
# are known by now.
if(COMMAND _cudaredist_ask)
  _cudaredist_include(language)
  _cudaredist_before_enable_language()
endif()
include("${CMAKE_ROOT}/Modules/CMakeDetermineCUDACompiler.cmake")

# nvcc names its view's include folder. Projects export this variable, so it gets the real one.
if(_cudaredist_real_includes)
  set(CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES "${_cudaredist_real_includes}")
  configure_file(
    "${CMAKE_ROOT}/Modules/CMakeCUDACompiler.cmake.in"
    "${CMAKE_PLATFORM_INFO_DIR}/CMakeCUDACompiler.cmake"
    @ONLY
  )
endif()
unset(_cudaredist_real_includes)
