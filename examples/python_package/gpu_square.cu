#include <Python.h>
#include <cublas_v2.h>

__global__ void square_in_place(double* value) { *value *= *value; }

static PyObject* square(PyObject*, PyObject* number) {
  const double input = PyFloat_AsDouble(number);
  if (PyErr_Occurred() != nullptr) return nullptr;
  double* value = nullptr;
  cudaError_t status = cudaMallocManaged(&value, sizeof *value);
  if (status != cudaSuccess)
    return PyErr_Format(PyExc_RuntimeError, "No GPU to run on: %s", cudaGetErrorString(status));

  *value = input;
  square_in_place<<<1, 1>>>(value);
  status = cudaDeviceSynchronize();
  PyObject* result = status == cudaSuccess
                         ? PyFloat_FromDouble(*value)
                         : PyErr_Format(PyExc_RuntimeError, "%s", cudaGetErrorString(status));
  cudaFree(value);
  return result;
}

static PyMethodDef methods[] = {{"square", square, METH_O, "Squares a number on the GPU."}, {}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "gpu_square", nullptr, -1, methods};

PyMODINIT_FUNC PyInit_gpu_square() {
  int runtime = 0;
  cudaRuntimeGetVersion(&runtime);
  PyObject* module = PyModule_Create(&definition);
  if (module == nullptr) return nullptr;
  PyModule_AddIntConstant(module, "compiler",
                          __CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10);
  PyModule_AddIntConstant(module, "runtime", runtime);
  int cublas = 0;
  cublasGetProperty(MAJOR_VERSION, &cublas);
  PyModule_AddIntConstant(module, "cublas", cublas);
  return module;
}
