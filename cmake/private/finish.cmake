# Runs at the end of the configure, in a function's scope, when targets, flags and compilers are final.

get_property(roots GLOBAL PROPERTY _cudaredist_roots)
get_cmake_property(languages ENABLED_LANGUAGES)
get_property(overriding GLOBAL PROPERTY _cudaredist_overriding)
if(NOT roots AND NOT overriding AND NOT "CUDA" IN_LIST languages)
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/survey.cmake")
set(survey_file "${CMAKE_BINARY_DIR}/_cudaredist/survey.txt")
_cudaredist_write_survey("${survey_file}")
get_property(wants_nvcc GLOBAL PROPERTY _cudaredist_wants_nvcc)
get_property(product_dirs GLOBAL PROPERTY _cudaredist_product_dirs)
get_cmake_property(settings VARIABLES)
list(
  FILTER settings
  INCLUDE
  REGEX "^CMAKE_([A-Z]+_IMPLICIT_(INCLUDE|LINK)_DIRECTORIES|SKIP_RPATH)$"
)
_cudaredist_require(finish survey_file wants_nvcc product_dirs ${settings})
