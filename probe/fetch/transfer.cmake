# Downloads, verifies and unpacks the jobs in plan.cmake. The probe and the command carry this script
# inside them, and run it in a work folder of their own.
#
# It starts itself again to work side by side: a few lanes share the jobs, and a few connections
# share the pieces of a large file. Job N ends with its destination in place, or with N.error.
cmake_minimum_required(VERSION 3.24)

set(work "${CMAKE_CURRENT_LIST_DIR}")
include("${work}/plan.cmake")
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

# Sets `error`. Further arguments go to file(DOWNLOAD).
function(download url file)
  set(authorities "")
  foreach(variable IN ITEMS CURL_CA_BUNDLE SSL_CERT_FILE)
    if(EXISTS "$ENV{${variable}}")
      set(authorities TLS_CAINFO "$ENV{${variable}}")
    endif()
  endforeach()
  foreach(pause IN ITEMS 0.3 1 3 none)
    if("$ENV{CUDAREDIST_TRANSFER_CREDENTIALS}" STREQUAL "")
      set(login HTTPHEADER "Accept: */*")
    else()
      string(REPLACE ";" "\\;" secret "$ENV{CUDAREDIST_TRANSFER_CREDENTIALS}")
      set(login USERPWD "${secret}")
    endif()
    # The log has the credentials in it, so only the status line leaves this function.
    file(
      DOWNLOAD "${url}$ENV{CUDAREDIST_TRANSFER_QUERY}"
      "${file}"
      STATUS status
      LOG log
      INACTIVITY_TIMEOUT ${patience}
      TLS_VERIFY ON
      ${authorities}
      ${ARGN}
      ${login}
    )
    list(POP_FRONT status code reason)
    string(REGEX MATCHALL "HTTP/[0-9.]+ [0-9][0-9][0-9]" answers "${log}")
    list(POP_BACK answers answer)
    set(error "")
    if(code EQUAL 0)
      break()
    elseif(answer MATCHES " (404|410)$")
      set(error "is not there (HTTP ${CMAKE_MATCH_1}).")
      break()
    elseif(answer MATCHES " ([45]..)$")
      set(error "was refused (HTTP ${CMAKE_MATCH_1}).")
      if(NOT answer MATCHES " (408|429|5..)$")
        break()
      endif()
    else()
      string(REPLACE "\"" "" reason "${reason}")
      set(error "could not be downloaded: ${reason}.")
      if(code EQUAL 60) # An untrusted certificate does not pass with time.
        string(
          APPEND error
          "\nFix: if it is from your own authority, name that with SSL_CERT_FILE."
        )
        break()
      endif()
    endif()
    if(NOT pause STREQUAL "none")
      say("${name} ${error} Trying again.")
      execute_process(COMMAND "${CMAKE_COMMAND}" -E sleep ${pause})
    endif()
  endforeach()
  set(error "${error}" PARENT_SCOPE)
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

function(download_pieces)
  describe_job()
  math(EXPR step "${last_connection} + 1")
  math(EXPR count "${last_piece} + 1")
  foreach(piece RANGE ${index} ${last_piece} ${step})
    math(EXPR first "${size} * ${piece} / ${count}")
    math(EXPR last "${size} * (${piece} + 1) / ${count} - 1")
    download("${source}" "${folder}/piece-${piece}" RANGE_START ${first} RANGE_END ${last})
    if(error)
      file(WRITE "${folder}/failed" "${error}")
    endif()
    if(EXISTS "${folder}/failed")
      return()
    endif()
  endforeach()
endfunction()

# Brings the job's source to `file`, and sets `error`.
function(obtain file)
  set(error "")
  if(NOT source MATCHES "://")
    if(EXISTS "${source}")
      file(COPY_FILE "${source}" "${file}" RESULT result)
      if(NOT result STREQUAL "0")
        set(error "could not be copied: ${result}.")
      endif()
    else()
      set(error "is not there.")
    endif()
  elseif(NOT sha256)
    # A manifest is small and comes first, and only this limit covers connecting.
    download("${source}" "${file}" TIMEOUT ${patience})
  elseif(last_piece EQUAL 0)
    download("${source}" "${file}")
  else()
    # A server that knows no ranges answers this with the whole file.
    download("${source}" "${file}" RANGE_START 0 RANGE_END 0)
    file(SIZE "${file}" received)
    if(NOT error AND received EQUAL 1)
      run_side_by_side(${last_connection} -Drole=connection -Djob=${job})
      if(EXISTS "${folder}/failed")
        file(READ "${folder}/failed" error)
      else()
        foreach(piece RANGE ${last_piece})
          list(APPEND pieces piece-${piece})
        endforeach()
        execute_process(
          COMMAND "${CMAKE_COMMAND}" -E cat ${pieces}
          WORKING_DIRECTORY "${folder}"
          OUTPUT_FILE "${file}"
          ERROR_QUIET
        )
        list(TRANSFORM pieces PREPEND "${folder}/")
        file(REMOVE ${pieces})
      endif()
    endif()
  endif()
  set(error "${error}" PARENT_SCOPE)
endfunction()

# Sets `error` if unpacking `listing`, the output of "tar tv", could reach outside its folder.
function(check_members listing)
  string(REGEX REPLACE "[][;]" "_" listing "${listing}")
  string(REPLACE "\\" "/" listing "${listing}")
  string(REGEX MATCHALL "[^\r\n]+" lines "${listing}")
  set(links "")
  set(reached "")
  foreach(line IN LISTS lines)
    set(error "has a member that leaves its folder, or is no plain file: ${line}" PARENT_SCOPE)
    if(
      NOT
        line MATCHES "^([-dlh]).* [0-9]+ +[^ ]+ +([0-9][0-9]:[0-9][0-9]|[0-9][0-9][0-9][0-9]) (.+)$"
    )
      return()
    endif()
    set(type "${CMAKE_MATCH_1}")
    set(member "${CMAKE_MATCH_3}")
    set(checked "${line}")
    if(type STREQUAL "l" AND member MATCHES "^(.+) -> ((\\.\\.?/)*)(.+)$")
      # A link may climb only first, and no higher than it is deep.
      set(member "${CMAKE_MATCH_1}")
      set(climb "${CMAKE_MATCH_2}")
      string(REPLACE " -> ${climb}" " -> " checked "${line}")
      cmake_path(SET target NORMALIZE "${member}/../${climb}x")
      if(target MATCHES "^\\.\\./" OR member MATCHES " -> ")
        return()
      endif()
      cmake_path(SET link NORMALIZE "${member}")
      list(APPEND links "${link}/")
    elseif(member MATCHES "^(.+) link to (.+)$")
      set(member "${CMAKE_MATCH_1}")
      cmake_path(SET target NORMALIZE "${CMAKE_MATCH_2}")
      string(APPEND reached "\n${target}/")
    endif()
    if(checked MATCHES "[ /]\\.\\.([ /]|$)| /| [A-Za-z]:")
      return()
    endif()
    cmake_path(SET member NORMALIZE "${member}")
    string(APPEND reached "\n${member}")
  endforeach()
  string(TOLOWER "${reached}" reached)
  foreach(link IN LISTS links)
    string(TOLOWER "${link}" link)
    string(FIND "${reached}" "\n${link}" position)
    if(NOT position EQUAL -1)
      set(error "has a member that could leave its folder through the link ${link}" PARENT_SCOPE)
      return()
    endif()
  endforeach()
  set(error "" PARENT_SCOPE)
endfunction()

# Verifies `file` and unpacks it into `entry`, and sets `error`.
function(unpack file entry)
  file(SHA256 "${file}" actual)
  if(NOT actual STREQUAL sha256)
    file(SIZE "${file}" received)
    set(error "has the SHA-256 ${actual}, but must have ${sha256}.")
    if(received LESS size)
      string(
        APPEND error
        " It has only ${received} of ${size} bytes: the mirror's file is cut short, or the disk is full."
      )
    endif()
    set(error "${error}" PARENT_SCOPE)
    return()
  endif()
  # CMake's tar follows ".." and links wherever they lead, so look before unpacking.
  # That locale gives English dates, and can spell every name.
  set(ENV{LC_ALL} C.UTF-8)
  execute_process(
    COMMAND "${CMAKE_COMMAND}" -E tar tvf "${file}"
    OUTPUT_VARIABLE listing
    ERROR_VARIABLE complaint
    RESULT_VARIABLE result
  )
  if(result EQUAL 0)
    check_members("${listing}")
    if(error)
      set(error "${error}" PARENT_SCOPE)
      return()
    endif()
    file(MAKE_DIRECTORY "${entry}/files")
    execute_process(
      COMMAND "${CMAKE_COMMAND}" -E tar xf "${file}"
      WORKING_DIRECTORY "${entry}/files"
      ERROR_VARIABLE complaint
      RESULT_VARIABLE result
    )
  endif()
  # A full disk is only a warning to it.
  if(NOT result EQUAL 0 OR NOT complaint STREQUAL "")
    string(REGEX MATCH "[^\n]*" complaint "${complaint}")
    set(error "could not be unpacked. Is the disk full? ${complaint}" PARENT_SCOPE)
    return()
  endif()
  file(REMOVE "${file}")
  file(WRITE "${entry}/entry.txt" "${name}\n")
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
