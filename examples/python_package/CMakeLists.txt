cmake_minimum_required(VERSION 3.24)
project(gpu_square LANGUAGES CXX)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(CUDARedist REQUIRED COMPONENTS nvcc cublas)
enable_language(CUDA)

python_add_library(gpu_square MODULE WITH_SOABI gpu_square.cu)
# Once it is installed, the module finds cuBLAS in NVIDIA's wheel beside it.
target_link_libraries(gpu_square PRIVATE CUDARedist::cublas)
install(TARGETS gpu_square DESTINATION .)
