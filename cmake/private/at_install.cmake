# A copy of this file lies beside the launcher in the build directory. The install script reads it.
cmake_policy(VERSION 3.24...4.5)

# Gives each installed binary that uses the toolkit the RPATH that is right where it now lies.
function(_cudaredist_finish_installation)
  set(folder "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  if(NOT CMAKE_INSTALL_MANIFEST_FILES)
    return()
  endif()
  get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}/" ABSOLUTE)
  string(RANDOM unique)
  file(WRITE "${folder}/installed-${unique}.txt" "${CMAKE_INSTALL_MANIFEST_FILES}")
  execute_process(
    COMMAND "${folder}/launcher" installed "${folder}/installed-${unique}.txt" "${prefix}"
    RESULT_VARIABLE status
  )
  file(REMOVE "${folder}/installed-${unique}.txt")
  if(NOT status STREQUAL "0")
    message(FATAL_ERROR "CUDARedist could not set the installed RPATHs (${status}).")
  endif()
endfunction()

# Installs what the binaries that are listed in the file `listing` load of the toolkit. It is a
# macro, so that the files reach the install manifest.
macro(_cudaredist_install_bundle listing)
  execute_process(
    COMMAND "${_cudaredist_state}/launcher" bundle "${_cudaredist_state}/${listing}"
    OUTPUT_VARIABLE _cudaredist_files
    ENCODING UTF-8
    COMMAND_ERROR_IS_FATAL ANY
  )
  while(_cudaredist_files)
    list(POP_FRONT _cudaredist_files _cudaredist_source _cudaredist_name)
    cmake_path(
      ABSOLUTE_PATH _cudaredist_destination
      BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}/"
      OUTPUT_VARIABLE _cudaredist_file
    )
    cmake_path(APPEND _cudaredist_file "${_cudaredist_name}")
    cmake_path(GET _cudaredist_file FILENAME _cudaredist_name)
    cmake_path(GET _cudaredist_file PARENT_PATH _cudaredist_parent)
    file(
      INSTALL
      DESTINATION "${_cudaredist_parent}"
      TYPE
      FILE
      RENAME
      "${_cudaredist_name}"
      FILES
      "${_cudaredist_source}"
    )
  endwhile()
  # The top directory's last step does not run when only a subdirectory is installed.
  if(NOT CMAKE_HOST_WIN32)
    _cudaredist_finish_installation()
  endif()
endmacro()
