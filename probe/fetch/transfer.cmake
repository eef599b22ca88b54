# Downloads, verifies and unpacks the jobs in plan.cmake. The probe and the command carry these scripts
# inside them, and run them in a work folder of their own.
#
# It starts itself again to work side by side: a few lanes share the jobs, and a few connections
# share the pieces of a large file. Job N ends with its destination in place, or with N.error.
cmake_minimum_required(VERSION 3.24)

set(work "${CMAKE_CURRENT_LIST_DIR}")
include("${work}/plan.cmake")
include("${work}/download.cmake")
include("${work}/unpack.cmake")
set(last_lane 3)
set(last_connection 3)

function(say text)
  if(NOT quiet)
    # The text and its newline are written apart, and another lane could come between.
    file(LOCK "${work}/speaking" GUARD FUNCTION RESULT_VARIABLE ignored)
    message(NOTICE "  ${text}")
  endif()
endfunction()

# The commands of one execute_process run at once.
function(run_side_by_side last_index)
  set(commands "")
  foreach(index RANGE ${last_index})
    list(
      APPEND commands
      COMMAND
      "${CMAKE_COMMAND}"
      ${ARGN}
      -Dindex=${index}
      -P
      "${work}/transfer.cmake"
    )
  endforeach()
  execute_process(${commands})
endfunction()

macro(describe_job)
  set(source "${source_${job}}")
  set(destination "${destination_${job}}")
  set(sha256 "${sha256_${job}}")
  set(size "${size_${job}}")
  set(folder "${work}/${job}")
  cmake_path(GET source FILENAME name)
  set(last_piece 0)
  if(size GREATER 4000000)
    # A multiple of the connections, in pieces of at most 32 MB.
    math(EXPR last_piece "(${size} / 128000000 + 1) * (${last_connection} + 1) - 1")
  endif()
endmacro()

# Tells the program which of the failures that it treats apart this is.
function(note_cause cause)
  file(WRITE "${work}/${job}.cause" "${cause}")
endfunction()

function(run_job)
  describe_job()
  file(MAKE_DIRECTORY "${folder}")
  set(result "${folder}/download")

  obtain("${result}")
  if(NOT error)
    # No archive or manifest starts with a tag.
    file(READ "${result}" start LIMIT 64 HEX)
    if(start MATCHES "^(efbbbf)?(20|0a|0d|09)*3c")
      set(
        error
        "came as a web page.\nFix: sign in to this network or its proxy, or check the mirror's address."
      )
    endif()
  endif()
  if(sha256 AND NOT error)
    unpack("${result}" "${folder}/entry")
    set(result "${folder}/entry")
  endif()
  if(NOT error)
    if(CMAKE_HOST_UNIX)
      execute_process(COMMAND /bin/sh -c [[command -p chmod -R u+rwX,go-w,ug-s "$0"]] "${result}")
    endif()
    cmake_path(GET destination PARENT_PATH parent)
    file(MAKE_DIRECTORY "${parent}")
    file(REMOVE_RECURSE "${destination}")
    file(RENAME "${result}" "${destination}" RESULT renamed)
    if(NOT renamed STREQUAL "0")
      set(error "could not be stored: ${renamed}.")
    endif()
  endif()
  file(REMOVE_RECURSE "${folder}")
  if(error)
    file(WRITE "${work}/${job}.error" "${error}")
  endif()
endfunction()

# A lane first takes the jobs that nobody holds, and then waits for those that other builds hold.
function(run_lane)
  foreach(wait IN ITEMS "TIMEOUT;0" "")
    foreach(job RANGE ${last_job})
      cmake_path(GET destination_${job} FILENAME key)
      file(LOCK "${locks}/${key}" ${wait} RESULT_VARIABLE refused)
      if(refused AND wait)
        continue()
      endif()
      set(finished "${destination_${job}}")
      if(sha256_${job})
        string(APPEND finished /entry.txt)
      endif()
      if(NOT EXISTS "${finished}" AND NOT EXISTS "${work}/${job}.error")
        run_job()
      endif()
      file(LOCK "${locks}/${key}" RELEASE RESULT_VARIABLE ignored)
    endforeach()
  endforeach()
endfunction()

# Removes the work folders of runs that were killed: those that were locked once, and are no more.
function(sweep)
  file(LOCK "${work}/running")
  file(TOUCH "${work}/started")
  cmake_path(GET work PARENT_PATH parent)
  string(REGEX REPLACE "([[*?])" "[\\1]" pattern "${parent}")
  file(GLOB markers "${pattern}/*/started")
  list(REMOVE_ITEM markers "${work}/started")
  foreach(marker IN LISTS markers)
    cmake_path(GET marker PARENT_PATH other)
    # In a child, since CMake cannot survive a lock file that vanishes.
    execute_process(
      COMMAND "${CMAKE_COMMAND}" -Drole=sweeper "-Dother=${other}" -P "${work}/transfer.cmake"
      ERROR_QUIET
    )
  endforeach()
endfunction()

if(role STREQUAL "connection")
  download_pieces()
elseif(role STREQUAL "lane")
  run_lane()
elseif(role STREQUAL "sweeper")
  file(LOCK "${other}/running" TIMEOUT 0 RESULT_VARIABLE refused)
  if(NOT refused AND EXISTS "${other}/started")
    file(REMOVE_RECURSE "${other}")
  endif()
else()
  sweep()
  if(last_job LESS last_lane)
    set(last_lane ${last_job})
  endif()
  run_side_by_side(${last_lane} -Drole=lane)
  file(REMOVE "${work}/started")
endif()
