cudaredist_dependency(Catch2)

add_library(made_up_toolkits STATIC made_up/made_up.cpp)
target_include_directories(made_up_toolkits PUBLIC .)
target_link_libraries(made_up_toolkits PUBLIC cudaredist_core)
add_executable(lay_out made_up/main.cpp)
target_link_libraries(lay_out PRIVATE made_up_toolkits)

add_executable(
  unit_tests
  unit/base_test.cpp
  unit/binary_test.cpp
  unit/cases_test.cpp
  unit/catalog_test.cpp
  unit/main.cpp
  unit/manifest_test.cpp
  unit/property_test.cpp
  unit/readers_test.cpp
  unit/reference_test.cpp
)
target_link_libraries(unit_tests PRIVATE made_up_toolkits cudaredist_command cudaredist_Catch2)
target_compile_definitions(unit_tests PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
set_source_files_properties(unit/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
get_target_property(downloaded cudaredist_Catch2 CUDAREDIST_SOURCE)
if(EXISTS "${downloaded}/extras/catch_amalgamated.cpp")
  # Its one-file form compiles several times faster than its project.
  target_sources(unit_tests PRIVATE "${downloaded}/extras/catch_amalgamated.cpp")
  set_source_files_properties(
    "${downloaded}/extras/catch_amalgamated.cpp"
    PROPERTIES COMPILE_OPTIONS -w SKIP_UNITY_BUILD_INCLUSION ON
  )
  target_compile_definitions(unit_tests PRIVATE CATCH_AMALGAMATED_CUSTOM_MAIN)
endif()
add_test(NAME unit COMMAND unit_tests)

if(WIN32)
  add_executable(made_up_nvcc made_up/nvcc_main.cpp)
  target_link_libraries(made_up_nvcc PRIVATE cudaredist_core)
  add_dependencies(unit_tests made_up_nvcc)
endif()

if(CUDAREDIST_TEST_PYTHON)
  add_test(
    NAME module
    COMMAND "${CUDAREDIST_TEST_PYTHON}" -m pytest -n auto tests/module
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  )
  set_tests_properties(
    module
    PROPERTIES
      ENVIRONMENT
        "CUDAREDIST_TEST_PREFIX=${CMAKE_INSTALL_PREFIX};CUDAREDIST_TEST_LAY_OUT=$<TARGET_FILE:lay_out>"
  )
endif()

option(
  CUDAREDIST_BUILD_FUZZERS
  "Build the libFuzzer targets; needs clang and -fsanitize=fuzzer-no-link"
  OFF
)
if(CUDAREDIST_BUILD_FUZZERS)
  foreach(
    parser
    IN
    ITEMS elf pe version macros manifest lock_file request dependencies response sections
  )
    add_executable(fuzz_${parser} fuzz/fuzz.cpp)
    target_compile_definitions(fuzz_${parser} PRIVATE PARSER="${parser}")
    target_link_libraries(fuzz_${parser} PRIVATE cudaredist_full)
    target_link_options(fuzz_${parser} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()
