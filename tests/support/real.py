"""The real toolkits that .ci/toolkits installs."""

import os
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

TOOLKITS = Path(os.environ.get("CUDAREDIST_TEST_TOOLKITS", "/nonexistent"))
UV = Path(sys.executable).with_name("uv")
CMAKES = {
    "3.24": TOOLKITS / "cmake-3.24/bin/cmake",
    "system": Path("/usr/bin/cmake"),
    "newest": TOOLKITS / "cmake-newest/bin/cmake",
}


def site_packages(name):
    return next((TOOLKITS / name).glob("lib/python*/site-packages"))


def repack(mirror, label="13.0.2"):
    """Publishes the CUDA 13 wheels' files as NVIDIA's archives would have them."""
    site = site_packages("wheels-13")
    for package, wheel in {
        "cuda_cudart": "cuda_runtime",
        "cuda_nvcc": "cuda_nvcc",
        "cuda_cccl": "cuda_cccl",
        "cuda_crt": "cuda_crt",
        "libnvvm": "nvvm",
    }.items():
        record = next(site.glob(f"nvidia_{wheel}-*.dist-info"))

        def fill(top, record=record):
            for line in (record / "RECORD").read_text().splitlines():
                name = line.split(",")[0]
                if name.startswith("nvidia/cu13/"):
                    target = top / name.removeprefix("nvidia/cu13/")
                    target.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy(site / name, target)
                    if ".so." in target.name:
                        target.with_name(target.name.split(".")[0] + ".so").symlink_to(target.name)

        mirror.pack(label, package, record.stem.split("-")[1], fill)
    return mirror


def unpack(mirror, folder, *options):
    for archive in mirror.folder.glob("cuda/redist/*/*/*.xz"):
        subprocess.run(["tar", "-xf", archive, "-C", folder, *options], check=True)


def release_of(name):
    """What the toolkit's own header says: 12090 and "12.9"."""
    header = next((TOOLKITS / name).rglob("cuda_runtime_api.h"))
    number = int(re.search(r"#define CUDART_VERSION +(\d+)", header.read_text())[1])
    return number, f"{number // 1000}.{number % 1000 // 10}"


def assert_versions(output, name, compiled=False):
    number, release = release_of(name)
    assert f"headers: {number}\n" in output
    assert number < 12000 or f"runtime: {number}\n" in output
    assert not compiled or f"compiler: {release}." in output


def assert_loads_from(machine, program, folder, names, env=None):
    loaded = machine.loaded(program, env)
    loaded.pop("libcuda", None)
    # cuBLAS opens NVRTC by itself.
    assert set(loaded) - ({"libnvrtc"} if "libcublas" in names else set()) == set(names)
    assert all(path.is_relative_to(folder) for path in loaded.values()), loaded


# How pip reaches its index is the machine's business.
PIP_ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if name.upper().startswith("PIP_")
    or name.upper().endswith(("_PROXY", "CERT_FILE", "CA_BUNDLE"))
}


def new_venv(machine):
    machine.run(sys.executable, "-m", "venv", "venv")
    return machine.folder / "venv/bin/python"


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]
