#[=======================================================================[.rst:
FindCUDARedist
--------------

Finds one coherent CUDA toolkit however it was installed, or says why there is none.

.. code-block:: cmake

  find_package(CUDARedist 12.4...<14 REQUIRED COMPONENTS nvcc cudart_static cublas)
  target_link_libraries(app PRIVATE CUDARedist::cudart_static CUDARedist::cublas)
  enable_language(CUDA) # for .cu files, which the toolkit above then compiles

Targets
  ``CUDARedist::<component>`` for everything that the toolkit holds, under FindCUDAToolkit's names,
  and ``CUDARedist::toolkit`` with the include and link directories.

Results, each prefixed ``CUDARedist_``
  ``FOUND``, ``VERSION`` (``_MAJOR``, ``_MINOR``, ``_PATCH``), ``LAYOUT``, ``ROOT_DIR``,
  ``ROOT_DIRS``, ``INCLUDE_DIRS``, ``LIBRARY_DIRS``, ``RUNTIME_LIBRARY_DIRS``, ``VIEW_DIR``,
  ``SUPPORTED_ARCHITECTURES``, ``<c>_FOUND``, ``<c>_VERSION``, ``<c>_LIBRARY``,
  ``<TOOL>_EXECUTABLE``.

Inputs, each prefixed ``CUDARedist_``, as a variable or in the environment
  ``ROOT``, ``<c>_ROOT``, ``PLATFORM``, ``DIAGNOSE``, ``FETCH``, ``MIRROR``, ``LOCK_FILE``,
  ``CACHE_DIR``, ``TIMEOUT``, ``VERIFY``, ``PROBE_EXECUTABLE``.

Commands
  ``cudaredist_filter_architectures(<out> <architecture>...)``

  ``cudaredist_install_runtime(TARGETS <target>... DESTINATION <dir> [COMPONENT <name>])``

docs/module.md has the details.
#]=======================================================================]

if(NOT COMMAND _cudaredist_ask)
  include("${CMAKE_CURRENT_LIST_DIR}/private/load.cmake")
endif()
_cudaredist_find()
