# Runs at the end of the configure, in a function's scope, when targets, flags and compilers are final.

get_property(roots GLOBAL PROPERTY _cudaredist_roots)
get_cmake_property(languages ENABLED_LANGUAGES)
if(NOT roots AND NOT "CUDA" IN_LIST languages)
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/survey.cmake")
_cudaredist_survey()
if(NOT "CUDA" IN_LIST languages)
  set(architectures "${CMAKE_CUDA_ARCHITECTURES}")
endif()
string(REPLACE "LINKER:" "" link_options "${link_options}")
string(
  JOIN " "
  linker_flags
  "${CMAKE_EXE_LINKER_FLAGS}"
  "${CMAKE_SHARED_LINKER_FLAGS}"
  "${CMAKE_MODULE_LINKER_FLAGS}"
  ${link_options}
)
get_property(wants_nvcc GLOBAL PROPERTY _cudaredist_wants_nvcc)

# The probe is asked again only when something that it has not yet approved has changed.
set(
  surveyed
  linked_components
  architectures
  include_dirs
  link_dirs
  compile_options
  linker_flags
  wants_nvcc
  CMAKE_SKIP_RPATH
)
set(facts "$ENV{LD_LIBRARY_PATH} $ENV{CPATH}")
foreach(
  name
  IN
  LISTS surveyed
  ITEMS
    roots
    languages
    CMAKE_CUDA_COMPILER
    CMAKE_SYSTEM
    CMAKE_SYSTEM_PROCESSOR
    CMAKE_C_FLAGS
    CMAKE_CXX_FLAGS
    CMAKE_CUDA_FLAGS
    _cudaredist_kept_variables
    _cudaredist_kept_announced_CUDARedist
    _cudaredist_kept_announced_CUDAToolkit
)
  string(APPEND facts " ${${name}}")
endforeach()
string(SHA1 facts "${facts}")
if(NOT roots OR NOT facts STREQUAL "${_cudaredist_verified}")
  _cudaredist_require(verify ${surveyed})
  set(_cudaredist_verified "${facts}" CACHE INTERNAL "")
endif()

# CMake leaves out of an RPATH what the compiler links from by itself: nvcc's folders, and those on
# LIBRARY_PATH. The loader knows neither, and would take the system's libraries.
get_property(runtime_dirs GLOBAL PROPERTY _cudaredist_runtime_dirs)
get_property(product_dirs GLOBAL PROPERTY _cudaredist_product_dirs)
get_property(needs_rpath GLOBAL PROPERTY _cudaredist_always_rpath)
foreach(
  directory
  IN
  LISTS
    CMAKE_C_IMPLICIT_LINK_DIRECTORIES
    CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES
    CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES
)
  file(REAL_PATH "${directory}" directory)
  if(directory IN_LIST runtime_dirs OR directory IN_LIST product_dirs)
    set(needs_rpath TRUE)
    list(APPEND runtime_dirs "${directory}")
  endif()
endforeach()
list(REMOVE_DUPLICATES runtime_dirs)
list(FILTER runtime_dirs EXCLUDE REGEX ",")
if(runtime_dirs AND (needs_rpath OR "CUDA" IN_LIST languages))
  set_property(TARGET ${binaries} APPEND PROPERTY BUILD_RPATH "${runtime_dirs}")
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
    TARGET ${binaries}
    APPEND
    PROPERTY LINK_DIRECTORIES "${CMAKE_BINARY_DIR}/_cudaredist/view/lib"
  )
endif()

# A program that reaches the driver through a shared library needs a libcuda.so.1 to link.
get_property(stubs_dir GLOBAL PROPERTY _cudaredist_stubs_dir)
if(stubs_dir AND linked_components MATCHES "cuda_driver|nvml|nvshmem")
  # LINKER: would split the path at a comma.
  string(REPLACE "," "$<COMMA>" stubs_dir "${stubs_dir}")
  set_property(
    TARGET ${programs}
    APPEND
    PROPERTY LINK_OPTIONS "$<HOST_LINK:SHELL:-Xlinker \"-rpath-link=${stubs_dir}\">"
  )
endif()
