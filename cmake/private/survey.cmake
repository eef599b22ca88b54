# Describes the project's targets for the probe, which decides what they mean.
include_guard(GLOBAL)

# Adds a record for `target` to the survey, and sets `links` to the text of what it links.
function(_cudaredist_describe target)
  string(ASCII 30 record)
  string(ASCII 31 separator)
  string(APPEND record "NAME=${target}")
  set(links "")
  foreach(property IN LISTS properties)
    get_property(value TARGET ${target} PROPERTY ${property})
    if(DEFINED value)
      string(APPEND record "${separator}${property}=${value}")
      if(property MATCHES "LINK_LIBRARIES$")
        string(APPEND links "${value};")
      endif()
    endif()
  endforeach()

  get_property(sources TARGET ${target} PROPERTY SOURCES)
  if(sources MATCHES "\\.cu(;|>|$)")
    string(APPEND record "${separator}HAS_CUDA_SOURCES=TRUE")
  elseif(NOT sources)
    get_property(configurations TARGET ${target} PROPERTY IMPORTED_CONFIGURATIONS)
    string(TOUPPER "${configurations}" configurations)
    list(TRANSFORM configurations PREPEND _)
    string(APPEND record "${separator}FILES=")
    foreach(suffix IN LISTS configurations ITEMS "")
      get_property(location TARGET ${target} PROPERTY IMPORTED_LOCATION${suffix})
      get_property(import_library TARGET ${target} PROPERTY IMPORTED_IMPLIB${suffix})
      string(APPEND record "${location};${import_library};")
    endforeach()
  endif()
  set_property(GLOBAL APPEND_STRING PROPERTY _cudaredist_survey "${record}")
  set(links "${links}" PARENT_SCOPE)
endfunction()

# Describes the targets given, and all that they link and this directory can see.
function(_cudaredist_describe_all)
  set(
    passed_on
    LINK_LIBRARIES
    INCLUDE_DIRECTORIES
    COMPILE_OPTIONS
    LINK_DIRECTORIES
    LINK_OPTIONS
  )
  list(TRANSFORM passed_on PREPEND INTERFACE_ OUTPUT_VARIABLE properties)
  list(APPEND properties ${passed_on} TYPE IMPORTED ALIASED_TARGET)
  list(APPEND properties CUDA_ARCHITECTURES CUDA_RUNTIME_LIBRARY)

  set(names "${ARGN}")
  while(NOT names STREQUAL "")
    list(REMOVE_DUPLICATES names)
    list(FILTER names EXCLUDE REGEX "^CUDARedist::")
    foreach(name IN LISTS names)
      if(TARGET "${name}" AND NOT DEFINED "seen_${name}")
        set("seen_${name}" TRUE)
        _cudaredist_describe("${name}")
        set_property(GLOBAL APPEND_STRING PROPERTY _cudaredist_links "${links}")
      endif()
    endforeach()
    # Any word may be a target, inside a generator expression too.
    get_property(links GLOBAL PROPERTY _cudaredist_links)
    set_property(GLOBAL PROPERTY _cudaredist_links "")
    string(REGEX MATCHALL "[A-Za-z0-9_.+-]+(::[A-Za-z0-9_.+-]+)*" names "${links}")
  endwhile()
endfunction()

# Runs at the end of a subdirectory, since nobody can see its imported targets afterwards.
function(_cudaredist_survey_subdirectory)
  get_directory_property(imported IMPORTED_TARGETS)
  list(FILTER imported EXCLUDE REGEX "^CUDARedist::")
  if(imported)
    get_directory_property(built BUILDSYSTEM_TARGETS)
    _cudaredist_describe_all(${built} ${imported})
  endif()
endfunction()

function(_cudaredist_list_targets directory out)
  get_directory_property(found DIRECTORY "${directory}" BUILDSYSTEM_TARGETS)
  get_directory_property(children DIRECTORY "${directory}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    _cudaredist_list_targets("${child}" below)
    list(APPEND found ${below})
  endforeach()
  set(${out} "${found}" PARENT_SCOPE)
endfunction()

# A file, since a large project's survey does not fit on a command line.
function(_cudaredist_write_survey file)
  _cudaredist_list_targets("${CMAKE_BINARY_DIR}" targets)
  _cudaredist_describe_all(${targets})
  get_property(survey GLOBAL PROPERTY _cudaredist_survey)
  set(before "")
  if(EXISTS "${file}")
    file(READ "${file}" before)
  endif()
  # While the file is unchanged, the probe replays its answer.
  if(NOT before STREQUAL "${survey}")
    file(WRITE "${file}" "${survey}")
  endif()
endfunction()
