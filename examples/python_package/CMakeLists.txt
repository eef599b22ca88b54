cmake_minimum_required(VERSION 3.24)
project(gpu_square LANGUAGES CXX)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
# The runtime is static, so that the extension outlives the build environment.
find_package(CUDARedist REQUIRED COMPONENTS nvcc cudart_static)
enable_language(CUDA)

python_add_library(gpu_square MODULE WITH_SOABI gpu_square.cu)
install(TARGETS gpu_square DESTINATION .)
