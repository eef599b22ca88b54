"""The real toolkits that .ci/toolkits installs."""

import os
import shutil
from pathlib import Path

TOOLKITS = Path(os.environ.get("CUDAREDIST_TEST_TOOLKITS", "/nonexistent"))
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
                        target.with_name(target.name.split(".")[0] + ".so").symlink_to(
                            target.name
                        )

        mirror.pack(label, package, record.stem.split("-")[1], fill)
    return mirror
