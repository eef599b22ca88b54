"""Large made-up inputs. Each returns the CMake options, or the environment, that lead to it."""

import json

from support import made_up
from support.machine import write


def split_toolkit(folder, count):
    """Four prefixes that matter, last in a list of CUDA and unrelated ones."""
    prefixes = [folder / f"{index:04}" for index in range(count)]
    for index, prefix in enumerate(prefixes[:-4]):
        if index % 4 == 0:
            made_up.add_library(prefix, "nvrtc", "12.9.86")
        else:
            write(prefix / f"include/other{index}.h", "")
            write(prefix / f"lib/libother{index}.so", "")
    made_up.add_runtime(prefixes[-4], "12.9.86")
    made_up.add_compiler(prefixes[-3], "12.9.86")
    made_up.add_cccl(prefixes[-2], "12.9.86")
    made_up.add_library(prefixes[-1], "nvrtc", "12.9.86")
    return {"CMAKE_PREFIX_PATH": ":".join(map(str, prefixes))}


def site_packages(folder, count):
    site = folder / "lib/python3.12/site-packages"
    made_up.wheels(site)
    write(folder / "pyvenv.cfg", "")
    for index in range(count // 2):
        (site / f"package_{index}").mkdir()
        (site / f"package_{index}-1.0.dist-info").mkdir()
    return {"VIRTUAL_ENV": folder}


def many_toolkits(folder, count):
    """Only the last on PATH has the version that the benchmark asks for."""
    roots = [made_up.toolkit(folder / str(index), "11.8.89") for index in range(count - 1)]
    roots.append(made_up.toolkit(folder / "last"))
    return {"PATH": ":".join(f"{root}/bin" for root in roots) + ":/usr/bin:/bin"}


def manifests(folder, packages):
    """Twenty releases, each with that many packages."""
    names = ["cuda_cudart", "cuda_nvcc", "cuda_cccl"] + [
        f"other_{index}" for index in range(packages - 3)
    ]
    for minor in range(20):
        document = {
            name: {"version": f"12.{minor}.1"}
            | {
                platform: {
                    "relative_path": f"{name}/{platform}/{name}.tar.xz",
                    "sha256": f"{minor:064}",
                    "size": "1000",
                }
                for platform in (
                    "linux-x86_64",
                    "linux-sbsa",
                    "linux-aarch64",
                    "windows-x86_64",
                )
            }
            for name in names
        }
        write(folder / f"redistrib_12.{minor}.0.json", json.dumps(document, indent=4))
    return folder


def cache(folder, entries):
    for index in range(entries):
        write(folder / f"v1/archives/{index:064}/entry.txt", f"archive-{index}\n")
        for file in range(50):
            write(folder / f"v1/archives/{index:064}/files/include/{file}.h", "")
    return folder
