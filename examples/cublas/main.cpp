#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <cstdio>

int main() {
  int runtime = 0;
  int major = 0;
  int minor = 0;
  std::printf("headers: %d\n", CUDART_VERSION);
  if (cudaRuntimeGetVersion(&runtime) == cudaSuccess) std::printf("runtime: %d\n", runtime);
  cublasGetProperty(MAJOR_VERSION, &major);
  cublasGetProperty(MINOR_VERSION, &minor);
  std::printf("cuBLAS headers: %d.%d\ncuBLAS: %d.%d\n", CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, major,
              minor);

  float* sides = nullptr;
  const cudaError_t status = cudaMallocManaged(&sides, 2 * sizeof *sides);
  if (status != cudaSuccess) {
    std::printf("No GPU to run on: %s\n", cudaGetErrorString(status));
    return 0;
  }
  sides[0] = 3;
  sides[1] = 4;
  float length = 0;
  cublasHandle_t handle = nullptr;
  if (cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS ||
      cublasSnrm2(handle, 2, sides, 1, &length) != CUBLAS_STATUS_SUCCESS) {
    return 1;
  }
  std::printf("The length of (3, 4) is %g\n", length);
  return 0;
}
