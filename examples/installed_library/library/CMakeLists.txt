# A library whose export names CUDARedist's targets, and so has no path of any toolkit in it.
cmake_minimum_required(VERSION 3.24)
project(GpuInfo LANGUAGES CXX)

find_package(CUDARedist REQUIRED COMPONENTS cudart)

add_library(gpu_info STATIC gpu_info.cpp)
target_sources(gpu_info PUBLIC FILE_SET HEADERS FILES gpu_info.h)
target_link_libraries(gpu_info PUBLIC CUDARedist::cudart)

configure_file(GpuInfoConfig.cmake.in GpuInfoConfig.cmake @ONLY)
install(TARGETS gpu_info EXPORT GpuInfoTargets FILE_SET HEADERS)
install(EXPORT GpuInfoTargets NAMESPACE GpuInfo:: DESTINATION lib/cmake/GpuInfo)
install(FILES "${PROJECT_BINARY_DIR}/GpuInfoConfig.cmake" DESTINATION lib/cmake/GpuInfo)
