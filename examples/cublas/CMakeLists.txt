# Shared libraries. In the build tree the program loads the very files that it was linked with.
cmake_minimum_required(VERSION 3.24)
project(cublas LANGUAGES CXX)

find_package(CUDARedist REQUIRED COMPONENTS cudart cublas)

add_executable(cublas main.cpp)
target_link_libraries(cublas PRIVATE CUDARedist::cublas CUDARedist::cudart)
