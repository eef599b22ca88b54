"""No false alarm, and a finding exactly when the build fails."""

import re
import shutil

import pytest

from support import real
from support.machine import SOURCE, write
from support.real import CMAKES, TOOLKITS


def problems(report):
    return [finding["id"] for finding in report["findings"] if finding["severity"] != "note"]


@pytest.mark.parametrize(
    "toolkit",
    [
        "conda-12.0",
        "conda-12.9",
        "conda-13.2",
        "wheels-12",
        "wheels-13",
        "wheels-newest",
        "debian-11.8",
    ],
)
def test_a_healthy_toolkit_has_no_finding(machine, toolkit):
    build = [] if toolkit == "wheels-12" else ["--build"]
    assert problems(machine.json("doctor", *build, env={"CUDA_HOME": TOOLKITS / toolkit})) == []


@pytest.mark.parametrize(
    ("compiler", "fits"),
    [
        ("g++-12", True),
        ("clang++-14", True),
        ("clang++-16", False),
        (TOOLKITS / "conda-12.9/bin/x86_64-conda-linux-gnu-g++", False),
    ],
)
def test_the_host_compiler(machine, compiler, fits):
    doctor = ("doctor", "--root", TOOLKITS / "conda-12.0", "--build", "--host-compiler")
    report = machine.json(*doctor, compiler, status=0 if fits else 1)
    assert problems(report) == ([] if fits else ["host-compiler-unsupported", "build-failed"])
    if not fits:
        machine.cudaredist(*doctor[:-1], *report["findings"][0]["fix_parts"][0]["options"])


def test_a_default_compiler_that_is_too_new_is_replaced(machine):
    project = machine.example("kernel")
    output = project.configure(root=TOOLKITS / "conda-12.0", env={"CXX": "clang++-19"})
    assert output.count("CUDARedist: nvcc's host compiler is ") == 1
    project.build()
    real.assert_versions(project.run("kernel"), "conda-12.0", compiled=True)


def test_the_modules_fix_for_a_host_compiler_makes_the_build_pass(machine):
    project = machine.example("kernel")
    machine.env["CUDAHOSTCXX"] = "clang++-19"
    output = project.configure(root=TOOLKITS / "conda-12.0", status=1)
    fix = re.search(r"Fix: (export \S+)", output)[1]
    machine.run("sh", "-ec", f"{fix}; {project.cmake} {project.binary}")
    project.build()
    real.assert_versions(project.run("kernel"), "conda-12.0", compiled=True)


@pytest.mark.parametrize(("toolkit", "clashes"), [("conda-12.9", True), ("wheels-13", False)])
def test_glibc_2_41(machine, toolkit, clashes):
    sysroot = TOOLKITS / "glibc-2.41"
    # Its headers alone, which is where the clash is.
    compiler = write(
        machine.folder / "g++",
        f"""\
        #!/bin/sh
        [ "$1" = -print-sysroot ] && exec echo {sysroot}
        case " $* " in *" -E "* | *" -c "*) set -- --sysroot={sysroot} "$@" ;; esac
        exec g++ "$@"
        """,
        executable=True,
    )
    report = machine.json(
        "doctor",
        "--root",
        TOOLKITS / toolkit,
        "--build",
        "--host-compiler",
        compiler,
        status=int(clashes),
    )
    assert problems(report) == (["glibc-too-new", "build-failed"] if clashes else [])


@pytest.mark.parametrize(
    ("toolkit", "architecture", "builds"),
    [
        ("wheels-13", "70", False),
        ("wheels-13", "100f", True),
        ("wheels-13", "90f", False),
        ("conda-12.0", "120", False),
        ("conda-12.0", "90a", True),
    ],
)
def test_architectures(machine, toolkit, architecture, builds):
    report = machine.json(
        "doctor",
        "--root",
        TOOLKITS / toolkit,
        "--build",
        "--arch",
        architecture,
        status=int(not builds),
    )
    assert problems(report) == ([] if builds else ["architecture-unsupported", "build-failed"])


def test_an_architecture_is_named_before_cmakes_own_test_fails(machine):
    project = machine.project(
        'find_package(CUDARedist REQUIRED)\nset(CMAKE_CUDA_ARCHITECTURES "70;80")\nenable_language(CUDA)',
        "CXX",
        cmake=CMAKES["newest"],
    )
    output = project.configure(
        "-DCUDARedist_DIAGNOSE=ON",
        root=TOOLKITS / "wheels-13",
        env={"CONDA_PREFIX": TOOLKITS / "conda-12.9"},
        status=1,
    )
    assert (
        f"drop 70, or use the installed CUDA 12.9.86: -DCUDARedist_ROOT={TOOLKITS}/conda-12.9"
        in output
    )
    assert "CUDA compiler identification" not in output
    assert (
        "CUDA 13.0.88 is ready."
        in (project.binary / "CMakeFiles/CMakeConfigureLog.yaml").read_text()
    )


def test_a_binary_that_would_mix_toolkits(machine):
    flags = machine.cudaredist(
        "flags", "--root", TOOLKITS / "wheels-12", "--components", "cublas,cudart"
    ).stdout.split()
    machine.run("c++", SOURCE / "examples/cublas/main.cpp", *flags)
    assert problems(machine.json("doctor", "--binary", "a.out")) == []
    (machine.folder / "other").mkdir()
    shutil.copy(TOOLKITS / "conda-12.0/lib/libcudart.so.12", machine.folder / "other")
    env = {"LD_LIBRARY_PATH": machine.folder / "other"}
    report = machine.json("doctor", "--binary", "a.out", env=env, status=1)
    assert problems(report) == ["binary-mixes-toolkits"]
    # NVRTC opens its builtins only once it compiles.
    foreseen = {entry["path"] for entry in report["loads"] if "builtins" not in entry["name"]}
    assert foreseen == set(map(str, machine.loaded("./a.out", env).values()))


@pytest.mark.parametrize(
    ("toolkit", "options", "env", "expected"),
    [
        (
            "wheels-13",
            ["--build"],
            {"CUDACXX": "clang++-14"},
            ["clang-unsupported", "build-failed"],
        ),
        ("conda-12.9", ["--build"], {"CUDACXX": "clang++-19"}, []),
        ("wheels-13", [], {"CUDAFLAGS": "-arch=sm_70"}, ["architecture-unsupported"]),
        ("wheels-13", ["--build", "--std", "gnu++17"], {}, []),
        ("wheels-13", ["--build", "--std", "14", "--components", "cccl"], {}, ["build-failed"]),
    ],
)
def test_ready_follows_the_builds_own_settings(machine, toolkit, options, env, expected):
    doctor = ("doctor", "--root", TOOLKITS / toolkit, *options)
    report = machine.json(*doctor, env=env, status=int(bool(expected)))
    assert problems(report) == expected
    assert "14" not in options or "another C++ standard" in report["findings"][-1]["fix"]


def test_a_sysroot_that_is_too_old_for_a_library(machine):
    features = "#define __GLIBC__ 2\n#define __GLIBC_MINOR__ 12\n"
    sysroot = write(machine.folder / "sysroot/usr/include/features.h", features).parents[2]
    script = f'#!/bin/sh\n[ "$1" = -print-sysroot ] && exec echo {sysroot}\nexec g++ "$@"\n'
    env = {"CXX": write(machine.folder / "g++", script, executable=True)}
    doctor = ("doctor", "--root", TOOLKITS / "wheels-13", "--components", "cublas")
    assert problems(machine.json(*doctor, env=env, status=1)) == ["sysroot-unsuitable"]


def test_a_standard_library_that_nvcc_cannot_read_is_named(machine):
    header = write(machine.folder / "c++/99/chrono", "#error too new\n")
    doctor = ("doctor", "--build", "--root", TOOLKITS / "conda-12.9")
    report = machine.json(*doctor, env={"CUDAFLAGS": f"-I{header.parent}"}, status=1)
    assert "libstdc++" in report["findings"][-1]["message"]
