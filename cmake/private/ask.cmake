# The commands that talk to the probe. This file is read on every configure, so all that is rarely
# needed lives in the files beside it.

if(CMAKE_VERSION VERSION_LESS 3.24)
  message(FATAL_ERROR "CUDARedist needs CMake 3.24 or newer, and this is ${CMAKE_VERSION}.")
endif()
cmake_policy(VERSION 3.24...4.5)

# _cudaredist_ask(<action> [<name>...])
#
# Runs the probe, and sets _cudaredist_script to the code that it answers. The probe also gets the
# caller's variables <name>. A failure is code that sets _cudaredist_failure.
function(_cudaredist_ask action)
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH module_dir)
  # Not under CMakeFiles, for CMake forgets the link directories that nvcc names there.
  set(state_dir "${CMAKE_BINARY_DIR}/_cudaredist")
  set(probe "${CUDARedist_PROBE_EXECUTABLE}")
  if(NOT probe)
    set(probe "$ENV{CUDARedist_PROBE_EXECUTABLE}")
  endif()
  if(NOT probe AND module_dir MATCHES "^(.*)/share/cmake/CUDARedist$")
    set(probe "${CMAKE_MATCH_1}/libexec/cudaredist/cudaredist-probe")
  elseif(NOT probe OR NOT EXISTS "${probe}" OR NOT IS_ABSOLUTE "${probe}")
    include("${module_dir}/private/get_probe.cmake")
    _cudaredist_get_probe()
  endif()

  if(probe)
    get_cmake_property(languages ENABLED_LANGUAGES)
    list(REMOVE_ITEM languages NOTFOUND NONE)
    set(
      kept
      roots
      reported
      diagnosed
      hooked
      overriding
      host_compiler
      shared_roots
      packages
    )
    foreach(name IN LISTS kept)
      get_property(${name} GLOBAL PROPERTY _cudaredist_${name})
    endforeach()
    get_cmake_property(names VARIABLES)
    list(
      FILTER names
      INCLUDE
      REGEX
        "^(_cudaredist_(kept|legacy)_|CMAKE_(C|CXX|CUDA)_FLAGS|[A-Z][A-Za-z0-9_+-]*_(ROOT|ROOT_DIR|HOME|PATH)$)"
    )
    list(
      APPEND names
      ${ARGN}
      ${kept}
      action
      languages
      module_dir
      state_dir
      CMAKE_BINARY_DIR
      CMAKE_SOURCE_DIR
      CMAKE_COMMAND
      CMAKE_ROOT
      CMAKE_VERSION
      CMAKE_GENERATOR
      CMAKE_BUILD_TYPE
      CMAKE_CONFIGURATION_TYPES
      CMAKE_SCRIPT_MODE_FILE
      CMAKE_PLATFORM_INFO_INITIALIZED
      CMAKE_SYSTEM
      CMAKE_SYSTEM_NAME
      CMAKE_SYSTEM_PROCESSOR
      CMAKE_SIZEOF_VOID_P
      CMAKE_SYSROOT
      CMAKE_CXX_COMPILER
      CMAKE_CXX_COMPILER_ID
      CMAKE_CXX_COMPILER_VERSION
      CMAKE_CXX_COMPILER_ARCHITECTURE_ID
      CMAKE_CUDA_COMPILER
      CMAKE_CUDA_HOST_COMPILER
      CMAKE_CUDA_ARCHITECTURES
      Python_EXECUTABLE
      Python3_EXECUTABLE
      CUDARedist_PLATFORM
      CUDARedist_DIAGNOSE
      CUDARedist_FETCH
      CUDARedist_MIRROR
      CUDARedist_LOCK_FILE
      CUDARedist_CACHE_DIR
      CUDARedist_TIMEOUT
    )
    # One quoted argument for each variable, so that lists and brackets in a value stay as they are.
    list(TRANSFORM names REPLACE "^.+$" [["\0=${\0}"]])
    list(JOIN names " " arguments)
    cmake_language(
      EVAL CODE
        "execute_process(COMMAND \"\${probe}\" ${arguments} OUTPUT_VARIABLE script RESULT_VARIABLE status ENCODING UTF-8)"
    )
    if(status STREQUAL "0" AND script MATCHES "^# CUDARedist ")
      set(_cudaredist_script "${script}" PARENT_SCOPE)
      return()
    endif()
    set(
      problem
      "The probe ${probe} gave no answer (${status}).\nFix: reinstall CUDARedist, or unset CUDARedist_PROBE_EXECUTABLE."
    )
  endif()
  set_property(GLOBAL PROPERTY _cudaredist_problem "${problem}")
  set(
    _cudaredist_script
    "get_property(_cudaredist_failure GLOBAL PROPERTY _cudaredist_problem)"
    PARENT_SCOPE
  )
endfunction()

# _cudaredist_include(<file>) reads one of this folder's files. It is for macros, which do not know
# where they were written.
function(_cudaredist_include file)
  include("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${file}")
endfunction()

# _cudaredist_run(<action> [<name>...]) asks, and runs the answer in the caller's scope.
macro(_cudaredist_run)
  set(_cudaredist_failure "")
  _cudaredist_ask(${ARGN})
  cmake_language(EVAL CODE "${_cudaredist_script}")
  unset(_cudaredist_script)
endmacro()

# _cudaredist_require(<action> [<name>...]) does the same, and stops the configure on a failure.
macro(_cudaredist_require)
  _cudaredist_run(${ARGN})
  if(_cudaredist_failure)
    string(REPLACE "\n" "\n " _cudaredist_failure " ${_cudaredist_failure}")
    message(FATAL_ERROR "CUDARedist stops this configure:\n${_cudaredist_failure}")
  endif()
  unset(_cudaredist_failure)
endmacro()

function(_cudaredist_ask_to_find package telltale_target)
  set(required "")
  set(optional "")
  foreach(component IN LISTS ${package}_FIND_COMPONENTS)
    if(${package}_FIND_REQUIRED_${component})
      list(APPEND required "${component}")
    else()
      list(APPEND optional "${component}")
    endif()
  endforeach()
  set(version "${${package}_FIND_VERSION_COMPLETE}")
  if(${package}_FIND_VERSION_EXACT)
    string(PREPEND version "=")
  endif()
  set(quiet "${${package}_FIND_QUIETLY}")
  set(must_be_found "${${package}_FIND_REQUIRED}")
  set(some_exist FALSE)
  if(TARGET ${telltale_target})
    set(some_exist TRUE)
  endif()
  _cudaredist_ask(find package required optional version quiet must_be_found some_exist)
  set(_cudaredist_script "${_cudaredist_script}" PARENT_SCOPE)
endfunction()

# _cudaredist_find(<package> <telltale_target>) is the body of find_package(<package>).
macro(_cudaredist_find package telltale_target)
  set(_cudaredist_failure "")
  _cudaredist_ask_to_find(${package} ${telltale_target})
  cmake_language(EVAL CODE "${_cudaredist_script}")
  if(_cudaredist_failure)
    _cudaredist_include(not_found.cmake)
    _cudaredist_not_found(${package})
  endif()
  unset(_cudaredist_script)
  unset(_cudaredist_failure)
endmacro()

# _cudaredist_hook(<watch>) arranges the checks at the end of the configure, and with <watch> the
# compiler for a CUDA language that is yet to be set up.
function(_cudaredist_hook watch)
  set_property(GLOBAL PROPERTY _cudaredist_hooked TRUE)
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _cudaredist_include finish.cmake)
  variable_watch(CMAKE_CURRENT_LIST_DIR _cudaredist_on_list_dir_access)
  if(watch)
    variable_watch(CMAKE_CUDA_COMPILER _cudaredist_on_compiler_access)
  endif()
endfunction()

# A subdirectory's imported targets are out of sight after its end, and DEFER cannot reach one that is yet
# to come. At that end CMake restores this variable, with only the subdirectory's own file on the stack.
function(
  _cudaredist_on_list_dir_access
  variable
  access
  value
  file
  stack
)
  if(stack MATCHES "^[^;]+$" AND NOT file STREQUAL stack AND access STREQUAL "MODIFIED_ACCESS")
    get_directory_property(imported IMPORTED_TARGETS)
    list(FILTER imported EXCLUDE REGEX "^CUDARedist::")
    if(imported AND value)
      get_directory_property(built BUILDSYSTEM_TARGETS)
      if(NOT COMMAND _cudaredist_describe_all)
        _cudaredist_include(survey.cmake)
      endif()
      _cudaredist_describe_all(${built} ${imported})
    endif()
  endif()
endfunction()

# check_language() asks whether the compiler is defined, and enable_language() reads it. No other hook
# runs at those two moments, which is when the project's flags and host compiler are known.
macro(_cudaredist_on_compiler_access variable access)
  if(
    ("${access}" STREQUAL "UNKNOWN_DEFINED_ACCESS" AND COMMAND check_language)
    OR CMAKE_CURRENT_LIST_FILE MATCHES "/CMakeDetermineCUDACompiler.cmake$"
  )
    _cudaredist_include(language.cmake)
    _cudaredist_offer_compiler()
  endif()
endmacro()

# cudaredist_filter_architectures(<out> <architecture>...)
#
# Sets <out> to those of the architectures that the chosen toolkit's nvcc compiles for.
function(cudaredist_filter_architectures out)
  set(architectures "${ARGN}")
  _cudaredist_require(filter architectures)
  set(${out} "${_cudaredist_architectures}" PARENT_SCOPE)
endfunction()
