#include <cuda_runtime_api.h>
#include <gpu_info.h>

#include <cstdio>

int main() {
  std::printf("headers: %d\nruntime: %d\n", CUDART_VERSION, runtime_version());
  if (gpu_count() == 0) std::puts("No GPU to run on");
  return 0;
}
