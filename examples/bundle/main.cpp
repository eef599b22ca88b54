// Compiles a kernel at run time, which needs no GPU.

#include <nvrtc.h>

#include <cstdio>

int main() {
  const char* source = "__global__ void square(float* value) { *value *= *value; }";
  nvrtcProgram program = nullptr;
  nvrtcResult result = nvrtcCreateProgram(&program, source, "square.cu", 0, nullptr, nullptr);
  if (result == NVRTC_SUCCESS) result = nvrtcCompileProgram(program, 0, nullptr);
  nvrtcDestroyProgram(&program);
  int major = 0;
  int minor = 0;
  nvrtcVersion(&major, &minor);
  std::printf("NVRTC %d.%d: %s\n", major, minor, nvrtcGetErrorString(result));
  return result == NVRTC_SUCCESS ? 0 : 1;
}
