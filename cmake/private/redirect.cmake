# _cudaredist_redirect(<name> <file>)
#
# Makes find_package(<name>) read <file>, which is relative to the module's folder, whatever the
# project's CMAKE_MODULE_PATH is. <name> is in lower case.
function(_cudaredist_redirect name file)
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH module_dir)
  set(start "${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${name}")
  # The path goes through a property, since it could have characters that mean something in code.
  set_property(GLOBAL PROPERTY _cudaredist_redirect_${name} "${module_dir}/${file}")
  file(
    WRITE "${start}-config.cmake"
    "get_property(_cudaredist_file GLOBAL PROPERTY _cudaredist_redirect_${name})\n"
    "include(\"\${_cudaredist_file}\")\n"
    "unset(_cudaredist_file)\n"
  )
  file(COPY_FILE "${module_dir}/CUDARedistConfigVersion.cmake" "${start}-config-version.cmake")
endfunction()
