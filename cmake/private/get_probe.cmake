# Builds the probe from its sources, once per machine. The commands here read the variables of
# _cudaredist_run_probe, their caller.
include_guard(GLOBAL)

# Sets `key` to a name for these sources on this kind of host.
function(_cudaredist_probe_key sources)
  string(REGEX REPLACE "([[*?])" "[\\1]" pattern "${sources}")
  file(
    GLOB files
    "${pattern}/CMakeLists.txt"
    "${pattern}/../cmake/private/version.cmake"
    "${pattern}/*/*.cpp"
    "${pattern}/*/*.h"
    "${pattern}/*/*.cmake"
  )
  cmake_host_system_information(
    RESULT facts
    QUERY OS_NAME OS_PLATFORM DISTRIB_ID DISTRIB_VERSION_ID
  )
  foreach(file IN LISTS files)
    file(SHA1 "${file}" hash)
    string(APPEND facts "${hash}")
  endforeach()
  string(SHA256 key "${name}${facts}")
  string(SUBSTRING "${key}" 0 24 key)
  set(key "${key}" PARENT_SCOPE)
endfunction()

# Sets `folder` to this user's place for built probes, or to "" if there is none.
function(_cudaredist_probe_cache)
  set(folder "" PARENT_SCOPE)
  if(CUDARedist_CACHE_DIR)
    set(cache "${CUDARedist_CACHE_DIR}")
  elseif(NOT "$ENV{CUDARedist_CACHE_DIR}" STREQUAL "")
    set(cache "$ENV{CUDARedist_CACHE_DIR}")
  elseif(CMAKE_HOST_WIN32)
    set(cache "$ENV{LOCALAPPDATA}/cudaredist")
  elseif(IS_ABSOLUTE "$ENV{XDG_CACHE_HOME}")
    set(cache "$ENV{XDG_CACHE_HOME}/cudaredist")
  elseif(IS_ABSOLUTE "$ENV{HOME}")
    set(cache "$ENV{HOME}/.cache/cudaredist")
  else()
    return()
  endif()
  _cudaredist_clean_path(cache)
  set(folder "${cache}/v1/probes/${key}" PARENT_SCOPE)
endfunction()

function(_cudaredist_clean_path variable)
  string(STRIP "${${variable}}" path)
  string(REGEX REPLACE "^[\"'](.*)[\"']$" "\\1" path "${path}")
  string(REPLACE "\\" "/" path "${path}")
  get_filename_component(path "${path}" ABSOLUTE BASE_DIR "${CMAKE_SOURCE_DIR}")
  set(${variable} "${path}" PARENT_SCOPE)
endfunction()

# Copies the cached probe to `probe`, unless another user could have written it. Checking and copying
# happen inside its folder, so that swapping the folder in between gains nothing.
function(_cudaredist_take_cached_probe)
  if(NOT folder OR NOT EXISTS "${folder}/${name}")
    return()
  elseif(CMAKE_HOST_WIN32)
    file(COPY_FILE "${folder}/${name}" "${probe}" RESULT ignored)
    return()
  endif()
  execute_process(
    COMMAND
      /bin/sh -c
      [[
        safe=$(command -p find . "./$1" -prune ! -type l -user "$(command -p id -u)" ! -perm -020 ! -perm -002) &&
        [ "$safe" = "$(printf '.\n./%s' "$1")" ] && command -p cp "./$1" "$0.new" && command -p mv "$0.new" "$0"
      ]]
      "${probe}" "${name}"
    WORKING_DIRECTORY "${folder}"
    OUTPUT_QUIET
    ERROR_QUIET
  )
endfunction()

# Builds into `probe`, or sets `problem`.
function(_cudaredist_build_probe sources)
  set(build "${state_dir}/probe-build")
  get_cmake_property(names VARIABLES)
  list(FILTER names INCLUDE REGEX "^(FETCHCONTENT_|CUDARedist_[a-z_]+_(ARCHIVE|SHA256)$)")
  list(REMOVE_ITEM names FETCHCONTENT_BASE_DIR)
  set(options -DCMAKE_BUILD_TYPE=Bootstrap)
  foreach(variable IN LISTS names)
    list(APPEND options "-D${variable}=${${variable}}")
  endforeach()
  if(CMAKE_GENERATOR MATCHES "^(Ninja|Unix Makefiles)" AND CMAKE_MAKE_PROGRAM)
    list(APPEND options -G "${CMAKE_MATCH_1}" "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}")
  endif()

  # The project's own settings may be a cross compiler's. An empty PATH entry is the current directory.
  cmake_path(CONVERT "$ENV{PATH}" TO_CMAKE_PATH_LIST path)
  list(FILTER path INCLUDE REGEX "^(/|.:)")
  cmake_path(CONVERT "${path}" TO_NATIVE_PATH_LIST path)
  string(REPLACE ";" "\\;" path "${path}")
  set(
    unset
    CC
    CXX
    CFLAGS
    CXXFLAGS
    CPPFLAGS
    LDFLAGS
    CMAKE_TOOLCHAIN_FILE
    CMAKE_GENERATOR
    CMAKE_GENERATOR_PLATFORM
    MAKEFLAGS
  )
  list(TRANSFORM unset PREPEND --unset=)
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)

  # On an old cluster the default compiler is too old, and the project's is the one that works.
  set(compilers default $ENV{CXX_FOR_BUILD})
  if(NOT CMAKE_CROSSCOMPILING AND NOT CMAKE_TOOLCHAIN_FILE)
    list(APPEND compilers ${CMAKE_CXX_COMPILER} $ENV{CXX})
  endif()
  list(REMOVE_DUPLICATES compilers)
  set(first_log "")
  foreach(compiler IN LISTS compilers)
    set(compiler_setting "CXX=${compiler}")
    list(REMOVE_ITEM compiler_setting CXX=default)
    file(REMOVE_RECURSE "${build}")
    execute_process(
      COMMAND
        "${CMAKE_COMMAND}" -E env ${unset} "PATH=${path}" ${compiler_setting} "${CMAKE_COMMAND}" -S
        "${sources}" -B "${build}" ${options}
      OUTPUT_VARIABLE progress
      ERROR_VARIABLE log
      RESULT_VARIABLE failed
    )
    string(REGEX MATCHALL "CUDARedist: downloading [^\n]*" downloads "${progress}")
    foreach(download IN LISTS downloads)
      message(STATUS "${download}")
    endforeach()
    if(NOT failed)
      execute_process(
        COMMAND
          "${CMAKE_COMMAND}" -E env ${unset} "PATH=${path}" "${CMAKE_COMMAND}" --build "${build}"
          --config Release --target ${target} --parallel ${cores}
        OUTPUT_VARIABLE log
        ERROR_VARIABLE log
        RESULT_VARIABLE failed
      )
    endif()
    if(NOT failed)
      file(RENAME "${build}/out/${name}" "${probe}")
      file(REMOVE_RECURSE "${build}")
      return()
    elseif(first_log STREQUAL "")
      string(SUBSTRING "${log}" 0 2000 first_log)
    endif()
    if(downloads)
      break()
    endif()
  endforeach()
  string(STRIP "${first_log}" first_log)
  set(
    problem
    "CUDARedist's probe could not be built. It needs a C++17 compiler for this machine, fmt and nlohmann_json.\n${first_log}\nFix: apt install g++ libfmt-dev nlohmann-json3-dev, or name a built probe with CUDARedist_PROBE_EXECUTABLE"
    PARENT_SCOPE
  )
endfunction()

# _cudaredist_get_probe()
#
# Sets `probe` to the program called `name`, or sets `problem`.
function(_cudaredist_get_probe)
  set(target ${name})
  if(CMAKE_HOST_WIN32)
    string(APPEND name .exe)
  endif()
  set(probe "${CUDARedist_PROBE_EXECUTABLE}")
  if(NOT probe)
    set(probe "$ENV{CUDARedist_PROBE_EXECUTABLE}")
  endif()
  if(probe)
    _cudaredist_clean_path(probe)
    cmake_path(REPLACE_FILENAME probe ${name} OUTPUT_VARIABLE full)
    if(target STREQUAL "cudaredist-probe-full" AND EXISTS "${full}")
      set(probe "${full}")
    endif()
    set(probe "${probe}" PARENT_SCOPE)
    return()
  endif()
  _cudaredist_get(problem GLOBAL PROPERTY _cudaredist_build_problem)
  _cudaredist_get(probe GLOBAL PROPERTY _cudaredist_${target})
  if(NOT probe AND NOT problem)
    cmake_path(REPLACE_FILENAME module_dir probe OUTPUT_VARIABLE sources)
    _cudaredist_probe_key("${sources}")

    set(probe "${state_dir}/probe-${key}/${name}")
    if(NOT EXISTS "${sources}/CMakeLists.txt")
      set(
        problem
        "${module_dir} has neither a probe nor its sources beside it.\nFix: install CUDARedist, or use its whole source tree."
      )
    elseif(NOT EXISTS "${probe}")
      _cudaredist_provide_probe()
    endif()
    if(problem)
      set(probe "")
    endif()
    set_property(GLOBAL PROPERTY _cudaredist_build_problem "${problem}")
    set_property(GLOBAL PROPERTY _cudaredist_${target} "${probe}")
  endif()
  set(probe "${probe}" PARENT_SCOPE)
  set(problem "${problem}" PARENT_SCOPE)
endfunction()

# Brings `probe` into the build tree, from the cache or from the sources; or sets `problem`.
function(_cudaredist_provide_probe)
  file(MAKE_DIRECTORY "${state_dir}/probe-${key}")
  _cudaredist_probe_cache()
  _cudaredist_take_cached_probe()
  if(folder AND NOT EXISTS "${probe}")
    # Through cmake -E, since file() cannot survive a folder that is not writable.
    cmake_path(GET folder PARENT_PATH parent)
    execute_process(COMMAND "${CMAKE_COMMAND}" -E make_directory "${parent}" ERROR_QUIET)
    execute_process(
      COMMAND "${CMAKE_COMMAND}" -E touch "${folder}.lock"
      RESULT_VARIABLE failed
      ERROR_QUIET
    )
    if(failed)
      set(folder "")
    else()
      file(LOCK "${folder}.lock" GUARD FUNCTION TIMEOUT 900 RESULT_VARIABLE ignored)
      _cudaredist_take_cached_probe()
    endif()
  endif()
  if(EXISTS "${probe}")
    return()
  endif()
  if(NOT CUDARedist_FIND_QUIETLY AND NOT CUDAToolkit_FIND_QUIETLY)
    message(STATUS "CUDARedist: building its probe, once for this machine")
  endif()
  _cudaredist_build_probe("${sources}")
  set(problem "${problem}" PARENT_SCOPE)
  if(folder AND NOT problem)
    set(mine OWNER_READ OWNER_WRITE OWNER_EXECUTE)
    set(draft "${state_dir}/probe-draft")
    file(COPY "${probe}" DESTINATION "${draft}" FILE_PERMISSIONS ${mine})
    execute_process(
      COMMAND "${CMAKE_COMMAND}" -E rm -rf "${folder}" "${folder}.new"
      ERROR_QUIET
    )
    execute_process(
      COMMAND "${CMAKE_COMMAND}" -E copy_directory "${draft}" "${folder}.new"
      RESULT_VARIABLE failed
      ERROR_QUIET
    )
    file(REMOVE_RECURSE "${draft}")
    if(NOT failed)
      file(CHMOD "${folder}.new" PERMISSIONS ${mine})
      file(RENAME "${folder}.new" "${folder}" RESULT ignored)
    endif()
  endif()
endfunction()
