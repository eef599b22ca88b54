# The module finds the probe by relative path, so these folders are fixed.
set(command_dir bin)
if(SKBUILD)
  set(command_dir "${SKBUILD_SCRIPTS_DIR}")
endif()
install(TARGETS cudaredist DESTINATION "${command_dir}")
install(TARGETS cudaredist-probe DESTINATION libexec/cudaredist)
install(DIRECTORY cmake/ DESTINATION share/cmake/CUDARedist)
