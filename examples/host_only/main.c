#include <cuda_runtime_api.h>
#include <stdio.h>

int main(void) {
  int runtime = 0;
  int gpus = 0;
  printf("headers: %d\n", CUDART_VERSION);
  /* CUDA 11 cannot tell its version without a driver. */
  if (cudaRuntimeGetVersion(&runtime) == cudaSuccess) printf("runtime: %d\n", runtime);

  const cudaError_t status = cudaGetDeviceCount(&gpus);
  if (status == cudaSuccess) {
    printf("GPUs: %d\n", gpus);
  } else {
    printf("No GPU to run on: %s\n", cudaGetErrorString(status));
  }
  return 0;
}
