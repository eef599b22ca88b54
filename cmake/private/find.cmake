# _cudaredist_ask_to_find(<package>)
#
# The part of find_package(<package>) that all three packages share. It is a macro for use in a
# function, and returns from that function if there is no toolkit.
macro(_cudaredist_ask_to_find name)
  set(package ${name})
  set(required "")
  set(optional "")
  foreach(component IN LISTS ${name}_FIND_COMPONENTS)
    set(${name}_${component}_FOUND FALSE PARENT_SCOPE)
    if(${name}_FIND_REQUIRED_${component})
      list(APPEND required "${component}")
    else()
      list(APPEND optional "${component}")
    endif()
  endforeach()
  set(version "${${name}_FIND_VERSION_COMPLETE}")
  if(${name}_FIND_VERSION_EXACT)
    string(PREPEND version "=")
  endif()
  set(quiet "${${name}_FIND_QUIETLY}")
  set(must_be_found "${${name}_FIND_REQUIRED}")
  _cudaredist_ask(find package required optional version quiet must_be_found)
  if(DEFINED _cudaredist_failure)
    _cudaredist_include(not_found)
    _cudaredist_not_found(${name})
    set(${name}_NOT_FOUND_MESSAGE "${${name}_NOT_FOUND_MESSAGE}" PARENT_SCOPE)
    set(${name}_FOUND FALSE PARENT_SCOPE)
    return()
  endif()
  _cudaredist_steer()
  set(${name}_FOUND TRUE PARENT_SCOPE)
  foreach(component IN LISTS _cudaredist_found_as_typed)
    set(${name}_${component}_FOUND TRUE PARENT_SCOPE)
  endforeach()
endmacro()

macro(_cudaredist_return_version name)
  set(${name} "${_cudaredist_version}" PARENT_SCOPE)
  set(parts MAJOR MINOR PATCH)
  foreach(part number IN ZIP_LISTS parts _cudaredist_version_parts)
    set(${name}_${part} ${number} PARENT_SCOPE)
  endforeach()
endmacro()

# The body of find_package(CUDARedist).
function(_cudaredist_find)
  _cudaredist_ask_to_find(CUDARedist)
  _cudaredist_return_version(CUDARedist_VERSION)
  set(CUDARedist_LAYOUT "${_cudaredist_layout}" PARENT_SCOPE)
  set(CUDARedist_ROOT_DIR "${_cudaredist_root}" PARENT_SCOPE)
  set(CUDARedist_ROOT_DIRS "${_cudaredist_roots}" PARENT_SCOPE)
  set(CUDARedist_INCLUDE_DIRS "${_cudaredist_include_dirs}" PARENT_SCOPE)
  set(CUDARedist_LIBRARY_DIRS "${_cudaredist_library_dirs}" PARENT_SCOPE)
  set(CUDARedist_RUNTIME_LIBRARY_DIRS "${_cudaredist_runtime_library_dirs}" PARENT_SCOPE)
  set(CUDARedist_VIEW_DIR "${_cudaredist_view}" PARENT_SCOPE)
  set(CUDARedist_SUPPORTED_ARCHITECTURES "${_cudaredist_architectures}" PARENT_SCOPE)
  foreach(
    name
    version
    file
    tool
    IN
    ZIP_LISTS
      _cudaredist_components
      _cudaredist_versions
      _cudaredist_files
      _cudaredist_tool_variables
  )
    set(CUDARedist_${name}_FOUND TRUE PARENT_SCOPE)
    set(CUDARedist_${name}_VERSION "${version}" PARENT_SCOPE)
    if(tool)
      set(CUDARedist_${tool} "${file}" PARENT_SCOPE)
    elseif(file)
      set(CUDARedist_${name}_LIBRARY "${file}" PARENT_SCOPE)
    endif()
  endforeach()
  _cudaredist_make_targets(CUDARedist)
endfunction()
