# The library and its two programs. On its own, this folder is what the module builds when it has no
# probe: then it makes only the probe, as quickly as it can.
cmake_minimum_required(VERSION 3.24...4.5)
include(cmake/version.cmake)
project(CUDARedistProbe VERSION ${CUDAREDIST_VERSION} LANGUAGES CXX)
include(cmake/dependencies.cmake)

option(
  CUDAREDIST_STATIC_RUNTIME
  "Link the C++ runtime statically, which starts faster and runs anywhere"
  ON
)

cudaredist_dependency(fmt)
cudaredist_dependency(nlohmann_json)

# The download script travels inside the programs, so that they need no files beside them.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS redist/transfer.cmake)
file(READ redist/transfer.cmake script)
file(
  CONFIGURE
  OUTPUT generated/transfer_script.h
  @ONLY
  CONTENT
    "#pragma once\ninline constexpr const char* transfer_script = R\"script(@script@)script\";\n"
)

if(WIN32)
  set(system base/system_windows.cpp)
else()
  set(system base/system_posix.cpp)
endif()
set(
  foundation
  base/binary.cpp
  base/files.cpp
  base/genex.cpp
  base/journal.cpp
  base/macros.cpp
  base/path.cpp
  base/runner.cpp
  base/text.cpp
  base/variables.cpp
  base/version.cpp
  catalog/component_rows.cpp
  catalog/components.cpp
  catalog/headers.cpp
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
  discover/project.cpp
  discover/records.cpp
  discover/sources.cpp
  discover/survey.cpp
  discover/toolkit.cpp
  discover/version_json.cpp
  redist/json_record.cpp
  redist/lock_file.cpp
  redist/manifest.cpp
)
set(
  decisions
  select/advice.cpp
  select/bindings.cpp
  select/choose.cpp
  select/judge.cpp
  select/request.cpp
  select/search_order.cpp
  select/shadow.cpp
  check/architectures.cpp
  check/diagnosis.cpp
  check/driver.cpp
  check/environment.cpp
  check/host_compiler.cpp
  check/loader.cpp
  check/project_use.cpp
  check/versions.cpp
  redist/cache.cpp
  redist/downloader.cpp
  redist/fetch.cpp
  redist/mirror.cpp
  redist/plan.cpp
  emit/cmake_properties.cpp
  emit/cmake_results.cpp
  emit/cmake_targets.cpp
  emit/driver_stub.cpp
  emit/fence.cpp
  emit/link_line.cpp
  emit/link_tree.cpp
  emit/report.cpp
  emit/table.cpp
  emit/view.cpp
  emit/view_links.cpp
  app/inputs.cpp
  app/module_actions.cpp
  app/module_call.cpp
  app/replay.cpp
)
add_library(cudaredist_core STATIC ${system} ${foundation} ${decisions})
target_include_directories(cudaredist_core PUBLIC . PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
target_compile_features(cudaredist_core PUBLIC cxx_std_17)
target_compile_definitions(
  cudaredist_core
  PUBLIC
    CUDAREDIST_VERSION="${CUDAREDIST_VERSION}"
    "$<$<BOOL:${WIN32}>:NOMINMAX;_CRT_SECURE_NO_WARNINGS>"
)
target_compile_options(cudaredist_core PUBLIC "$<$<CXX_COMPILER_ID:MSVC>:/utf-8;/bigobj>")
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

# Fewer pages to fault in: start-up is a third of the probe's time.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_compile_options(cudaredist_core PUBLIC -ffunction-sections -fdata-sections)
  target_link_options(cudaredist_core INTERFACE LINKER:--gc-sections)
endif()

add_executable(cudaredist-probe app/probe_main.cpp)
target_link_libraries(cudaredist-probe PRIVATE cudaredist_core)

# Parsing the standard headers is most of the work, so two large units beat sixty small ones.
set_target_properties(cudaredist_core PROPERTIES UNITY_BUILD_MODE GROUP)
set_source_files_properties(${foundation} PROPERTIES UNITY_GROUP foundation)
set_source_files_properties(${decisions} PROPERTIES UNITY_GROUP decisions)
if(PROJECT_IS_TOP_LEVEL)
  set_target_properties(cudaredist_core PROPERTIES UNITY_BUILD ON)
  # Most of the speed of -O2, for half of its compile time.
  target_compile_options(cudaredist_core PUBLIC "$<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-Og>")
  set_target_properties(
    cudaredist-probe
    PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${CMAKE_BINARY_DIR}/out>"
  )
  return()
endif()

cudaredist_dependency(CLI11)
set(
  for_people
  check/built_binary.cpp
  check/test_build.cpp
  emit/flags.cpp
  emit/json.cpp
  emit/listings.cpp
  emit/tool_environment.cpp
  redist/features.cpp
  redist/matrix.cpp
)
target_sources(cudaredist_core PRIVATE ${for_people})
set_source_files_properties(${for_people} PROPERTIES UNITY_GROUP for_people)
add_executable(
  cudaredist
  app/archive_commands.cpp
  app/command_main.cpp
  app/options.cpp
  app/toolkit_commands.cpp
)
target_link_libraries(cudaredist PRIVATE cudaredist_core cudaredist_CLI11)
