# _cudaredist_ask(<action> [<field>...])
#
# Runs the probe, shows what it has to say, and sets _cudaredist_<key> for each key of its answer.
# Each <field> is a variable of the caller's that goes into the request.
# A failure is in _cudaredist_failure. Call it in a function, so that these stay out of the project.
function(_cudaredist_ask action)
  string(ASCII 30 end)
  _cudaredist_describe_project()
  set(request "action=${action}${end}${_cudaredist_inputs}")
  foreach(field IN LISTS ARGN)
    string(APPEND request "${field}=${${field}}${end}")
  endforeach()
  set_property(GLOBAL PROPERTY _cudaredist_last_inputs "${_cudaredist_inputs}")

  # A project may make the same call in every directory.
  string(SHA1 key "${request}$ENV{CUDARedist_ROOT}$ENV{CUDAToolkit_ROOT}$ENV{CUDARedist_FETCH}")
  _cudaredist_get(answer GLOBAL PROPERTY _cudaredist_answer_${key})
  set(repeated TRUE)
  if("${answer}" STREQUAL "")
    set(repeated FALSE)
    _cudaredist_run_probe("${request}")
    if(answer STREQUAL "")
      set(_cudaredist_failure "${problem}" PARENT_SCOPE)
      return()
    endif()
  endif()

  # Each line is "key=value". What would confuse a CMake list is written as in a URL.
  string(REPLACE ";" "\\;" lines "${answer}")
  string(REPLACE "\n" ";" lines "${lines}")
  foreach(line IN LISTS lines)
    if(line MATCHES "^([A-Za-z_]+)=([^%]*)$")
      set(_cudaredist_${CMAKE_MATCH_1} "${CMAKE_MATCH_2}" PARENT_SCOPE)
    elseif(line MATCHES "^([A-Za-z_]+)=(.*)$")
      _cudaredist_decode(value "${CMAKE_MATCH_2}")
      set(_cudaredist_${CMAKE_MATCH_1} "${value}" PARENT_SCOPE)
    endif()
  endforeach()
  set(_cudaredist_repeated ${repeated} PARENT_SCOPE)
  if(repeated)
    return()
  endif()

  if(action STREQUAL "find" AND NOT answer MATCHES "\nfailure=")
    set_property(GLOBAL PROPERTY _cudaredist_answer_${key} "${answer}")
  endif()
  if(answer MATCHES "\nrecheck=([A-Z]*)")
    set_property(GLOBAL PROPERTY _cudaredist_recheck "${CMAKE_MATCH_1}")
    _cudaredist_finish_later()
  endif()
  foreach(kind IN ITEMS report status notice warning)
    if(answer MATCHES "\n${kind}=([^\n]+)")
      _cudaredist_decode(text "${CMAKE_MATCH_1}")
      _cudaredist_show(${kind} "${text}")
    endif()
  endforeach()
endfunction()

# Sets `answer` to the probe's answer to `request`, after a newline.
function(_cudaredist_run_probe request)
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH module_dir)
  set(state_dir "${CMAKE_BINARY_DIR}/_cudaredist")
  set(name cudaredist-probe)
  if(
    NOT "${CUDARedist_FETCH}$ENV{CUDARedist_FETCH}" STREQUAL ""
    OR CUDARedist_DIAGNOSE
    OR "$ENV{CUDARedist_DIAGNOSE}"
  )
    set(name cudaredist-probe-full)
  endif()
  set(problem "")
  if(
    NOT CUDARedist_PROBE_EXECUTABLE
    AND "$ENV{CUDARedist_PROBE_EXECUTABLE}" STREQUAL ""
    AND module_dir MATCHES "^(.*)/share/cmake/CUDARedist$"
  )
    set(probe "${CMAKE_MATCH_1}/libexec/cudaredist/${name}")
  else()
    _cudaredist_include(get_probe)
    _cudaredist_get_probe()
  endif()

  if(problem STREQUAL "")
    include("${module_dir}/private/version.cmake")
    _cudaredist_get(continues GLOBAL PROPERTY _cudaredist_asked)
    set_property(GLOBAL PROPERTY _cudaredist_asked TRUE)
    string(ASCII 30 end)
    file(
      WRITE "${state_dir}/request.txt"
      "module_version=${_cudaredist_version}${end}module_dir=${module_dir}${end}state_dir=${state_dir}${end}"
      "has_cache=$CACHE{_cudaredist_configured}${end}continues=${continues}${end}"
      "${request}"
    )
    set(_cudaredist_configured TRUE CACHE INTERNAL "")
    file(REMOVE "${state_dir}/answer.txt")
    execute_process(COMMAND "${probe}" answer "${state_dir}/request.txt" RESULT_VARIABLE status)
    if(CUDARedist_MIRROR)
      # It may hold a password.
      file(REMOVE "${state_dir}/request.txt")
    endif()
    if(status STREQUAL "0" AND EXISTS "${state_dir}/answer.txt")
      file(READ "${state_dir}/answer.txt" answer)
      set(answer "\n${answer}" PARENT_SCOPE)
      return()
    endif()
    set(
      problem
      "The probe ${probe} gave no answer (${status}).\nFix: reinstall CUDARedist, or unset CUDARedist_PROBE_EXECUTABLE."
    )
  endif()
  set(answer "" PARENT_SCOPE)
  set(problem "${problem}" PARENT_SCOPE)
endfunction()

function(_cudaredist_decode out text)
  string(REPLACE "%0A" "\n" text "${text}")
  string(REPLACE "%0D" "\r" text "${text}")
  string(REPLACE "%5B" "[" text "${text}")
  string(REPLACE "%5C" "\\" text "${text}")
  string(REPLACE "%5D" "]" text "${text}")
  string(REPLACE "%25" "%" text "${text}")
  set(${out} "${text}" PARENT_SCOPE)
endfunction()

function(_cudaredist_show kind text)
  if(kind STREQUAL "warning")
    # CMake does not reflow lines that are indented.
    string(REPLACE "\n" "\n " text " ${text}")
    message(WARNING "CUDARedist:\n${text}")
  elseif(kind STREQUAL "notice")
    message(NOTICE "${text}")
  else()
    message(STATUS "${text}")
    if(kind STREQUAL "report" AND CMAKE_VERSION VERSION_GREATER_EQUAL 3.26)
      message(CONFIGURE_LOG "${text}")
    endif()
  endif()
endfunction()

function(_cudaredist_stop_on_failure)
  if(DEFINED _cudaredist_failure)
    string(REPLACE "\n" "\n " text " ${_cudaredist_failure}")
    message(FATAL_ERROR "CUDARedist stops this configure:\n${text}")
  endif()
endfunction()
