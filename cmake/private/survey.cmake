# Describes the project's targets for the probe, which decides what they mean.
include_guard(GLOBAL)

# Defines _cudaredist_record(), which adds the caller's `target` to the survey, with the properties
# given and the two fields that the caller sets. A loop over them would slow a large project down.
function(_cudaredist_define_record)
  string(ASCII 30 record_start)
  string(ASCII 31 field_start)
  list(
    TRANSFORM ARGV
    REPLACE "^.+$" [[get_property(_cudaredist_\0 TARGET ${target} PROPERTY \0)]]
    OUTPUT_VARIABLE reads
  )
  set(fields ${ARGV} HAS_CUDA_SOURCES FILES)
  list(TRANSFORM fields REPLACE "^.+$" [[\0=${_cudaredist_\0}]])
  list(JOIN reads "\n" reads)
  list(JOIN fields "${field_start}" fields)
  cmake_language(
    EVAL CODE
      "function(_cudaredist_record)
        ${reads}
        set_property(GLOBAL APPEND_STRING PROPERTY _cudaredist_survey \"${record_start}NAME=\${target}${field_start}${fields}\")
        set_property(GLOBAL APPEND PROPERTY _cudaredist_links \"\${_cudaredist_LINK_LIBRARIES};\${_cudaredist_INTERFACE_LINK_LIBRARIES}\")
      endfunction()"
  )
endfunction()

_cudaredist_define_record(
  TYPE IMPORTED ALIASED_TARGET CUDA_ARCHITECTURES CUDA_RUNTIME_LIBRARY
  LINK_LIBRARIES INTERFACE_LINK_LIBRARIES INCLUDE_DIRECTORIES INTERFACE_INCLUDE_DIRECTORIES
  COMPILE_OPTIONS INTERFACE_COMPILE_OPTIONS LINK_DIRECTORIES INTERFACE_LINK_DIRECTORIES
  LINK_OPTIONS INTERFACE_LINK_OPTIONS COMPILE_FLAGS LINK_FLAGS BUILD_RPATH
)

# get_property() unsets its variable for a property that is not set, and a cache entry of that name would
# show through. Hence the long names.
function(_cudaredist_describe target)
  set(_cudaredist_HAS_CUDA_SOURCES "")
  set(_cudaredist_FILES "")
  get_property(_cudaredist_sources TARGET ${target} PROPERTY SOURCES)
  if("${_cudaredist_sources}" MATCHES "\\.cu(;|>|$)")
    set(_cudaredist_HAS_CUDA_SOURCES TRUE)
  elseif("${_cudaredist_sources}" STREQUAL "")
    get_property(_cudaredist_configurations TARGET ${target} PROPERTY IMPORTED_CONFIGURATIONS)
    string(TOUPPER "${_cudaredist_configurations}" _cudaredist_configurations)
    list(TRANSFORM _cudaredist_configurations PREPEND _)
    foreach(suffix IN LISTS _cudaredist_configurations ITEMS "")
      get_property(_cudaredist_location TARGET ${target} PROPERTY IMPORTED_LOCATION${suffix})
      get_property(_cudaredist_import_library TARGET ${target} PROPERTY IMPORTED_IMPLIB${suffix})
      list(APPEND _cudaredist_FILES ${_cudaredist_location} ${_cudaredist_import_library})
    endforeach()
  endif()
  _cudaredist_record()
endfunction()

# Describes the targets given, and all that they link and this directory can see.
function(_cudaredist_describe_all)
  set(names "${ARGN}")
  while(NOT names STREQUAL "")
    list(REMOVE_DUPLICATES names)
    list(FILTER names EXCLUDE REGEX "^CUDARedist::")
    foreach(name IN LISTS names)
      if(TARGET "${name}" AND NOT DEFINED "_cudaredist_seen_${name}")
        set("_cudaredist_seen_${name}" TRUE)
        _cudaredist_describe("${name}")
      endif()
    endforeach()
    # Any word may be a target, inside a generator expression too.
    get_property(links GLOBAL PROPERTY _cudaredist_links)
    set_property(GLOBAL PROPERTY _cudaredist_links "")
    string(REGEX MATCHALL "[A-Za-z0-9_.+-]+(::[A-Za-z0-9_.+-]+)*" names "${links}")
  endwhile()
endfunction()

# Lists the targets in `directory` and below, and adds a record of each directory's flags.
function(_cudaredist_list_targets directory out)
  get_directory_property(found DIRECTORY "${directory}" BUILDSYSTEM_TARGETS)
  string(ASCII 30 record)
  string(ASCII 31 field_start)
  string(APPEND record "TARGETS=${found}")
  foreach(
    name
    IN
    ITEMS C CXX CUDA EXE_LINKER SHARED_LINKER MODULE_LINKER
  )
    get_directory_property(flags DIRECTORY "${directory}" DEFINITION CMAKE_${name}_FLAGS)
    string(APPEND record "${field_start}${name}=${flags}")
  endforeach()
  set_property(GLOBAL APPEND_STRING PROPERTY _cudaredist_survey "${record}")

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
