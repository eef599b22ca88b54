include_guard(GLOBAL)

# _cudaredist_promote(<namespace>)
#
# In a call with GLOBAL, gives that scope to the targets that an earlier call made in this directory.
function(_cudaredist_promote namespace)
  # No variable tells of that keyword, but a new imported target takes its scope from it.
  get_directory_property(targets IMPORTED_TARGETS)
  list(LENGTH targets count)
  string(SHA1 unique "${CMAKE_CURRENT_BINARY_DIR} ${count}")
  add_library(CUDARedist::_scope_${unique} INTERFACE IMPORTED)
  _cudaredist_get(global TARGET CUDARedist::_scope_${unique} PROPERTY IMPORTED_GLOBAL)
  if(global)
    list(FILTER targets INCLUDE REGEX "^${namespace}::")
    set_property(TARGET ${targets} PROPERTY IMPORTED_GLOBAL TRUE)
  endif()
endfunction()
