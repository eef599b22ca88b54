include_guard(GLOBAL)

function(_cudaredist_list_targets directory out)
  get_directory_property(found DIRECTORY "${directory}" BUILDSYSTEM_TARGETS)
  get_directory_property(children DIRECTORY "${directory}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    _cudaredist_list_targets("${child}" below)
    list(APPEND found ${below})
  endforeach()
  set(${out} "${found}" PARENT_SCOPE)
endfunction()

macro(_cudaredist_collect list property)
  get_property(values TARGET ${target} PROPERTY ${property})
  list(APPEND ${list} ${values})
endmacro()

# _cudaredist_survey()
#
# Sets, from all of the project's targets:
#   binaries, programs, compiled   the targets that are linked, that are executables, and that have .cu files
#   linked_components              the toolkit's targets that they link
#   architectures, include_dirs, link_dirs, compile_options, link_options
#                                  what those that use CUDA set, or get from their dependencies
function(_cudaredist_survey)
  set(
    results
    binaries
    programs
    compiled
    linked_components
    architectures
    include_dirs
    link_dirs
    compile_options
    link_options
  )
  foreach(result IN LISTS results ITEMS dependencies)
    set(${result} "")
  endforeach()
  set(ours "CUDA(Redist|Toolkit)?::[A-Za-z0-9_]+")

  _cudaredist_list_targets("${CMAKE_SOURCE_DIR}" targets)
  foreach(target IN LISTS targets)
    get_property(type TARGET ${target} PROPERTY TYPE)
    if(type MATCHES "^(EXECUTABLE|SHARED_LIBRARY|MODULE_LIBRARY)$")
      list(APPEND binaries ${target})
    endif()
    if(type STREQUAL "EXECUTABLE")
      list(APPEND programs ${target})
    endif()
    get_property(libraries TARGET ${target} PROPERTY LINK_LIBRARIES)
    get_property(passed_on TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
    get_property(sources TARGET ${target} PROPERTY SOURCES)
    if(sources MATCHES "\\.cu(;|>|$)")
      list(APPEND compiled ${target})
      _cudaredist_collect(architectures CUDA_ARCHITECTURES)
      get_property(runtime TARGET ${target} PROPERTY CUDA_RUNTIME_LIBRARY)
      if(runtime MATCHES "[Ss][Hh][Aa]")
        list(APPEND linked_components cudart)
      endif()
    elseif(NOT "${libraries};${passed_on}" MATCHES "${ours}|cudart|/stubs/")
      continue()
    endif()
    list(APPEND dependencies ${libraries} ${passed_on})
    _cudaredist_collect(include_dirs INCLUDE_DIRECTORIES)
    _cudaredist_collect(link_dirs LINK_DIRECTORIES)
    _cudaredist_collect(compile_options COMPILE_OPTIONS)
    _cudaredist_collect(link_options LINK_OPTIONS)
  endforeach()

  while(NOT dependencies STREQUAL "")
    set(round "${dependencies}")
    set(dependencies "")
    list(REMOVE_DUPLICATES round)
    foreach(target IN LISTS round)
      if(target MATCHES "${ours}")
        string(REGEX REPLACE ".*::" "" name "${CMAKE_MATCH_0}")
        list(APPEND linked_components ${name})
      elseif(target MATCHES "/stubs/")
        list(APPEND linked_components cuda_driver)
      elseif(TARGET "${target}" AND NOT DEFINED "seen_${target}")
        set("seen_${target}" TRUE)
        _cudaredist_collect(dependencies INTERFACE_LINK_LIBRARIES)
        _cudaredist_collect(include_dirs INTERFACE_INCLUDE_DIRECTORIES)
        _cudaredist_collect(link_dirs INTERFACE_LINK_DIRECTORIES)
      endif()
    endforeach()
  endwhile()

  list(FILTER compile_options INCLUDE REGEX "^[-/](I|isystem).")
  list(FILTER link_options INCLUDE REGEX "-rpath[,=]|^-L")
  foreach(result IN LISTS results)
    list(REMOVE_DUPLICATES ${result})
    set(${result} "${${result}}" PARENT_SCOPE)
  endforeach()
endfunction()
