# A program that is installed with its CUDA libraries, and then needs only a driver.
cmake_minimum_required(VERSION 3.24)
project(bundle LANGUAGES CXX)

find_package(CUDARedist REQUIRED COMPONENTS nvrtc)

add_executable(jit main.cpp)
target_link_libraries(jit PRIVATE CUDARedist::nvrtc)

install(TARGETS jit)
cudaredist_install_runtime(TARGETS jit DESTINATION lib)
