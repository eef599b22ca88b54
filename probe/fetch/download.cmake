# The part of transfer.cmake that brings a job's file from the mirror.

# Makes one request, and sets curl's `code` and `reason`, and the server's status line in `answer`.
# Further arguments go to file(DOWNLOAD).
function(request file)
  set(authorities "")
  foreach(variable IN ITEMS CURL_CA_BUNDLE SSL_CERT_FILE)
    if(EXISTS "$ENV{${variable}}")
      set(authorities TLS_CAINFO "$ENV{${variable}}")
    endif()
  endforeach()
  set(login HTTPHEADER "Accept: */*")
  if(NOT "$ENV{CUDAREDIST_TRANSFER_CREDENTIALS}" STREQUAL "")
    string(REPLACE ";" "\\;" secret "$ENV{CUDAREDIST_TRANSFER_CREDENTIALS}")
    set(login USERPWD "${secret}")
  endif()
  # The log has the credentials in it, so only the status line leaves this function.
  file(
    DOWNLOAD "${source}$ENV{CUDAREDIST_TRANSFER_QUERY}"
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
  foreach(name IN ITEMS code reason answer)
    set(${name} "${${name}}" PARENT_SCOPE)
  endforeach()
endfunction()

# Requests the job's source until a failure looks lasting, and sets `error` and `received`.
# With `resumable`, the start of the range that the further arguments give is a success too.
function(download file resumable)
  foreach(pause IN ITEMS 0.3 1 3 none)
    # Of CMake's two limits, only this one covers connecting. It also ends a healthy transfer.
    request("${file}" TIMEOUT ${patience} ${ARGN})
    file(SIZE "${file}" received)
    if(code EQUAL 28 AND received GREATER 0 AND resumable)
      set(code 0)
    elseif(code EQUAL 28 AND received GREATER 0)
      request("${file}")
      file(SIZE "${file}" received)
    endif()
    set(error "")
    if(code EQUAL 0)
      break()
    elseif(answer MATCHES " (404|410)$")
      set(error "is not there (HTTP ${CMAKE_MATCH_1}).")
      note_cause(missing)
      break()
    elseif(answer MATCHES " ([45]..)$")
      set(error "was refused (HTTP ${CMAKE_MATCH_1}).")
      if(answer MATCHES " 403$")
        note_cause(forbidden)
      endif()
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
  set(received ${received} PARENT_SCOPE)
endfunction()

# One connection's share of a large file. Each piece is named for the offset where it starts.
function(download_pieces)
  describe_job()
  math(EXPR step "${last_connection} + 1")
  math(EXPR count "${last_piece} + 1")
  foreach(piece RANGE ${index} ${last_piece} ${step})
    math(EXPR first "${size} * ${piece} / ${count}")
    math(EXPR last "${size} * (${piece} + 1) / ${count} - 1")
    while(first LESS_EQUAL last AND NOT EXISTS "${folder}/failed")
      download("${folder}/piece-${first}" TRUE RANGE_START ${first} RANGE_END ${last})
      if(NOT error AND received EQUAL 0)
        set(error "could not be downloaded: the server sent an empty piece.")
      endif()
      if(error)
        file(WRITE "${folder}/failed" "${error}")
      endif()
      math(EXPR first "${first} + ${received}")
    endwhile()
  endforeach()
endfunction()

function(join_pieces file)
  set(offset 0)
  while(EXISTS "${folder}/piece-${offset}")
    list(APPEND pieces piece-${offset})
    file(SIZE "${folder}/piece-${offset}" length)
    math(EXPR offset "${offset} + ${length}")
  endwhile()
  execute_process(
    COMMAND "${CMAKE_COMMAND}" -E cat ${pieces}
    WORKING_DIRECTORY "${folder}"
    OUTPUT_FILE "${file}"
    ERROR_QUIET
  )
  list(TRANSFORM pieces PREPEND "${folder}/")
  file(REMOVE ${pieces})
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
      note_cause(missing)
    endif()
  elseif(last_piece EQUAL 0)
    download("${file}" FALSE)
  else()
    # A server that knows no ranges answers this with the whole file.
    download("${file}" FALSE RANGE_START 0 RANGE_END 0)
    if(NOT error AND received EQUAL 1)
      run_side_by_side(${last_connection} -Drole=connection -Djob=${job})
      if(EXISTS "${folder}/failed")
        file(READ "${folder}/failed" error)
      else()
        join_pieces("${file}")
      endif()
    endif()
  endif()
  set(error "${error}" PARENT_SCOPE)
endfunction()
