#[=======================================================================[.rst:
CUDARedistOverride
------------------

Gives CUDARedist's toolkit to a project that was not written for it::

  cmake -B build -DCMAKE_PROJECT_TOP_LEVEL_INCLUDES=/path/to/CUDARedistOverride.cmake

It serves ``project(... CUDA)``, ``enable_language(CUDA)``, ``check_language(CUDA)``,
``find_package(CUDAToolkit)``, ``find_package(CUDA)`` and the ``include()`` of either module, and steers
the project's own finders. It takes FindCUDARedist's inputs.
#]=======================================================================]

include_guard(GLOBAL)
if(NOT COMMAND _cudaredist_ask)
  include("${CMAKE_CURRENT_LIST_DIR}/private/load.cmake")
endif()
_cudaredist_include(start_override)
_cudaredist_start_override()
