#include <Python.h>
#include <cuda_runtime_api.h>

static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, "cuda_versions"};

PyMODINIT_FUNC PyInit_cuda_versions(void) {
  int runtime = 0;
  int gpus = 0;
  cudaRuntimeGetVersion(&runtime);
  if (cudaGetDeviceCount(&gpus) != cudaSuccess) gpus = 0;

  PyObject* module = PyModule_Create(&definition);
  if (module == NULL) return NULL;
  PyModule_AddIntConstant(module, "headers", CUDART_VERSION);
  PyModule_AddIntConstant(module, "runtime", runtime);
  PyModule_AddIntConstant(module, "gpus", gpus);
  return module;
}
