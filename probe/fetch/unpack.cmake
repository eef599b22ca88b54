# The part of transfer.cmake that verifies an archive and unpacks it.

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

# Turns a .tar.xz into a plain tar, which can be listed and unpacked without decompressing it twice.
# Any other file, and any file on a machine without xz, stays as it is. A zip has its own list.
function(decompress file)
  set(ENV{XZ_DEFAULTS} --threads=0)
  unset(ENV{XZ_OPT})
  execute_process(
    COMMAND xz -dc
    INPUT_FILE "${file}"
    OUTPUT_FILE "${file}.tar"
    ERROR_QUIET
    RESULT_VARIABLE result
  )
  if(result EQUAL 0)
    file(RENAME "${file}.tar" "${file}")
  endif()
  file(REMOVE "${file}.tar")
endfunction()

# Verifies `file` and unpacks it into `entry`, and sets `error`.
function(unpack file entry)
  file(SHA256 "${file}" actual)
  if(NOT actual STREQUAL sha256)
    note_cause(hash)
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
  decompress("${file}")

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
