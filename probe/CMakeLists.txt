# The probe, the full probe and the command. On its own, this folder is what the module builds when
# it has no probe. It then asks for just one of the two probes.
cmake_minimum_required(VERSION 3.24...4.5)
include(../cmake/private/version.cmake)
project(CUDARedistProbe VERSION ${_cudaredist_version} LANGUAGES CXX)
include(cmake/dependencies.cmake)

option(
  CUDAREDIST_STATIC_RUNTIME
  "Link the C++ runtime statically, which starts faster and runs anywhere"
  ON
)

cudaredist_dependency(fmt)
cudaredist_dependency(nlohmann_json)

if(WIN32)
  set(system base/system_windows.cpp)
else()
  set(system base/system_posix.cpp)
endif()
set(
  reading
  base/binary.cpp
  base/fields.cpp
  base/files.cpp
  base/fix.cpp
  base/macros.cpp
  base/path.cpp
  base/runner.cpp
  base/sections.cpp
  base/table.cpp
  base/text.cpp
  base/variables.cpp
  base/version.cpp
  catalog/component_rows.cpp
  catalog/components.cpp
  catalog/headers.cpp
  catalog/layouts.cpp
  catalog/package_names.cpp
  catalog/packages.cpp
  catalog/platforms.cpp
  catalog/releases.cpp
  discover/context.cpp
  discover/inventory.cpp
  discover/layout_classic.cpp
  discover/layout_conda.cpp
  discover/layout_distribution.cpp
  discover/layout_hpc_sdk.cpp
  discover/layout_wheels.cpp
  discover/nvcc.cpp
  discover/places.cpp
  discover/prefix.cpp
  discover/product_copies.cpp
  discover/product_places.cpp
  discover/python.cpp
  discover/records.cpp
  discover/sources.cpp
  discover/system_libraries.cpp
  discover/target_platform.cpp
  discover/toolkit.cpp
  discover/typed_paths.cpp
  discover/version_json.cpp
)
set(
  deciding
  select/advice.cpp
  select/bindings.cpp
  select/choose.cpp
  select/judge.cpp
  select/package_advice.cpp
  select/request.cpp
  select/resolution.cpp
  select/search_order.cpp
  select/shadow.cpp
  check/architectures.cpp
  check/configure.cpp
  check/driver.cpp
  check/environment.cpp
  check/finding.cpp
  check/host_compiler.cpp
  check/versions.cpp
  stage/build_record.cpp
  stage/driver_stub.cpp
  stage/file_plan.cpp
  stage/folders.cpp
  stage/installation.cpp
  stage/link_needs.cpp
  stage/staging.cpp
  stage/view.cpp
  verify/command_line.cpp
  verify/compile_step.cpp
  verify/foreign.cpp
  verify/link_repair.cpp
  verify/link_step.cpp
  verify/step.cpp
  protocol/actions.cpp
  protocol/answer.cpp
  protocol/call.cpp
  protocol/language.cpp
  protocol/module_request.cpp
  protocol/results.cpp
  protocol/run_probe.cpp
  protocol/state.cpp
)
add_library(cudaredist_core STATIC ${system} ${reading} ${deciding})
target_include_directories(cudaredist_core PUBLIC .)
target_compile_features(cudaredist_core PUBLIC cxx_std_17)
target_compile_definitions(
  cudaredist_core
  PUBLIC
    CUDAREDIST_VERSION="${PROJECT_VERSION}"
    "$<$<BOOL:${WIN32}>:NOMINMAX;_CRT_SECURE_NO_WARNINGS>"
)
target_compile_options(
  cudaredist_core
  PUBLIC "$<$<CXX_COMPILER_ID:MSVC>:/utf-8;/bigobj;/permissive-;/Zc:lambda>"
)
target_link_libraries(cudaredist_core PUBLIC cudaredist_fmt cudaredist_nlohmann_json)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 9)
  target_link_libraries(cudaredist_core PUBLIC stdc++fs)
endif()

if(CUDAREDIST_STATIC_RUNTIME AND NOT MSVC AND NOT APPLE)
  include(CheckLinkerFlag)
  check_linker_flag(CXX -static CUDAREDIST_LINKS_STATIC)
  if(CUDAREDIST_LINKS_STATIC)
    target_link_options(cudaredist_core INTERFACE -static)
  else()
    check_linker_flag(CXX -static-libstdc++ CUDAREDIST_LINKS_STATIC_CXX)
    target_link_options(
      cudaredist_core
      INTERFACE "$<$<BOOL:${CUDAREDIST_LINKS_STATIC_CXX}>:-static-libstdc++;-static-libgcc>"
    )
  endif()
endif()

# A smaller program starts sooner, and the probe starts for every compile.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_compile_options(cudaredist_core PUBLIC -ffunction-sections -fdata-sections)
  target_link_options(cudaredist_core INTERFACE LINKER:--gc-sections)
endif()

add_executable(cudaredist-probe protocol/probe_main.cpp)
target_link_libraries(cudaredist-probe PRIVATE cudaredist_core)

# Downloads and the full report. The download scripts travel inside the programs.
set(text "#pragma once\n")
foreach(name IN ITEMS transfer download unpack)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS fetch/${name}.cmake)
  file(READ fetch/${name}.cmake script)
  string(
    APPEND text
    "inline constexpr const char* ${name}_script = R\"script(${script})script\";\n"
  )
endforeach()
file(CONFIGURE OUTPUT generated/transfer_script.h @ONLY CONTENT "@text@")
add_library(
  cudaredist_full
  STATIC
  fetch/cache.cpp
  fetch/downloader.cpp
  fetch/fetch.cpp
  fetch/json_record.cpp
  fetch/lock_file.cpp
  fetch/manifest.cpp
  fetch/mirror.cpp
  fetch/plan.cpp
  fetch/progress.cpp
  command/diagnosis.cpp
  command/doctor_checks.cpp
  command/gpus.cpp
  command/loader.cpp
  command/report.cpp
)
target_include_directories(cudaredist_full PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
target_link_libraries(cudaredist_full PUBLIC cudaredist_core)
add_executable(cudaredist-probe-full command/full_probe_main.cpp)
target_link_libraries(cudaredist-probe-full PRIVATE cudaredist_full)

# Parsing the standard headers is most of the work, so a few large units beat many small ones.
set_target_properties(cudaredist_core PROPERTIES UNITY_BUILD_MODE GROUP)
set_target_properties(cudaredist_full PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(${reading} PROPERTIES UNITY_GROUP reading)
set_source_files_properties(${deciding} PROPERTIES UNITY_GROUP deciding)
if(PROJECT_IS_TOP_LEVEL)
  set_target_properties(cudaredist_core cudaredist_full PROPERTIES UNITY_BUILD ON)
  # Most of the speed of -O2, for half of its compile time.
  target_compile_options(cudaredist_core PUBLIC "$<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-Og>")
  set_target_properties(
    cudaredist-probe
    cudaredist-probe-full
    PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${CMAKE_BINARY_DIR}/out>"
  )
  return()
endif()

cudaredist_dependency(CLI11)
add_library(
  cudaredist_command
  STATIC
  command/archive_commands.cpp
  command/built_binary.cpp
  command/flags.cpp
  command/json.cpp
  command/link_line.cpp
  command/listings.cpp
  command/load_order.cpp
  command/options.cpp
  command/provenance.cpp
  command/setup.cpp
  command/test_build.cpp
  command/tool_environment.cpp
  command/toolkit_commands.cpp
  command/wheel.cpp
  fetch/features.cpp
  fetch/matrix.cpp
)
set_target_properties(cudaredist_command PROPERTIES UNITY_BUILD_BATCH_SIZE 9)
target_link_libraries(cudaredist_command PUBLIC cudaredist_full PRIVATE cudaredist_CLI11)
add_executable(cudaredist command/command_main.cpp)
target_link_libraries(cudaredist PRIVATE cudaredist_command)
