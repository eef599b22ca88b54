"""The module under CMake for Windows, in Wine. .ci/windows runs this with a Windows build."""

import hashlib
import os
import shutil

import pytest

from support.machine import COMMAND, MODULES, Machine, write
from support.mirror import Mirror
from support.real import TOOLKITS

WHEELS = TOOLKITS / "wheels-windows/nvidia/cu13"
CMAKE = TOOLKITS / "tools-windows/cmake/data/bin/cmake.exe"
GCC = TOOLKITS / "gcc-windows/Library/mingw-w64/bin/gcc.exe"
MAIN = """
    #include <cuda_runtime_api.h>
    #include <stdio.h>
    /* cudart.lib is built with MSVC's stack checks, which MinGW's runtime lacks. */
    void __security_check_cookie(void) {}
    void __GSHandlerCheck(void) {}
    int main(void) { int version = 0; cudaRuntimeGetVersion(&version); printf("%d %d", CUDART_VERSION, version); }
"""


def windows(path):
    return f"Z:{path}"


@pytest.fixture
def machine(tmp_path):
    made = Machine(tmp_path)
    folders = [TOOLKITS / "tools-windows/bin", GCC.parent, CMAKE.parent]
    made.env |= {name: value for name, value in os.environ.items() if name.startswith("WINE")}
    made.env["WINEPATH"] = ";".join(windows(folder).replace("/", "\\") for folder in folders)
    made.env["CUDARedist_CACHE_DIR"] = windows(tmp_path / "cache")
    return made


def configure(machine, body, *options, languages="C", status=0):
    project = machine.project(body, languages, {"main.c": MAIN})
    folders = ["-S", windows(project.source), "-B", windows(project.binary)]
    package = f"-DCUDARedist_DIR={windows(MODULES)}"
    compiler = f"-DCMAKE_C_COMPILER={windows(GCC)}"
    return machine.run(
        "wine", CMAKE, "-GNinja", *folders, package, compiler, *options, status=status
    ).all


def build(machine, *options, status=0):
    return machine.run(
        "wine", CMAKE, "--build", windows(machine.folder / "project-build"), *options, status=status
    ).all


@pytest.mark.parametrize("name", ["a b", "\u65e5\u672c", "long" * 25])
def test_the_override_finds_the_wheels_in_any_folder(machine, name):
    root = shutil.copytree(WHEELS, machine.folder / name / "nvidia/cu13")
    body = """
        find_package(CUDAToolkit 13 REQUIRED)
        get_target_property(library CUDA::cudart_static IMPORTED_LOCATION)
        file(WRITE ${CMAKE_BINARY_DIR}/found "${CUDAToolkit_VERSION} ${library}")
    """
    override = f"-DCMAKE_PROJECT_TOP_LEVEL_INCLUDES={windows(MODULES)}/CUDARedistOverride.cmake"
    configure(machine, body, override, f"-DCUDARedist_ROOT={windows(root)}", languages="NONE")
    assert (
        machine.folder / "project-build/found"
    ).read_text() == f"13.0.88 {windows(root)}/lib/x64/cudart_static.lib"


def test_a_compile_is_verified(machine):
    other = machine.folder / "other"
    write(
        other / "include/cuda_runtime_api.h",
        "#define CUDART_VERSION 12090\nint cudaRuntimeGetVersion(int*);\n",
    )
    write(other / "lib/x64/cudart.lib", "")
    body = f"""
        find_package(CUDARedist REQUIRED)
        foreach(name IN ITEMS good mixed)
          add_library(${{name}}  main.c)
          target_link_libraries(${{name}} CUDARedist::cudart)
        endforeach()
        target_include_directories(mixed PRIVATE {windows(other)}/include)
    """
    configure(machine, body, f"-DCUDARedist_ROOT={windows(WHEELS)}")
    build(machine, "--target", "good")
    assert "no work to do" in build(machine, "--target", "good")
    assert "is from CUDA 12.9, but this build uses CUDA 13.0.88" in build(machine, status=1)


def test_a_runtime_is_fetched_from_a_folder_into_paths_that_windows_takes(machine):
    def copy(*names):
        def fill(top):
            for name in names:
                shutil.copytree(WHEELS / name, top / name)

        return fill

    mirror = Mirror(machine.folder / "mirror")
    for package, fill in {
        "cuda_cudart": copy("include", "lib", "bin/x86_64"),
        "cuda_crt": copy("include/crt"),
    }.items():
        mirror.pack("13.0.2", package, "13.0.96", fill, platform="windows-x86_64")
    body = "find_package(CUDARedist REQUIRED COMPONENTS cudart)"
    options = ["-DCUDARedist_FETCH=13.0.2", f"-DCUDARedist_MIRROR={windows(mirror.folder)}"]
    output = configure(machine, body, *options, languages="NONE")
    assert f"Found CUDARedist: {windows(machine.folder)}/cache/v1/archives/" in output
    cache = machine.folder / "cache"
    longest = max(len(str(path.relative_to(cache))) for path in cache.rglob("*"))
    assert len(f"C:/Users/{'n' * 20}/AppData/Local/cudaredist/") + longest <= 259

    # CUDARedist 0.1 named an entry by its whole hash.
    for package in ("cuda_cudart", "cuda_crt"):
        whole = hashlib.sha256(mirror.archive(package).read_bytes()).hexdigest()
        (cache / "v1/archives" / whole[:32]).rename(cache / "v1/archives" / whole)
        mirror.archive(package).unlink()
    assert "Fetching" not in configure(machine, body, "--fresh", *options, languages="NONE")


def test_a_fix_works_as_typed_in_cmd_and_in_powershell(machine):
    other = machine.folder / "other's"
    write(other / "cuda_runtime_api.h", "#define CUDART_VERSION 12090\n")
    machine.env["CPATH"] = f"{windows(other)};Z:/a b's & c"
    machine.env["CUDARedist_ROOT"] = windows(WHEELS)
    find = f"{windows(COMMAND)}.exe find".replace("/", "\\")

    def in_cmd(*lines, status):
        script = write(machine.folder / "typed.cmd", "\r\n".join(["@echo off", *lines]))
        return machine.run("wine", "cmd", "/c", windows(script).replace("/", "\\"), status=status)

    fix = in_cmd(find, status=1).stderr.splitlines()[-1].split("CPATH: ")[1]
    assert fix == 'set "CPATH=Z:/a b\'s & c"'
    assert "CUDA 13.0.88" in in_cmd(fix, find, status=0).stdout

    fix = machine.run("wine", f"{COMMAND}.exe", "find", status=1).stderr.split("CPATH: ")[-1]
    shown = machine.run(TOOLKITS / "powershell/bin/pwsh", "-Command", f"{fix}\n$env:CPATH")
    assert shown.stdout == "Z:/a b's & c\n"


def test_a_program_links_the_runtimes_dll_and_runs_from_its_bundle(machine):
    body = """
        find_package(CUDARedist REQUIRED COMPONENTS cudart)
        add_executable(app main.c)
        target_link_libraries(app CUDARedist::cudart)
        install(TARGETS app)
        cudaredist_install_runtime(TARGETS app DESTINATION bin)
    """
    configure(
        machine,
        body,
        f"-DCUDARedist_ROOT={windows(WHEELS)}",
        f"-DCMAKE_INSTALL_PREFIX={windows(machine.folder)}",
    )
    build(machine, "--target", "install")
    assert machine.run("wine", machine.folder / "bin/app.exe").stdout.startswith("13000 ")
