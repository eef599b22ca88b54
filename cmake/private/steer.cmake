# _cudaredist_steer()
#
# Leads CMake, and other projects' finders, to the toolkit in the answer. It is a macro for use in
# a function, and sets the search variables of that function's caller.
macro(_cudaredist_steer)
  if(NOT _cudaredist_repeated)
    _cudaredist_steer_globally()
  endif()
  if(DEFINED _cudaredist_launcher)
    _cudaredist_get(earlier GLOBAL PROPERTY _cudaredist_steered_to)
    set_property(
      GLOBAL
      APPEND
      PROPERTY _cudaredist_steered_to ${_cudaredist_search_prefixes} ${_cudaredist_ignored_folders}
    )
    # System prefixes come after a finder's own HINTS.
    _cudaredist_put_first(CMAKE_SYSTEM_PREFIX_PATH "${_cudaredist_search_prefixes}" "${earlier}")
    _cudaredist_put_first(CMAKE_SYSTEM_IGNORE_PATH "${_cudaredist_ignored_folders}" "${earlier}")
    # CMake gives no RPATH to these, so a stub that a finder returns is not loaded at run time.
    _cudaredist_put_first(CMAKE_PLATFORM_IMPLICIT_LINK_DIRECTORIES "${_cudaredist_stub_folders}" "")
    _cudaredist_put_first(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES "CMAKE_PROJECT_CMAKE_TRY_COMPILE_INCLUDE;CMAKE_FORCE_DEPFILES" "")
    cmake_path(REPLACE_FILENAME CMAKE_CURRENT_FUNCTION_LIST_DIR shims OUTPUT_VARIABLE shims)
    _cudaredist_put_first(CMAKE_MODULE_PATH "${shims}" "")
    if(_cudaredist_clang_includes)
      _cudaredist_put_first(CMAKE_CUDA_STANDARD_INCLUDE_DIRECTORIES "${_cudaredist_clang_includes}" "")
      set(
        CMAKE_CUDA_STANDARD_INCLUDE_DIRECTORIES
        "${CMAKE_CUDA_STANDARD_INCLUDE_DIRECTORIES}"
        PARENT_SCOPE
      )
    endif()
    # Without this, a try_compile() would not list the headers that it has read.
    set(CMAKE_FORCE_DEPFILES TRUE PARENT_SCOPE)
    set(
      CMAKE_PROJECT_CMAKE_TRY_COMPILE_INCLUDE
      "${CMAKE_BINARY_DIR}/_cudaredist/try_compile.cmake"
      PARENT_SCOPE
    )
    foreach(
      name
      IN
      ITEMS
        CMAKE_SYSTEM_PREFIX_PATH
        CMAKE_SYSTEM_IGNORE_PATH
        CMAKE_PLATFORM_IMPLICIT_LINK_DIRECTORIES
        CMAKE_TRY_COMPILE_PLATFORM_VARIABLES
        CMAKE_MODULE_PATH
    )
      set(${name} "${${name}}" PARENT_SCOPE)
    endforeach()
  endif()
endmacro()

function(_cudaredist_put_first name entries outdated)
  set(rest "${${name}}")
  list(REMOVE_ITEM rest "" ${entries} ${outdated})
  list(PREPEND rest ${entries})
  set(${name} "${rest}" PARENT_SCOPE)
endfunction()

# The environment and the cache reach every directory, and finders that do not go through a shim.
function(_cudaredist_steer_globally)
  foreach(name IN ITEMS PATH CUDACXX CUDAHOSTCXX)
    if(DEFINED _cudaredist_environment_${name})
      set(ENV{${name}} "${_cudaredist_environment_${name}}")
    endif()
  endforeach()
  if(_cudaredist_compiler_is_stale)
    unset(CMAKE_CUDA_COMPILER CACHE)
  endif()
  if(NOT DEFINED _cudaredist_launcher)
    return()
  endif()

  if(
    NOT "$CACHE{_cudaredist_last_view}" STREQUAL ""
    AND NOT _cudaredist_view STREQUAL _cudaredist_last_view
  )
    _cudaredist_include(forget_view)
  endif()
  set(_cudaredist_last_view "${_cudaredist_view}" CACHE INTERNAL "")
  _cudaredist_suggest(CUDAToolkit_BIN_DIR "${_cudaredist_view}/bin")
  _cudaredist_suggest(CUDAToolkit_NVCC_EXECUTABLE "${_cudaredist_nvcc}")
  _cudaredist_suggest(CUDA_TOOLKIT_ROOT_DIR "${_cudaredist_view}")
  _cudaredist_suggest(CUDA_NVCC_EXECUTABLE "${_cudaredist_nvcc}")
  _cudaredist_suggest(CUDNN_ROOT_DIR "${_cudaredist_cudnn_prefix}")
  _cudaredist_suggest(NCCL_ROOT_DIR "${_cudaredist_nccl_prefix}")
  if(DEFINED _cudaredist_legacy_host_compiler)
    _cudaredist_suggest(CUDA_HOST_COMPILER "${_cudaredist_legacy_host_compiler}")
  endif()
  set_property(GLOBAL PROPERTY _cudaredist_watched_files "${_cudaredist_watched_files}")
  set_property(GLOBAL PROPERTY _cudaredist_launcher "${_cudaredist_launcher}")
  _cudaredist_verify_try_compile()
  _cudaredist_finish_later()
endfunction()

# Sets a cache entry, unless the user or the project has set it.
function(_cudaredist_suggest name value)
  _cudaredist_get(help CACHE ${name} PROPERTY HELPSTRING)
  if(NOT value STREQUAL "" AND (help STREQUAL "Set by CUDARedist" OR NOT ${name}))
    set(${name} "${value}" CACHE PATH "Set by CUDARedist" FORCE)
  elseif(help STREQUAL "Set by CUDARedist")
    unset(${name} CACHE)
  endif()
endfunction()
