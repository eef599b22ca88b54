cmake_minimum_required(VERSION 3.24...4.5)

# Under add_subdirectory or FetchContent nothing is built here: the module gets its probe by itself,
# for the host, and the parent's languages stay as they are.
if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  include(cmake/private/redirect.cmake)
  _cudaredist_redirect(cudaredist CUDARedistConfig.cmake)
  return()
endif()

include(cmake/private/version.cmake)
project(
  CUDARedist
  VERSION ${_cudaredist_version}
  DESCRIPTION "One coherent CUDA toolkit, however it was installed"
  LANGUAGES CXX
)

option(CUDAREDIST_BUILD_TESTS "Build the tests" OFF)
option(CUDAREDIST_STRICT "Turn warnings on, as errors" OFF)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
if(CUDAREDIST_STRICT AND MSVC)
  add_compile_options(/W3)
elseif(CUDAREDIST_STRICT)
  add_compile_options(
    -Wall
    -Wextra
    -Wpedantic
    -Wshadow
    -Wconversion
    -Wno-missing-field-initializers
    -Werror
  )
endif()

add_subdirectory(probe)
include(probe/cmake/install.cmake)
include(probe/cmake/package.cmake)

if(CUDAREDIST_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
