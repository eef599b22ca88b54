"""An ordinary PyTorch extension. Build it against PyTorch's own CUDA with:

cudaredist run --fetch missing -- pip install --no-build-isolation .
"""

from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension

setup(
    name="torch-square",
    version="1.0",
    ext_modules=[CUDAExtension("torch_square", ["square.cu"])],
    cmdclass={"build_ext": BuildExtension},
)
