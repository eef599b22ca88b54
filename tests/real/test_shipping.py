"""What is built on real toolkits still runs once it is installed or moved."""

import shutil

import pytest

from support import real
from support.machine import SOURCE
from support.real import TOOLKITS


@pytest.mark.parametrize("name", ["conda-12.9", "wheels-12", "wheels-13"])
def test_the_bundle_example_compiles_a_kernel_after_a_move(machine, name):
    project = machine.example("bundle")
    project.configure(root=TOOLKITS / name)
    project.build()
    project.install(machine.folder / "prefix")
    shutil.rmtree(project.binary)
    moved = (machine.folder / "prefix").rename(machine.folder / "moved")
    assert (
        machine.run(moved / "bin/jit").stdout
        == f"NVRTC {real.release_of(name)[1]}: NVRTC_SUCCESS\n"
    )
    real.assert_loads_from(machine, moved / "bin/jit", moved, ["libnvrtc", "libnvrtc-builtins"])
    assert list(moved.glob("lib/licenses/nvrtc/*"))
    assert machine.json("doctor", "--binary", moved)["findings"] == []

    next(moved.glob("lib/libnvrtc-builtins*")).unlink()
    if machine.run(moved / "bin/jit", status=None).returncode != 0:
        (finding,) = machine.json("doctor", "--binary", moved, status=1)["findings"]
        assert "libnvrtc-builtins" in finding["message"]


@pytest.mark.parametrize("name", ["conda-12.9", "wheels-12", "wheels-13"])
def test_an_installed_program_loads_its_toolkit(machine, name):
    source = (SOURCE / "examples/cublas/main.cpp").read_text()
    body = """
        find_package(CUDARedist REQUIRED)
        add_executable(app main.cpp)
        target_link_libraries(app PRIVATE CUDARedist::cublas CUDARedist::cudart)
        install(TARGETS app)
    """
    project = machine.project(body, "CXX", {"main.cpp": source})
    project.configure(root=TOOLKITS / name)
    project.build()
    project.install(machine.folder / "prefix")
    shutil.rmtree(project.binary)
    real.assert_loads_from(
        machine,
        machine.folder / "prefix/bin/app",
        TOOLKITS / name,
        ["libcudart", "libcublas", "libcublasLt"],
    )
