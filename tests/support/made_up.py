"""Made-up toolkits whose libraries really link and load, and say which toolkit they are from."""

import functools
import subprocess
import tempfile
from pathlib import Path

from .machine import write

PRINT_VERSIONS = r"""
    #include <cuda_runtime_api.h>
    #include <stdio.h>
    int main(void) { printf("%d %d\n", CUDART_VERSION, cudart_version()); }
"""
PRINT_NVRTC = """
    #include <nvrtc.h>
    #include <stdio.h>
    int main(void) { printf("%d", nvrtc_version()); }
"""


@functools.cache
def _compiled(function, number, soname):
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder, "a.c"), f"int {function}(void) {{ return {number}; }}")
        steps = [["cc", "-shared", "-fPIC", "a.c", "-o", "out", f"-Wl,-soname,{soname}"]]
        if not soname:
            steps = [["cc", "-c", "-fPIC", "a.c"], ["ar", "rc", "out", "a.o"]]
        for step in steps:
            subprocess.run(step, cwd=folder, check=True)
        return Path(folder, "out").read_bytes()


def library(path, function, number, soname="", plain_name=True):
    """A shared library if it has a soname, else a static one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(_compiled(function, number, soname))
    plain = path.with_name(path.name.split(".so")[0] + ".so")
    if soname and plain_name and plain != path:
        plain.unlink(missing_ok=True)
        plain.symlink_to(path.name)


def number_of(version):
    major, minor = map(int, version.split(".")[:2])
    return major * 1000 + minor * 10


def add_runtime(root, version, lib="lib", plain_names=True):
    number = number_of(version)
    soname = f"libcudart.so.{number // 1000}"
    write(
        root / "include/cuda_runtime_api.h",
        f"#define CUDART_VERSION {number}\nint cudart_version(void);\n",
    )
    write(
        root / "include/cuda.h",
        "#define CUDAAPI\n#define cuInit cuInit_v2\nint CUDAAPI cuInit(unsigned);\n",
    )
    library(root / lib / soname, "cudart_version", number, soname, plain_names)
    library(root / lib / "libcudart_static.a", "cudart_version", number)


def add_compiler(root, version, highest_gcc=99):
    write(
        root / "bin/nvcc",
        f"""\
        #!/bin/sh
        [ "$1" = --list-gpu-code ] && exec printf 'sm_100\\nsm_75\\nsm_90\\n'
        echo "Cuda compilation tools, release {version.rsplit(".", 1)[0]}, V{version}"
        """,
        executable=True,
    )
    write(
        root / "bin/nvcc.profile",
        'TOP = $(_HERE_)/..\nINCLUDES += "-I$(TOP)/include"\n',
    )
    write(root / "nvvm/bin/cicc", "", executable=True)
    write(root / "nvvm/libdevice/libdevice.10.bc", "")
    write(
        root / "include/crt/host_config.h",
        f"#if __GNUC__ > {highest_gcc}\n#error unsupported GNU\n#endif\n"
        f"#if __clang_major__ >= {highest_gcc + 1}\n#error unsupported clang version\n#endif\n",
    )


def add_cccl(root, version):
    write(
        root / ("include/cccl/nv/target" if version >= "13" else "include/nv/target"),
        "",
    )


def add_library(root, name, version, lib="lib", plain_names=True):
    soname = f"lib{name}.so.{version.split('.')[0]}"
    write(root / f"include/{name}.h", f"int {name}_version(void);\n")
    library(root / lib / soname, f"{name}_version", number_of(version), soname, plain_names)


def toolkit(root, version="12.9.86", lib="lib64", plain_names=True, highest_gcc=99):
    add_runtime(root, version, lib, plain_names)
    add_compiler(root, version, highest_gcc)
    add_cccl(root, version)
    add_library(root, "nvrtc", version, lib, plain_names)
    return root


def wheels(site_packages, version="13.0.88"):
    return toolkit(site_packages / "nvidia/cu13", version, lib="lib", plain_names=False)
