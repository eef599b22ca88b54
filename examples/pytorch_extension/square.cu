// After "import torch, torch_square", the operators are in torch.ops.example.

#include <ATen/core/Tensor.h>
#include <Python.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/library.h>

__global__ void square_kernel(float* values, int64_t count) {
  for (int64_t index = threadIdx.x; index < count; index += blockDim.x)
    values[index] *= values[index];
}

static void square(at::Tensor& values) {
  TORCH_CHECK(values.is_cuda() && values.is_contiguous(), "square_ needs a contiguous CUDA tensor");
  const c10::cuda::CUDAGuard device(values.device());
  square_kernel<<<1, 256, 0, c10::cuda::getCurrentCUDAStream()>>>(values.data_ptr<float>(),
                                                                  values.numel());
}

static std::string compiler() {
  return std::to_string(__CUDACC_VER_MAJOR__) + "." + std::to_string(__CUDACC_VER_MINOR__);
}

TORCH_LIBRARY(example, library) {
  library.def("square_(Tensor(a!) values) -> ()", square);
  library.def("compiler", compiler);
}

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "torch_square"};

PyMODINIT_FUNC PyInit_torch_square() { return PyModule_Create(&definition); }
