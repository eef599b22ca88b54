include_guard(GLOBAL)

# _cudaredist_offer_compiler()
#
# Gives the toolkit's nvcc to check_language(CUDA) or enable_language(CUDA), whichever is about to
# look for one. It goes through CUDACXX: with CMAKE_CUDA_COMPILER set, check_language() would test
# nothing, and a project could not fall back to the CPU.
function(_cudaredist_offer_compiler)
  get_property(busy GLOBAL PROPERTY _cudaredist_offering)
  if(busy)
    return()
  endif()
  set_property(GLOBAL PROPERTY _cudaredist_offering TRUE)

  # It stays busy from here on, since the language is set up only once.
  if(CMAKE_CURRENT_LIST_FILE MATCHES "/CMakeDetermineCUDACompiler.cmake$")
    _cudaredist_require(enable_language)
    return()
  endif()

  _cudaredist_run(check_language)
  if(_cudaredist_failure)
    string(REPLACE "\n" "\n   " reason "${_cudaredist_failure}")
    message(STATUS "CUDARedist has no CUDA compiler to offer: ${reason}")
    # Another toolkit's nvcc on PATH must not step in.
    set(ENV{CUDACXX} "${CMAKE_BINARY_DIR}/_cudaredist/no-nvcc")
  endif()
  set_property(GLOBAL PROPERTY _cudaredist_offering FALSE)
endfunction()
