# Plain C with the static runtime. No CUDA compiler is needed.
cmake_minimum_required(VERSION 3.24)
project(host_only LANGUAGES C)

find_package(CUDARedist REQUIRED COMPONENTS cudart_static)

add_executable(host_only main.c)
target_link_libraries(host_only PRIVATE CUDARedist::cudart_static)
