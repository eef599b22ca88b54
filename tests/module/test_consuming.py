"""The ways of getting the module and its probe."""

import hashlib
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support import made_up
from support.machine import PREFIX, SOURCE, Machine, write
from support.mirror import serve

APP = """
    find_package(CUDARedist 12 REQUIRED COMPONENTS cudart_static)
    add_executable(app main.c)
    target_link_libraries(app PRIVATE CUDARedist::cudart_static)
"""
MAIN = {"main.c": made_up.PRINT_VERSIONS}
BUILDING = "building its probe"
PROBE = f"-DCUDARedist_PROBE_EXECUTABLE={PREFIX}/libexec/cudaredist/cudaredist-probe"
FROM_SOURCE = f"-DCMAKE_MODULE_PATH={SOURCE}/cmake"


def check(machine, project, *options, env=None):
    project.locate = []
    output = project.configure(
        *options,
        env={"CUDA_HOME": made_up.toolkit(machine.folder / f"{project.source.name}-cuda")}
        | (env or {}),
    )
    project.build()
    assert project.run("app") == "12090 12090\n"
    return output


@pytest.mark.parametrize("variable", ["CMAKE_PREFIX_PATH", "CUDARedist_ROOT"])
def test_an_installed_prefix_can_be_moved(machine, variable):
    moved = shutil.copytree(PREFIX, machine.folder / "moved prefix")
    assert BUILDING not in check(machine, machine.project(APP, files=MAIN), f"-D{variable}={moved}")


def test_add_subdirectory_enables_no_language(machine):
    body = f"""
        add_subdirectory("{SOURCE}" cudaredist)
        if(CMAKE_CXX_COMPILER)
          message(FATAL_ERROR "C++ was enabled")
        endif()
    """
    check(machine, machine.project(body + APP.replace("\n    ", "\n        "), files=MAIN), PROBE)


@pytest.mark.parametrize(
    "how", [")\nFetchContent_MakeAvailable(CUDARedist)", "OVERRIDE_FIND_PACKAGE)"]
)
def test_fetchcontent_from_a_git_url(machine, how):
    url = machine.repository_of_modules()
    body = f"include(FetchContent)\nFetchContent_Declare(CUDARedist GIT_REPOSITORY {url} GIT_TAG main {how}\n"
    project = machine.project(body + APP, files=MAIN)
    check(machine, project, PROBE)
    assert "Could NOT" not in project.configure()


def test_the_probe_is_built_once_for_the_host_and_only_a_safe_copy_is_trusted(machine):
    toolchain = write(machine.folder / "toolchain.cmake", "set(CMAKE_CXX_COMPILER /bin/false)")
    hostile = {
        "CXX": "/bin/false",
        "CXXFLAGS": "-bad",
        "LDFLAGS": "",
        "CMAKE_TOOLCHAIN_FILE": toolchain,
    }
    projects = [machine.project(APP, files=MAIN, name=f"project{index}") for index in range(3)]

    with ThreadPoolExecutor() as pool:
        outputs = list(
            pool.map(lambda project: check(machine, project, FROM_SOURCE, env=hostile), projects)
        )
    assert sum(output.count(BUILDING) for output in outputs) == 1

    (probe,) = machine.cache.glob("v1/probes/*/cudaredist-probe")
    write(probe, f"#!/bin/sh\ntouch {machine.folder}/ran\n")
    probe.chmod(0o777)
    output = machine.project("find_package(CUDARedist)", "NONE").configure(
        FROM_SOURCE,
        "-DFETCHCONTENT_FULLY_DISCONNECTED=ON",
        "-DFETCHCONTENT_TRY_FIND_PACKAGE_MODE=NEVER",
    )
    assert not (machine.folder / "ran").exists()
    assert BUILDING in output
    assert "probe could not be built" in output
    assert "Fix: apt install g++ libfmt-dev nlohmann-json3-dev" in output


@pytest.fixture(scope="module")
def archives(tmp_path_factory):
    """The installed libraries' headers, packed as their releases are."""
    machine = Machine(tmp_path_factory.mktemp("archives"))
    options = []
    for name, folder in (("fmt", "fmt"), ("nlohmann_json", "nlohmann")):
        places = [
            SOURCE / f"probe/third_party/{name}/include",
            PREFIX.parent / f"_deps/{name}-src/include",
            "/usr/include",
        ]
        headers = next(f"{place}/{folder}" for place in places if Path(place, folder).is_dir())
        shutil.copytree(headers, machine.folder / name / "include" / folder)
        archive = machine.folder / f"{name}.tar.gz"
        subprocess.run(["tar", "-czf", archive, name], cwd=machine.folder, check=True)
        digest = hashlib.sha256(archive.read_bytes()).hexdigest()
        options += [
            f"-DCUDARedist_{name}_ARCHIVE={archive}",
            f"-DCUDARedist_{name}_SHA256={digest}",
        ]
    return options


def test_the_pinned_route_with_a_cache_that_cannot_be_written(machine, archives):
    blocked = write(machine.folder / "a file", "")
    output = check(
        machine,
        machine.project(APP, files=MAIN),
        FROM_SOURCE,
        f"-DCUDARedist_CACHE_DIR={blocked}/cache",
        *archives,
    )
    assert (
        "CUDARedist: downloading fmt, as it is not installed. Offline, install libfmt-dev" in output
    )


def test_an_archive_that_is_not_the_pinned_one_is_refused(machine, archives):
    project = machine.project("find_package(CUDARedist REQUIRED)", "NONE")
    output = project.configure(FROM_SOURCE, *archives[::2], status=1)
    assert "8b852bb5aa6e7d8564f9e81394055395dd1d1936d38dfd3a17792a02bebd7af0" in output


def test_offline_it_gives_up_at_once_and_says_so_even_under_quiet(machine):
    with serve(machine.folder) as server:
        closed = server.url
    output = machine.project("find_package(CUDARedist QUIET REQUIRED)", "NONE").configure(
        FROM_SOURCE, f"-DCUDARedist_fmt_ARCHIVE={closed}/fmt.tar.gz", status=1
    )
    assert "-- CUDARedist: downloading fmt" in output
    assert "fmt cannot be downloaded" in output
    assert "Fix: apt install g++ libfmt-dev" in output
