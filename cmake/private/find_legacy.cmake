include_guard(GLOBAL)

# Chooses the toolkit for find_package(CUDA), and sets what FindCUDA would otherwise search for.
function(_cudaredist_find_legacy)
  _cudaredist_ask_to_find(CUDA)
  set(CUDA_TOOLKIT_ROOT_DIR "${_cudaredist_view}" CACHE PATH "Set by CUDARedist" FORCE)
  set(CUDA_TOOLKIT_ROOT_DIR "${_cudaredist_view}" PARENT_SCOPE)
  set(CUDA_TOOLKIT_ROOT "${_cudaredist_view}" PARENT_SCOPE)
  set(CUDA_NVCC_EXECUTABLE "${_cudaredist_nvcc}" PARENT_SCOPE)
  set(CUDA_TOOLKIT_INCLUDE "${_cudaredist_runtime_include_dir}" PARENT_SCOPE)
  # An empty value, unlike NOTFOUND, keeps it from searching the system for what the toolkit lacks.
  foreach(name IN LISTS _cudaredist_absent)
    set(CUDA_${name}_LIBRARY "" PARENT_SCOPE)
  endforeach()
  foreach(
    name
    file
    tool
    IN
    ZIP_LISTS _cudaredist_components _cudaredist_files _cudaredist_tool_variables
  )
    string(REGEX REPLACE "^cudart$" CUDART name "${name}")
    string(REGEX REPLACE "^cuda_driver$" CUDA name "${name}")
    if(file AND NOT tool)
      set(CUDA_${name}_LIBRARY "${file}" PARENT_SCOPE)
    endif()
  endforeach()
endfunction()
