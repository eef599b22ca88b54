include_guard(GLOBAL)

# Sets `out` to `flags`, with those added that the answer says the compiler needs.
function(_cudaredist_with_cuda_flags out flags)
  string(FIND "${flags}" "${_cudaredist_cuda_flags}" position)
  if(position EQUAL -1)
    string(STRIP "${flags} ${_cudaredist_cuda_flags}" flags)
  endif()
  set(${out} "${flags}" PARENT_SCOPE)
endfunction()

# check_language() tries the compiler in another CMake, which gets only the environment.
function(_cudaredist_before_check_language)
  _cudaredist_ask(check_language)
  _cudaredist_steer_globally()
  if(_cudaredist_cuda_flags)
    _cudaredist_with_cuda_flags(flags "$ENV{CUDAFLAGS}")
    set(ENV{CUDAFLAGS} "${flags}")
  endif()
  if(_cudaredist_clang_toolkit)
    set(ENV{CUDAToolkit_ROOT} "${_cudaredist_clang_toolkit}")
  endif()
endfunction()

# Sets _cudaredist_real_includes to what CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES should be.
function(_cudaredist_before_enable_language)
  _cudaredist_ask(enable_language)
  _cudaredist_stop_on_failure()
  _cudaredist_steer()
  if(_cudaredist_cuda_flags)
    if("${CMAKE_CUDA_FLAGS}" STREQUAL "")
      set(CMAKE_CUDA_FLAGS "$ENV{CUDAFLAGS} ${CMAKE_CUDA_FLAGS_INIT}")
    endif()
    _cudaredist_with_cuda_flags(flags "${CMAKE_CUDA_FLAGS}")
    set(CMAKE_CUDA_FLAGS "${flags}" CACHE STRING "Flags used by the CUDA compiler" FORCE)
    set(CMAKE_CUDA_FLAGS "${flags}" PARENT_SCOPE)
  endif()
  if(_cudaredist_clang_toolkit)
    set(CUDAToolkit_ROOT "${_cudaredist_clang_toolkit}" PARENT_SCOPE)
  else()
    set(_cudaredist_real_includes "${_cudaredist_compiler_includes}" PARENT_SCOPE)
  endif()
  if(_cudaredist_compiler_cache AND "$ENV{CMAKE_CUDA_COMPILER_LAUNCHER}" STREQUAL "")
    set(
      CMAKE_CUDA_COMPILER_LAUNCHER
      "${_cudaredist_compiler_cache}"
      CACHE STRING
      "Set by CUDARedist"
    )
  endif()
endfunction()
