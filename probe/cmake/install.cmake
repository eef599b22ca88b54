# The module finds the probe by relative path, so these folders are fixed.
install(TARGETS cudaredist-probe cudaredist-probe-full DESTINATION libexec/cudaredist)
install(DIRECTORY cmake/ DESTINATION share/cmake/CUDARedist)
install(FILES LICENSE DESTINATION share/doc/cudaredist RENAME copyright)
foreach(library IN ITEMS fmt nlohmann_json CLI11)
  get_target_property(license cudaredist_${library} CUDAREDIST_LICENSE)
  if(EXISTS "${license}")
    install(FILES "${license}" DESTINATION share/doc/cudaredist RENAME LICENSE.${library})
  endif()
endforeach()

if(SKBUILD)
  # The program itself, since a Python launcher would take ten times as long to start.
  install(TARGETS cudaredist DESTINATION "${SKBUILD_SCRIPTS_DIR}")
  file(
    CONFIGURE
    OUTPUT __init__.py
    CONTENT [["""The install prefix of CUDARedist's CMake module."""]]
  )
  install(FILES "${PROJECT_BINARY_DIR}/__init__.py" DESTINATION .)
  # CMake looks in the environments on PATH, but not in their site-packages.
  set(signpost "${SKBUILD_DATA_DIR}/share/cmake/CUDARedist")
  install(
    FILES probe/cmake/wheel_signpost.cmake
    DESTINATION "${signpost}"
    RENAME CUDARedistConfig.cmake
  )
  install(FILES cmake/CUDARedistConfigVersion.cmake DESTINATION "${signpost}")
else()
  install(TARGETS cudaredist DESTINATION bin)
  install(FILES docs/cudaredist.1 DESTINATION share/man/man1)
endif()
