# What each shim starts with. check_language() and some projects hand CMAKE_MODULE_PATH on to another
# configure. CUDARedist is not loaded there, and the shims only pass the call on.
include_guard(GLOBAL)
cmake_policy(VERSION 3.24...4.5)

# _cudaredist_own_finder(<name>)
#
# Sets _cudaredist_finder to the file that include(<name>) would read if the shims were not there.
# It is empty if that is CMake's own.
function(_cudaredist_own_finder name)
  set(_cudaredist_finder "" PARENT_SCOPE)
  set(behind_shims FALSE)
  foreach(folder IN LISTS CMAKE_MODULE_PATH)
    if(EXISTS "${folder}/../private/shim.cmake")
      set(behind_shims TRUE)
    elseif(
      behind_shims
      AND EXISTS "${folder}/${name}.cmake"
      AND NOT folder STREQUAL "${CMAKE_ROOT}/Modules"
    )
      set(_cudaredist_finder "${folder}/${name}.cmake" PARENT_SCOPE)
      return()
    endif()
  endforeach()
endfunction()
