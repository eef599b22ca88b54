"""Each separately shipped library links and loads, from its real wheel."""

import pytest

from support.machine import write
from support.real import TOOLKITS

# The header, and a function that the library defines.
LIBRARIES = {
    "cusparseLt": ("cusparseLt.h", "cusparseLtInit"),
    "cudss": ("cudss.h", "cudssCreate"),
    "nvshmem": ("nvshmem_host.h", "nvshmem_my_pe"),
    "cutensor": ("cutensor.h", "cutensorCreate"),
    "cublasMp": ("cublasmp.h", "cublasMpCreate"),
    "cusolverMp": ("cusolverMp.h", "cusolverMpCreate"),
    "cufftMp": ("cufftMp.h", "cufftCreate"),
    "nvcomp": ("nvcomp.h", "nvcompGetProperties"),
    "custatevec": ("custatevec.h", "custatevecCreate"),
    "cutensornet": ("cutensornet.h", "cutensornetCreate"),
}
ROOT = TOOLKITS / "wheels-libraries"


@pytest.mark.parametrize("component", LIBRARIES)
def test_it_links_and_loads(machine, component):
    header, function = LIBRARIES[component]
    project = machine.project(
        f"""
        find_package(CUDARedist REQUIRED COMPONENTS {component})
        add_executable(app main.cpp)
        target_link_libraries(app PRIVATE CUDARedist::{component})
        """,
        "CXX",
        {"main.cpp": f"#include <{header}>\nauto* volatile used = &{function};\nint main() {{}}"},
    )
    project.configure(root=ROOT)
    project.build()
    # Some of them need a driver to be loaded at all, and the stub stands in for that.
    stubs = next(machine.cache.glob("v1/views/*/stubs/indirect"))
    loaded = machine.loaded(project.program("app"), {"LD_LIBRARY_PATH": stubs})
    loaded.pop("libcuda", None)
    assert any(name.lower().startswith(f"lib{component.lower()}") for name in loaded)
    assert all(path.is_relative_to(ROOT) for path in loaded.values()), loaded


def test_mathdx_compiles(machine):
    project = machine.project(
        """
        find_package(CUDARedist REQUIRED COMPONENTS nvcc mathdx)
        enable_language(CUDA)
        add_library(fft OBJECT fft.cu)
        target_link_libraries(fft PRIVATE CUDARedist::mathdx)
        """,
        "CXX",
    )
    write(
        project.source / "fft.cu",
        "#include <cufftdx.hpp>\nstatic_assert(cufftdx::Size<8>::value == 8);",
    )
    project.configure(root=ROOT)
    assert "Built target fft" in project.build()
