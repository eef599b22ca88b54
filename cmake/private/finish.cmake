# The end of the configure, when the compilers, the flags and the targets are final.

function(_cudaredist_finish_later)
  _cudaredist_get(arranged GLOBAL PROPERTY _cudaredist_finishing)
  if(NOT arranged AND NOT CMAKE_SCRIPT_MODE_FILE)
    set_property(GLOBAL PROPERTY _cudaredist_finishing TRUE)
    # Twice, so that it comes after the calls that the project has deferred.
    cmake_language(
      DEFER DIRECTORY "${CMAKE_SOURCE_DIR}"
      CALL cmake_language
      DEFER
      CALL _cudaredist_finish
    )
  endif()
endfunction()

function(_cudaredist_finish)
  _cudaredist_visit_targets()
  _cudaredist_get(recheck GLOBAL PROPERTY _cudaredist_recheck)
  _cudaredist_get(last_inputs GLOBAL PROPERTY _cudaredist_last_inputs)
  _cudaredist_describe_project()
  if(recheck OR names OR NOT _cudaredist_inputs STREQUAL last_inputs)
    _cudaredist_ask(finish names)
    _cudaredist_stop_on_failure()
    _cudaredist_steer_globally()
  endif()

  _cudaredist_get(launcher GLOBAL PROPERTY _cudaredist_launcher)
  if(NOT launcher)
    return()
  endif()
  _cudaredist_get(files GLOBAL PROPERTY _cudaredist_watched_files)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  _cudaredist_verify_build()
  if(NOT CMAKE_SKIP_INSTALL_RULES AND NOT WIN32)
    file(
      COPY_FILE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/at_install.cmake"
      "${CMAKE_BINARY_DIR}/_cudaredist/at_install.cmake"
      ONLY_IF_DIFFERENT
    )
    install(
      CODE [[include("${CMAKE_CURRENT_LIST_DIR}/_cudaredist/at_install.cmake")]]
      CODE "_cudaredist_finish_installation()"
      ALL_COMPONENTS
    )
  endif()
endfunction()

# Sets `names` to the CUDA targets that are linked and that nobody has made, `folders` to the
# project's directories, and `special` to the targets that need a launcher setting of their own.
function(_cudaredist_visit_targets)
  set(folders "")
  set(special "")
  set(linked "")
  set(imported "")
  set(level "${CMAKE_SOURCE_DIR}")
  while(level)
    list(APPEND folders ${level})
    set(below "")
    foreach(folder IN LISTS level)
      get_directory_property(more DIRECTORY "${folder}" SUBDIRECTORIES)
      list(APPEND below ${more})
      get_directory_property(more DIRECTORY "${folder}" IMPORTED_TARGETS)
      string(APPEND imported ";${more}")
      get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
      foreach(target IN LISTS targets)
        get_target_property(libraries ${target} LINK_LIBRARIES)
        string(APPEND linked ";${libraries}")
        get_property(waiver TARGET ${target} PROPERTY CUDAREDIST_VERIFY SET)
        get_property(compile TARGET ${target} PROPERTY RULE_LAUNCH_COMPILE SET)
        get_property(link TARGET ${target} PROPERTY RULE_LAUNCH_LINK SET)
        if(waiver OR compile OR link)
          list(APPEND special ${target})
        endif()
      endforeach()
    endforeach()
    # A source folder can be added more than once, even below itself.
    list(REMOVE_DUPLICATES below)
    list(REMOVE_ITEM below ${folders})
    set(level "${below}")
  endwhile()
  list(FILTER linked INCLUDE REGEX "^CUDA(Redist)?::[A-Za-z0-9_]+$")
  list(REMOVE_DUPLICATES linked)
  list(REMOVE_ITEM linked "" ${imported})
  set(names "")
  foreach(name IN LISTS linked)
    if(NOT TARGET ${name})
      list(APPEND names ${name})
    endif()
  endforeach()
  set(names "${names}" PARENT_SCOPE)
  set(folders "${folders}" PARENT_SCOPE)
  set(special "${special}" PARENT_SCOPE)
endfunction()
