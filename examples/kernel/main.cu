#include <cstdio>

__global__ void square(int* value) { *value *= *value; }

int main() {
  int runtime = 0;
  std::printf("compiler: %d.%d.%d\n", __CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__,
              __CUDACC_VER_BUILD__);
  std::printf("headers: %d\n", CUDART_VERSION);
  if (cudaRuntimeGetVersion(&runtime) == cudaSuccess) std::printf("runtime: %d\n", runtime);

  int* value = nullptr;
  const cudaError_t status = cudaMallocManaged(&value, sizeof *value);
  if (status != cudaSuccess) {
    std::printf("No GPU to run on: %s\n", cudaGetErrorString(status));
    return 0;
  }
  *value = 7;
  square<<<1, 1>>>(value);
  cudaDeviceSynchronize();
  std::printf("7 squared is %d\n", *value);
  return *value == 49 ? 0 : 1;
}
