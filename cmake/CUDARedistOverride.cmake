#[=======================================================================[.rst:
CUDARedistOverride
------------------

Gives CUDARedist's toolkit to a project that was not written for it::

  cmake -B build -DCMAKE_PROJECT_TOP_LEVEL_INCLUDES=/path/to/CUDARedistOverride.cmake

It serves ``project(... CUDA)``, ``enable_language(CUDA)``, ``check_language(CUDA)``,
``find_package(CUDAToolkit)``, ``find_package(CUDA)`` and the ``include()`` of either module, and steers
the project's own finders. It takes FindCUDARedist's inputs.
#]=======================================================================]

get_property(_cudaredist_again GLOBAL PROPERTY _cudaredist_overriding)
if(_cudaredist_again)
  return()
endif()
include("${CMAKE_CURRENT_LIST_DIR}/private/ask.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/private/redirect.cmake")
set_property(GLOBAL PROPERTY _cudaredist_overriding TRUE)

_cudaredist_redirect(cudatoolkit override/CUDAToolkitConfig.cmake)
_cudaredist_redirect(cuda override/CUDAConfig.cmake)
list(PREPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}/override" "${CMAKE_CURRENT_LIST_DIR}")
list(PREPEND CMAKE_INCLUDE_PATH "${CMAKE_BINARY_DIR}/_cudaredist/products/include")
list(PREPEND CMAKE_LIBRARY_PATH "${CMAKE_BINARY_DIR}/_cudaredist/products/lib")
# A system prefix comes after a finder's own hints. The links in it follow the toolkit that is chosen.
list(PREPEND CMAKE_SYSTEM_PREFIX_PATH "${CMAKE_BINARY_DIR}/_cudaredist/finders")
list(PREPEND CMAKE_PROGRAM_PATH "${CMAKE_BINARY_DIR}/_cudaredist/finders/toolkit/bin")

# By now this can only be the user's or ours. Later it may be a default of the project's.
set(_cudaredist_legacy_root "${CUDA_TOOLKIT_ROOT_DIR}")

# The toolkit is chosen when the project first asks, so that its version request counts. Only two
# things cannot wait: its finders on a first run, and a compiler whose toolkit has moved.
if(
  NOT _cudaredist_kept_roots
  OR (_cudaredist_kept_compiler AND NOT EXISTS "${_cudaredist_kept_compiler}")
)
  _cudaredist_require(prepare)
endif()
if(
  CMAKE_CUDA_COMPILER
  AND EXISTS "${CMAKE_BINARY_DIR}/CMakeFiles/${CMAKE_VERSION}/CMakeCUDACompiler.cmake"
)
  _cudaredist_hook(FALSE)
else()
  _cudaredist_hook(TRUE)
endif()
