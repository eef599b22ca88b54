include_guard(GLOBAL)
include(FindPackageHandleStandardArgs)

# _cudaredist_not_found(<package>) reports _cudaredist_failure in find_package's own way.
function(_cudaredist_not_found package)
  # Indented lines are not reflowed.
  string(REPLACE "\n" "\n  " reason "\n${_cudaredist_failure}")
  if(_cudaredist_in_config)
    set(${package}_NOT_FOUND_MESSAGE "${reason}" PARENT_SCOPE)
    return()
  endif()
  # That command splits its arguments at semicolons, and reads them as code once more.
  string(REPLACE ";" "\\;" reason "${reason}")
  set(${package}_ROOT_DIR "")
  find_package_handle_standard_args(
    ${package}
    REQUIRED_VARS ${package}_ROOT_DIR HANDLE_VERSION_RANGE
    NAME_MISMATCHED
    REASON_FAILURE_MESSAGE "${reason}"
  )
endfunction()
