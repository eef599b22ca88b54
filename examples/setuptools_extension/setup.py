"""A C extension that takes its CUDA flags from `cudaredist find --json`."""

import json
import subprocess

from setuptools import Extension, setup

cuda = json.loads(
    subprocess.check_output(["cudaredist", "find", "--json", "--components", "cudart_static"])
)

setup(
    name="cuda-versions",
    version="1.0",
    ext_modules=[
        Extension(
            "cuda_versions",
            ["cuda_versions.c"],
            include_dirs=cuda["include_dirs"],
            library_dirs=cuda["library_dirs"],
            libraries=cuda["libraries"],
            runtime_library_dirs=cuda["runtime_library_dirs"],
            extra_compile_args=cuda["extra_compile_args"],
            extra_link_args=cuda["extra_link_args"],
        )
    ],
)
