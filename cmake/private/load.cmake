# Defines the commands that every configure needs. The rest are read when they are first used.
if(CMAKE_VERSION VERSION_LESS 3.24)
  message(FATAL_ERROR "CUDARedist needs CMake 3.24 or newer, and this is ${CMAKE_VERSION}.")
endif()
cmake_policy(VERSION 3.24...4.5)

include("${CMAKE_CURRENT_LIST_DIR}/request.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/ask.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/steer.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/find.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/finish.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/verify.cmake")

# Like get_property(), which unsets its variable for a property that is not set. A cache entry of
# the project's with that name would then show through.
function(_cudaredist_get out)
  get_property(_cudaredist_value ${ARGN})
  set(${out} "${_cudaredist_value}" PARENT_SCOPE)
endfunction()

# _cudaredist_include(<name>) reads one of this folder's files, under this file's policies.
function(_cudaredist_include name)
  include("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${name}.cmake")
endfunction()

# cudaredist_filter_architectures(<out> <architecture>...)
#
# Sets <out> to those of the architectures that the chosen toolkit's nvcc compiles for.
function(cudaredist_filter_architectures out)
  set(names "${ARGN}")
  _cudaredist_ask(filter_architectures names)
  _cudaredist_stop_on_failure()
  set(${out} "${_cudaredist_architectures}" PARENT_SCOPE)
endfunction()

# cudaredist_install_runtime(TARGETS <target>... DESTINATION <dir> [COMPONENT <name>])
#
# Installs the CUDA libraries that the targets load, and has the installed targets look there.
function(cudaredist_install_runtime)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "DESTINATION;COMPONENT" TARGETS)
  _cudaredist_include(install_runtime)
endfunction()
