"""Other tools in the build: PyTorch, compiler caches, Clang and custom commands."""

import json
import shutil

import pytest

from support import real
from support.machine import SOURCE, write
from support.mirror import Mirror, serve
from support.real import TOOLKITS

KERNEL = {"main.cu": (SOURCE / "examples/kernel/main.cu").read_text()}


def test_the_pytorch_example_is_built_with_pytorchs_cuda(machine):
    venv = TOOLKITS / "torch"
    source = shutil.copytree(SOURCE / "examples/pytorch_extension", machine.folder / "source")
    machine.env |= {
        "VIRTUAL_ENV": str(venv),
        "PATH": f"{venv}/bin:{TOOLKITS}/conda-12.9/bin:{machine.env['PATH']}",
        "TORCH_CUDA_ARCH_LIST": "8.0",
        "PYTHONPATH": str(machine.folder / "site"),
    }
    install = ["pip", "install", "--no-build-isolation", "--no-index", "--target", "site", source]
    machine.cudaredist("run", "--fetch", "missing", "--", *install)
    script = "import torch, torch_square; print(torch.ops.example.compiler() == torch.version.cuda)"
    assert machine.run("python", "-c", script).stdout == "True\n"


def test_cuda_12s_wheels_get_only_a_compiler_from_the_mirror(machine):
    conda = TOOLKITS / "conda-12.9"

    def fill(top):
        for name in (
            "nvcc",
            "nvcc.profile",
            "ptxas",
            "nvlink",
            "fatbinary",
            "cudafe++",
            "bin2c",
            "crt/link.stub",
        ):
            (top / "bin" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(conda / "bin" / name, top / "bin" / name)
        for name in ("bin", "libdevice"):
            shutil.copytree(conda / "nvvm" / name, top / "nvvm" / name)
        include = conda / "targets/x86_64-linux/include"
        shutil.copytree(include / "crt", top / "include/crt")
        shutil.copy(include / "fatbinary_section.h", top / "include")

    mirror = Mirror(machine.folder / "mirror")
    mirror.pack("12.9.1", "cuda_nvcc", "12.9.86", fill)
    write(machine.folder / "main.cu", KERNEL["main.cu"])
    machine.env["CUDARedist_ROOT"] = str(TOOLKITS / "wheels-12")
    assert "--fetch missing" in machine.cudaredist("run", "--", "nvcc", "main.cu", status=1).stderr
    with serve(mirror.folder) as server:
        options = ["--fetch", "missing", "--mirror", server.url]
        machine.cudaredist("run", *options, "--", "nvcc", "main.cu", "-o", "app")
    real.assert_versions(machine.run("./app").stdout, "wheels-12", compiled=True)


@pytest.mark.parametrize("cache", ["ccache", "sccache"])
def test_a_compiler_cache_hits_across_build_directories_and_is_still_verified(machine, cache):
    source = (SOURCE / "examples/host_only/main.c").read_text()
    body = """
        find_package(CUDARedist REQUIRED)
        add_executable(app main.c)
        target_link_libraries(app PRIVATE CUDARedist::cudart)
        target_include_directories(app PRIVATE ${extra})
    """
    project = machine.project(body, files={"main.c": source})
    other = f"-Dextra={TOOLKITS}/conda-12.9/targets/x86_64-linux/include"
    machine.env["SCCACHE_SERVER_PORT"] = str(real.free_port())
    try:
        for name, options in (("a", []), ("b", []), ("c", [other]), ("d", [other])):
            project.binary = machine.folder / name
            project.configure(
                "-GNinja",
                f"-DCMAKE_C_COMPILER_LAUNCHER={cache}",
                *options,
                root=TOOLKITS / "wheels-13",
            )
            output = project.stopped_build() if options else project.build()
            assert ("[other-toolkit-on-include-path]" in output) == bool(options)
        if cache == "ccache":
            assert "direct_cache_hit\t2" in machine.run("ccache", "--print-stats").stdout
        else:
            statistics = json.loads(machine.run("sccache", "-s", "--stats-format=json").stdout)
            assert statistics["stats"]["cache_hits"]["counts"]["C/C++"] == 2
    finally:
        machine.run("sccache", "--stop-server", status=None)


def test_an_object_from_another_toolkits_nvcc_stops_the_link(machine):
    body = f"""
        find_package(CUDARedist REQUIRED)
        add_custom_command(OUTPUT main.o VERBATIM
          COMMAND {TOOLKITS}/conda-12.9/bin/nvcc -ccbin /usr/bin/g++ -c ${{CMAKE_SOURCE_DIR}}/main.cu -o main.o)
        add_executable(app main.o)
        set_property(TARGET app PROPERTY LINKER_LANGUAGE CXX)
        target_link_libraries(app PRIVATE CUDARedist::cudart_static -Wl,--unresolved-symbols=ignore-all)
    """
    project = machine.project(body, "CXX", KERNEL)
    project.configure(root=TOOLKITS / "wheels-13")
    output = project.stopped_build()
    assert "main.o was compiled by CUDA 12.9, but this build uses CUDA 13.0" in output
    assert "[other-toolkit-compiled]" in output


def test_a_clang_that_cannot_read_the_toolkit_is_named(machine):
    project = machine.project("find_package(CUDARedist REQUIRED)\nenable_language(CUDA)", "CXX")
    output = project.configure(
        "-DCMAKE_CUDA_COMPILER=clang++-14", root=TOOLKITS / "conda-12.9", status=1
    )
    assert "[clang-unsupported]" in output


@pytest.mark.parametrize("name", ["wheels-13", "wheels-libraries", "wheels-newest", "conda-13.2"])
def test_a_later_call_for_cccl_gets_the_toolkits(machine, name):
    body = """
        find_package(CUDARedist REQUIRED)
        find_package(CCCL REQUIRED)
        file(REAL_PATH ${CCCL_CONFIG} config)
        message("<${config}>")
    """
    assert f"<{TOOLKITS / name}/" in machine.project(body, "CXX").configure(root=TOOLKITS / name)
