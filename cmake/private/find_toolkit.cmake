include_guard(GLOBAL)

# The body of find_package(CUDAToolkit). If the project has a finder of its own, this only chooses
# the toolkit, and leaves the results to that finder.
function(_cudaredist_find_toolkit)
  _cudaredist_ask_to_find(CUDAToolkit)
  set(CUDAToolkit_BIN_DIR "${_cudaredist_view}/bin" CACHE PATH "Set by CUDARedist" FORCE)
  if(_cudaredist_nvcc)
    set(CUDAToolkit_NVCC_EXECUTABLE "${_cudaredist_nvcc}" CACHE PATH "Set by CUDARedist" FORCE)
  else()
    set(
      CUDAToolkit_NVCC_EXECUTABLE
      CUDAToolkit_NVCC_EXECUTABLE-NOTFOUND
      CACHE PATH
      "Set by CUDARedist"
      FORCE
    )
  endif()
  if(_cudaredist_finder)
    return()
  endif()

  set(CUDATOOLKIT_FOUND TRUE PARENT_SCOPE)
  _cudaredist_return_version(CUDAToolkit_VERSION)
  foreach(name IN ITEMS ROOT_DIR TARGET_DIR LIBRARY_ROOT)
    set(CUDAToolkit_${name} "${_cudaredist_view}" PARENT_SCOPE)
  endforeach()
  set(CUDAToolkit_INCLUDE_DIRS "${_cudaredist_include_dirs}" PARENT_SCOPE)
  set(CUDAToolkit_LIBRARY_DIR "${_cudaredist_library_folder}" PARENT_SCOPE)
  _cudaredist_put_first(_cudaredist_library_dirs "${_cudaredist_library_folder}" "")
  set(CUDAToolkit_LIBRARY_SEARCH_DIRS "${_cudaredist_library_dirs}" PARENT_SCOPE)
  if(NOT _cudaredist_repeated)
    _cudaredist_cache_toolkit_files()
  endif()
  if(CMAKE_SCRIPT_MODE_FILE)
    return()
  endif()

  # A project's exports name the real targets, so those must be the ones of this CMake's own module.
  # From CMake 4.5 on, that may have either namespace.
  set(real CUDA)
  set(alias "")
  if(CMAKE_VERSION VERSION_GREATER_EQUAL 4.5)
    set(alias CUDAToolkit)
    file(READ "${CMAKE_ROOT}/Modules/FindCUDAToolkit.cmake" module)
    string(FIND "${module}" "add_library(CUDAToolkit::" position)
    if(NOT position EQUAL -1)
      set(real CUDAToolkit)
      set(alias CUDA)
    endif()
  endif()
  # CMake's module calls FindThreads, and projects read its results.
  if(NOT _cudaredist_windows AND NOT DEFINED Threads_FOUND)
    set(Threads_FOUND TRUE PARENT_SCOPE)
    set(CMAKE_USE_PTHREADS_INIT 1 PARENT_SCOPE)
    set(CMAKE_THREAD_LIBS_INIT "${_cudaredist_threads}" PARENT_SCOPE)
  endif()
  _cudaredist_make_targets(${real})
  _cudaredist_make_stock_extras()
endfunction()

# Projects read these in any directory.
function(_cudaredist_cache_toolkit_files)
  foreach(name IN LISTS _cudaredist_absent)
    set(CUDA_${name}_LIBRARY CUDA_${name}_LIBRARY-NOTFOUND CACHE INTERNAL "")
  endforeach()
  set(CUDA_bin2c_EXECUTABLE CUDA_bin2c_EXECUTABLE-NOTFOUND CACHE INTERNAL "")
  foreach(
    name
    file
    tool
    IN
    ZIP_LISTS _cudaredist_components _cudaredist_files _cudaredist_tool_variables
  )
    if(tool)
      set(CUDA_${name}_EXECUTABLE "${file}" CACHE INTERNAL "")
    elseif(file)
      set(CUDA_${name}_LIBRARY "${file}" CACHE INTERNAL "")
    endif()
  endforeach()
  set(CUDA_CUDART "$CACHE{CUDA_cudart_LIBRARY}" CACHE INTERNAL "")
  if(NOT _cudaredist_cupti_include_dir)
    set(_cudaredist_cupti_include_dir CUDAToolkit_CUPTI_INCLUDE_DIR-NOTFOUND)
  endif()
  set(CUDAToolkit_CUPTI_INCLUDE_DIR "${_cudaredist_cupti_include_dir}" CACHE INTERNAL "")
endfunction()

# The targets that CMake's module leaves behind beside the components.
function(_cudaredist_make_stock_extras)
  if(NOT TARGET ${real}::cudart_static_deps)
    add_library(${real}::cudart_static_deps INTERFACE IMPORTED)
    if(NOT _cudaredist_windows)
      set_property(
        TARGET ${real}::cudart_static_deps
        PROPERTY INTERFACE_LINK_LIBRARIES pthread dl rt
      )
    endif()
    # Projects have come to rely on the driver that older modules link with these.
    if(CMAKE_VERSION VERSION_LESS 3.30 AND TARGET CUDA::cuda_driver)
      foreach(target IN ITEMS CUDA::nvrtc CUDA::nvrtc_static CUDA::nvptxcompiler_static)
        if(TARGET ${target})
          set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES CUDA::cuda_driver)
        endif()
      endforeach()
    endif()
  endif()
  if(NOT _cudaredist_windows AND NOT TARGET Threads::Threads)
    add_library(Threads::Threads INTERFACE IMPORTED)
    set_property(TARGET Threads::Threads PROPERTY INTERFACE_LINK_LIBRARIES ${_cudaredist_threads})
  endif()
  if(NOT alias OR TARGET ${alias}::toolkit)
    return()
  endif()
  add_library(${alias}::cudart_static_deps ALIAS ${real}::cudart_static_deps)
  foreach(name tool IN ZIP_LISTS _cudaredist_components _cudaredist_tool_variables)
    if(tool)
      add_executable(${alias}::${name} ALIAS ${real}::${name})
    else()
      add_library(${alias}::${name} ALIAS ${real}::${name})
    endif()
  endforeach()
endfunction()
