# Runs at the end of the configure, in a function's scope, when targets, flags and compilers are final.

function(_cudaredist_list_targets directory out)
  get_directory_property(found DIRECTORY "${directory}" BUILDSYSTEM_TARGETS)
  get_directory_property(children DIRECTORY "${directory}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    _cudaredist_list_targets("${child}" below)
    list(APPEND found ${below})
  endforeach()
  set(${out} "${found}" PARENT_SCOPE)
endfunction()

get_property(roots GLOBAL PROPERTY _cudaredist_roots)
get_cmake_property(languages ENABLED_LANGUAGES)
if(NOT roots AND NOT "CUDA" IN_LIST languages)
  return()
endif()

_cudaredist_list_targets("${CMAKE_SOURCE_DIR}" targets)
set(linked "")
set(programs "")
set(include_dirs "")
set(link_dirs "")
set(compiled "")
set(architectures "")
set(links_stub FALSE)
foreach(target IN LISTS targets)
  get_target_property(type ${target} TYPE)
  get_target_property(libraries ${target} LINK_LIBRARIES)
  get_target_property(passed_on ${target} INTERFACE_LINK_LIBRARIES)
  if("${libraries};${passed_on}" MATCHES "::(cuda_driver|nvml)|/stubs/")
    set(links_stub TRUE)
  endif()
  get_property(own_architectures TARGET ${target} PROPERTY CUDA_ARCHITECTURES)
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  if(sources MATCHES "\\.cu(;|>|$)")
    list(APPEND architectures ${own_architectures})
    list(APPEND compiled ${target})
  endif()
  if(target IN_LIST compiled OR libraries MATCHES "CUDA(Redist|Toolkit)?::|cudart")
    get_property(own_include_dirs TARGET ${target} PROPERTY INCLUDE_DIRECTORIES)
    get_property(own_link_dirs TARGET ${target} PROPERTY LINK_DIRECTORIES)
    list(APPEND include_dirs ${own_include_dirs})
    list(APPEND link_dirs ${own_link_dirs})
  endif()
  if(type MATCHES "^(EXECUTABLE|SHARED_LIBRARY|MODULE_LIBRARY)$")
    list(APPEND linked ${target})
  endif()
  if(type STREQUAL "EXECUTABLE")
    list(APPEND programs ${target})
  endif()
endforeach()
if(NOT "CUDA" IN_LIST languages)
  set(architectures "${CMAKE_CUDA_ARCHITECTURES}")
endif()
list(REMOVE_DUPLICATES architectures)
list(REMOVE_DUPLICATES include_dirs)
list(REMOVE_DUPLICATES link_dirs)

# The probe is asked again only when something that it has not yet approved has changed.
get_property(wants_nvcc GLOBAL PROPERTY _cudaredist_wants_nvcc)
set(
  linker_flags
  "${CMAKE_EXE_LINKER_FLAGS} ${CMAKE_SHARED_LINKER_FLAGS} ${CMAKE_MODULE_LINKER_FLAGS}"
)
string(
  SHA1 facts
  "${roots} ${languages} ${architectures} ${wants_nvcc} ${CMAKE_CUDA_COMPILER} ${CMAKE_SYSTEM} ${CMAKE_SYSTEM_PROCESSOR} ${CMAKE_C_FLAGS} ${CMAKE_CXX_FLAGS} ${CMAKE_CUDA_FLAGS} ${linker_flags} ${include_dirs} ${link_dirs} ${_cudaredist_kept_announced_CUDARedist} ${_cudaredist_kept_announced_CUDAToolkit}"
)
if(NOT roots OR NOT facts STREQUAL "${_cudaredist_verified}")
  if(roots)
    # A root that is set here may have been meant for no call.
    set(CUDARedist_ROOT "")
    set(CUDAToolkit_ROOT "")
  endif()
  _cudaredist_require(verify include_dirs link_dirs linker_flags architectures wants_nvcc)
  set(_cudaredist_verified "${facts}" CACHE INTERNAL "")
endif()

# CMake leaves out of an RPATH what the compiler links from by itself: nvcc's folders, and those on
# LIBRARY_PATH. The loader knows neither, and would take the system's libraries.
get_property(runtime_dirs GLOBAL PROPERTY _cudaredist_runtime_dirs)
get_property(needs_rpath GLOBAL PROPERTY _cudaredist_always_rpath)
foreach(directory IN LISTS CMAKE_C_IMPLICIT_LINK_DIRECTORIES CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
  file(REAL_PATH "${directory}" directory)
  if(directory IN_LIST runtime_dirs)
    set(needs_rpath TRUE)
  endif()
endforeach()
if(runtime_dirs AND (needs_rpath OR "CUDA" IN_LIST languages))
  set_property(TARGET ${linked} APPEND PROPERTY BUILD_RPATH "${runtime_dirs}")
endif()

# Clang looks in /usr/local/include before it looks in its toolkit, and may have been set up without us.
get_property(headers GLOBAL PROPERTY _cudaredist_clang_headers)
if(headers)
  set_property(
    TARGET ${compiled}
    APPEND
    PROPERTY COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:CUDA>:-isystem${headers}>"
  )
endif()

# In a build directory below some CMakeFiles, CMake forgets nvcc's folder, and would link another cudart.
if("CUDA" IN_LIST languages AND CMAKE_BINARY_DIR MATCHES "/CMakeFiles/")
  set_property(
    TARGET ${linked}
    APPEND
    PROPERTY LINK_DIRECTORIES "${CMAKE_BINARY_DIR}/_cudaredist/view/lib"
  )
endif()

# A program that reaches the driver through a shared library needs a libcuda.so.1 to link.
get_property(stubs_dir GLOBAL PROPERTY _cudaredist_stubs_dir)
if(links_stub AND stubs_dir)
  set_property(
    TARGET ${programs}
    APPEND
    PROPERTY LINK_OPTIONS "$<HOST_LINK:LINKER:-rpath-link=${stubs_dir}>"
  )
endif()
