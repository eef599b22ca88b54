"""What is installed loads the toolkit that it was built with, or its own bundle."""

import shutil
import tarfile

import pytest

from support import made_up
from support.machine import OVERRIDE, write

APP = """
    find_package(CUDARedist REQUIRED)
    add_executable(app main.c)
    target_link_libraries(app PRIVATE CUDARedist::cudart)
    install(TARGETS app COMPONENT programs)
"""
MAIN = {"main.c": made_up.PRINT_VERSIONS}


@pytest.fixture
def root(machine):
    return made_up.wheels(machine.folder / "site", "13.2.51")


def installed(machine, project, *options, root):
    project.configure(*options, f"-DCMAKE_INSTALL_PREFIX={machine.folder}/prefix", root=root)
    project.build("--target", "install")
    return machine.folder / "prefix"


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
@pytest.mark.parametrize(
    "option",
    [
        "-Dnothing=1",
        "-DCMAKE_INSTALL_RPATH_USE_LINK_PATH=ON",
        "-DCMAKE_BUILD_WITH_INSTALL_RPATH=ON",
        "-DCMAKE_INSTALL_RPATH=$ORIGIN/../lib",
    ],
)
def test_an_installed_program_loads_its_toolkit(machine, root, generator, option):
    project = machine.project(APP, files=MAIN)
    prefix = installed(machine, project, "-G", generator, option, root=root)
    project.install(prefix)
    shutil.rmtree(project.binary)
    shutil.rmtree(machine.cache)
    assert machine.loaded(prefix / "bin/app") == {"libcudart": root / "lib/libcudart.so.13"}
    assert "" not in machine.rpath(prefix / "bin/app").split(":")


def test_a_packager_gets_no_rpath(machine, root):
    prefix = installed(
        machine, machine.project(APP, files=MAIN), "-DCMAKE_SKIP_INSTALL_RPATH=ON", root=root
    )
    assert machine.rpath(prefix / "bin/app") == ""


def test_a_folder_of_the_view_becomes_the_real_one(machine, root):
    body = """
        find_package(CUDAToolkit REQUIRED)
        set(CMAKE_INSTALL_RPATH ${CUDAToolkit_LIBRARY_DIR})
    """
    prefix = installed(machine, machine.project(body + APP, files=MAIN), OVERRIDE, root=root)
    assert machine.rpath(prefix / "bin/app") == str(root / "lib")


@pytest.mark.parametrize(("destination", "way"), [(".", ""), ("a/b/", "../../")])
def test_a_wheel_gets_a_relative_rpath(machine, root, destination, way):
    write(machine.folder / "site/nvidia_cuda_runtime-13.2.51.dist-info/METADATA", "")
    project = machine.project(
        APP.replace("COMPONENT programs", f"DESTINATION {destination}"), files=MAIN
    )
    project.configure(f"-DSKBUILD_PLATLIB_DIR={machine.folder}/wheel", root=root)
    project.build()
    said = machine.run(project.cmake, "--install", project.binary, "--prefix", "wheel").stdout
    assert (
        machine.rpath(machine.folder / "wheel" / destination / "app")
        == f"$ORIGIN/{way}nvidia/cu13/lib"
    )
    assert 'needs: "nvidia-cuda-runtime>=13.2,<14"' in said


@pytest.mark.parametrize("generator", ["Ninja", "Ninja Multi-Config"])
@pytest.mark.parametrize("way", ["DESTDIR", "CPack"])
def test_a_bundle_runs_when_it_is_moved(machine, generator, way):
    root = made_up.toolkit(machine.folder / "cuda")
    write(root / "LICENSE", "made up")
    bundle = (
        'cudaredist_install_runtime(TARGETS app DESTINATION "lib/my cuda" COMPONENT programs)\n'
    )
    project = machine.project(
        APP + bundle + "set(CPACK_PACKAGE_FILE_NAME top)\ninclude(CPack)", files=MAIN
    )
    project.configure("-G", generator, "-DCMAKE_INSTALL_PREFIX=/top", root=root)
    project.build("--config", "Debug")
    stage = machine.folder / "stage"
    if way == "DESTDIR":
        command = [project.cmake, "--install", project.binary, "--config", "Debug"]
        machine.run(*command, "--component", "programs", env={"DESTDIR": stage})
    else:
        machine.run(
            project.cmake.replace("bin/cmake", "bin/cpack"),
            "-G",
            "TGZ",
            "-C",
            "Debug",
            cwd=project.binary,
        )
        with tarfile.open(project.binary / "top.tar.gz") as archive:
            archive.extractall(stage)
    shutil.rmtree(root)
    libraries = stage / "top/lib/my cuda"
    assert machine.loaded(stage / "top/bin/app") == {"libcudart": libraries / "libcudart.so.12"}
    assert sorted(path.name for path in libraries.iterdir()) == ["libcudart.so.12", "licenses"]
    assert (libraries / "licenses/cudart/LICENSE").read_text() == "made up"
    assert machine.json("doctor", "--binary", stage)["findings"] == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("TARGETS app", "DESTINATION <dir>"),
        ("TARGETS ap DESTINATION lib", "'ap', which is no target"),
        ("TARGETS app DESTINATION a:b", "has ':' in it"),
    ],
)
def test_a_wrong_call_is_explained(machine, root, arguments, message):
    project = machine.project(APP + f"cudaredist_install_runtime({arguments})", files=MAIN)
    assert message in project.configure(root=root, status=1)


def test_a_bundle_in_a_subdirectory_that_is_installed_alone(machine, root):
    inner = (
        APP.replace("main.c", "../main.c")
        + "cudaredist_install_runtime(TARGETS app DESTINATION lib)"
    )
    project = machine.project(
        "add_subdirectory(inner)", files=MAIN | {"inner/CMakeLists.txt": inner}
    )
    project.configure(root=root)
    project.build()
    machine.run(project.cmake, "--install", project.binary / "inner", "--prefix", "prefix")
    assert machine.rpath(machine.folder / "prefix/bin/app") == "$ORIGIN/../lib"


def test_a_bundle_must_have_the_projects_own_cuda_library(machine, root):
    body = """
        find_package(CUDARedist REQUIRED)
        add_library(core SHARED main.c)
        target_link_libraries(core PRIVATE CUDARedist::cudart)
        add_executable(app empty.c)
        target_link_libraries(app core)
        install(TARGETS app core)
        cudaredist_install_runtime(TARGETS app ${more} DESTINATION lib)
    """
    project = machine.project(body, files=MAIN | {"empty.c": ""})
    project.configure(f"-DCMAKE_INSTALL_PREFIX={machine.folder}/prefix", root=root)
    assert "uses CUDA through libcore.so" in project.stopped_build("--target", "install")
    prefix = installed(
        machine, project, "-Dmore=core", "-DCMAKE_INSTALL_RPATH=$ORIGIN/../lib", root=root
    )
    assert machine.loaded(prefix / "bin/app") == {"libcudart": prefix / "lib/libcudart.so.13"}


def test_installing_needs_no_toolkit(machine, root):
    project = machine.project(APP, files=MAIN)
    project.configure(root=root)
    project.build()
    root.rename(machine.folder / "away")
    project.install(machine.folder / "prefix")
    (machine.folder / "away").rename(root)
    loaded = machine.loaded(machine.folder / "prefix/bin/app")
    assert loaded == {"libcudart": root / "lib/libcudart.so.13"}


def test_an_install_rpath_to_another_toolkit_is_warned_of(machine, root):
    other = made_up.toolkit(machine.folder / "other", "13.0.88")
    project = machine.project(APP, files=MAIN)
    prefix = f"-DCMAKE_INSTALL_PREFIX={machine.folder}/prefix"
    project.configure(prefix, f"-DCMAKE_INSTALL_RPATH={other}/lib64", root=root)
    said = project.build("--target", "install")
    assert f"bin/app would load {other}/lib64/libcudart.so.13, which is from CUDA 13.0." in said
