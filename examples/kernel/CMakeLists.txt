# A kernel, compiled by the nvcc of the toolkit that find_package chose.
cmake_minimum_required(VERSION 3.24)
project(kernel LANGUAGES CXX)

find_package(CUDARedist REQUIRED COMPONENTS nvcc cudart_static)
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  # CUDA 13 no longer has 70, and CUDA 11 does not yet have 120.
  cudaredist_filter_architectures(CMAKE_CUDA_ARCHITECTURES 70-real 80-real 90 120)
endif()
enable_language(CUDA)

add_executable(kernel main.cu)
