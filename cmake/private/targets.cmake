# _cudaredist_make_targets(<namespace>)
#
# Makes an imported target for each component in the answer, unless this directory can see one.
function(_cudaredist_make_targets namespace)
  if(CMAKE_SCRIPT_MODE_FILE)
    return()
  elseif(NOT CMAKE_SYSTEM)
    # Before project(), CMake does not yet know that the platform has shared libraries.
    set_property(GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS TRUE)
  endif()
  if(TARGET ${namespace}::toolkit)
    _cudaredist_include(promote)
    _cudaredist_promote(${namespace})
  endif()
  # Static libraries need some runtime. This one comes after any that the project names.
  set(runtime "")
  if(namespace STREQUAL "CUDARedist")
    set(
      runtime
      "$<$<NOT:$<BOOL:$<TARGET_PROPERTY:CUDA_RUNTIME_LIBRARY>>>:CUDARedist::cudart_static>"
    )
  endif()

  foreach(
    name
    type
    location
    file
    soname
    own_include
    links
    IN
    ZIP_LISTS
      _cudaredist_components
      _cudaredist_types
      _cudaredist_locations
      _cudaredist_files
      _cudaredist_sonames
      _cudaredist_own_includes
      _cudaredist_links
  )
    set(target ${namespace}::${name})
    if(TARGET ${target})
      continue()
    elseif(type STREQUAL "EXECUTABLE")
      add_executable(${target} IMPORTED)
      set_property(TARGET ${target} PROPERTY IMPORTED_LOCATION "${location}")
      continue()
    endif()
    add_library(${target} ${type} IMPORTED)
    set_property(
      TARGET ${target}
      PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${_cudaredist_target_includes} ${own_include}
    )
    if(location)
      set_property(TARGET ${target} PROPERTY IMPORTED_LOCATION "${location}")
    endif()
    if(type STREQUAL "SHARED" AND _cudaredist_windows)
      set_property(TARGET ${target} PROPERTY IMPORTED_IMPLIB "${file}")
    elseif(type STREQUAL "SHARED" AND soname)
      set_property(TARGET ${target} PROPERTY IMPORTED_SONAME "${soname}")
    endif()
    if(links)
      string(REPLACE " " ";" links "${links}")
      string(REPLACE "@" "${namespace}::" links "${links}")
      string(REPLACE "+runtime" "${runtime}" links "${links}")
      string(REPLACE "+c++" "$<$<LINK_LANGUAGE:C,Fortran>:stdc++$<SEMICOLON>m>" links "${links}")
      set_property(TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES ${links})
    endif()
    if(name STREQUAL "toolkit")
      set_property(TARGET ${target} PROPERTY INTERFACE_LINK_DIRECTORIES ${_cudaredist_link_dirs})
    endif()
  endforeach()
endfunction()
