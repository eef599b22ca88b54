"""Calls the generator in tests/made_up for toolkits that link, load and tell their version."""

import os
import subprocess

from .machine import SOURCE

LAY_OUT = os.environ.get("CUDAREDIST_TEST_LAY_OUT", SOURCE / "build/development/tests/lay_out")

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


def lay_out(*words):
    subprocess.run([LAY_OUT, *map(str, words)], check=True)


def library(path, function, number, soname=""):
    """A shared library if it has a soname, else a static one."""
    lay_out("library", path, function, number, soname)
    plain = path.with_name(path.name.split(".so")[0] + ".so")
    if soname and not plain.exists():
        plain.symlink_to(path.name)


def add(root, version, *parts, lib="lib", plain_names=True, highest_gcc=99):
    options = [f"lib={lib}", f"versioned_only={not plain_names}", f"newest_compiler={highest_gcc}"]
    lay_out("prefix", root, version, *parts, *options, "compiled=1", "gpus=sm_100,sm_75,sm_90")
    return root


def add_runtime(root, version, lib="lib"):
    add(root, version, "runtime", lib=lib)


def add_compiler(root, version):
    add(root, version, "compiler", "crt")


def add_cccl(root, version):
    add(root, version, "cccl")


def add_library(root, name, version, lib="lib", plain_names=True):
    add(root, "12.9", name, f"version={version}", lib=lib, plain_names=plain_names)


def toolkit(root, version="12.9.86", lib="lib64", **options):
    return add(root, version, "base", "nvrtc", lib=lib, **options)


def wheels(site_packages, version="13.0.88"):
    return toolkit(site_packages / "nvidia/cu13", version, lib="lib", plain_names=False)
