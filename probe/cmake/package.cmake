# cpack makes the .tar.gz and the .deb; the target package_source makes the source archive.
set(CPACK_PACKAGE_NAME cudaredist)
set(CPACK_PACKAGE_VENDOR "The CUDARedist maintainers")
set(CPACK_PACKAGE_CONTACT "${CPACK_PACKAGE_VENDOR}")
set(
  CPACK_PACKAGE_DESCRIPTION
  "A CMake module and a command that find, check and fetch CUDA toolkits."
)
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
string(
  TOLOWER "cudaredist-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}"
  CPACK_PACKAGE_FILE_NAME
)
set(CPACK_STRIP_FILES ON)
set(CPACK_GENERATOR TGZ)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake (>= 3.24)")

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME "cudaredist-${PROJECT_VERSION}-source")
string(REGEX REPLACE "[][+.*()^$?]" "\\\\\\0" top "${PROJECT_SOURCE_DIR}")
string(REGEX REPLACE "[][+.*()^$?]" "\\\\\\0" binary "${PROJECT_BINARY_DIR}")
set(
  CPACK_SOURCE_IGNORE_FILES
  "^${top}/(build|dist|\\.git|CMakeUserPresets\\.json)(/|$)"
  "^${binary}/"
  "/__pycache__/"
  "^${top}/\\.[a-z]+_cache/"
)
foreach(library IN ITEMS fmt nlohmann_json)
  get_target_property(CPACK_${library}_HEADERS cudaredist_${library} CUDAREDIST_HEADERS)
  get_target_property(CPACK_${library}_LICENSE cudaredist_${library} CUDAREDIST_LICENSE)
endforeach()
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/add_third_party.cmake")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
