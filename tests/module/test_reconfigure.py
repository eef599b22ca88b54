"""What a build directory keeps, and what it notices."""

import shutil
import time

import pytest

from support import made_up
from support.machine import PREFIX, write

APP = """
    find_package(CUDARedist REQUIRED)
    message("<${CUDARedist_VERSION} ${CUDARedist_nvrtc_FOUND}>")
    add_executable(app main.c)
    target_link_libraries(app PRIVATE CUDARedist::cudart)
"""


@pytest.fixture
def project(machine):
    return machine.project(APP, files={"main.c": made_up.PRINT_VERSIONS})


def test_another_shell_does_not_switch_but_a_variable_does(machine, project):
    old, new = (
        made_up.toolkit(machine.folder / version, version) for version in ("12.9.86", "13.0.88")
    )
    project.configure(env={"CUDA_HOME": old})
    output = project.configure(env={"CUDA_HOME": new})
    assert "<12.9.86" in output
    assert (
        f"The environment now points at {new} (CUDA_HOME); this build directory keeps {old}."
        in output
    )
    project.configure(root=new)
    project.build()
    assert project.run("app") == "13000 13000\n"


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_an_upgrade_in_place_is_noticed_by_the_build(machine, project, generator):
    root = made_up.wheels(machine.folder / "site")
    project.configure("-G", generator, root=root)
    project.build()
    time.sleep(0.05)
    shutil.rmtree(root)
    made_up.wheels(machine.folder / "site", "13.2.51")
    assert "<13.2.51" in project.build()
    assert project.run("app") == "13020 13020\n"


def test_an_unchanged_reconfigure_rebuilds_nothing(machine, project):
    project.configure("-GNinja", root=made_up.wheels(machine.folder / "site"))
    project.build()
    project.configure()
    assert "no work to do" in project.build()


def test_each_configure_looks_at_the_toolkit_anew(machine, project):
    root = made_up.toolkit(machine.folder / "cuda")
    other = made_up.toolkit(machine.folder / "other", "12.4.99")
    link = machine.folder / "current"
    link.symlink_to(root)
    assert "<12.9.86 TRUE>" in project.configure(root=link)
    assert "would be shadowed" in project.configure(env={"CPATH": other / "include"}, status=1)
    (root / "include/nvrtc.h").unlink()
    assert "<12.9.86 >" in project.configure()
    write(root / "bin/nvcc", (root / "bin/nvcc").read_text().replace("86", "87"))
    assert "<12.9.87 >" in project.configure()
    link.unlink()
    link.symlink_to(other)
    assert "<12.4.99 TRUE>" in project.configure()


def test_an_upgrade_that_keeps_file_times_stops_a_compile(machine, project):
    root = made_up.toolkit(machine.folder / "cuda")
    project.configure("-GNinja", "-DCMAKE_SUPPRESS_REGENERATION=ON", root=root)
    made_up.add_runtime(root, "12.8", "lib64")
    assert "[toolkit-changed]" in project.stopped_build()
    project.configure(status=0)
    project.build()
    assert project.run("app") == "12080 12080\n"


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_a_build_directory_survives_a_move_of_cudaredist(machine, project, generator):
    first, second = machine.folder / "first", machine.folder / "second"
    shutil.copytree(PREFIX, first)
    project.locate = [f"-DCMAKE_MODULE_PATH={first}/share/cmake/CUDARedist"]
    project.configure("-G", generator, root=made_up.wheels(machine.folder / "site"))
    project.build()
    first.rename(second)
    project.locate = [f"-DCMAKE_MODULE_PATH={second}/share/cmake/CUDARedist"]
    project.configure()
    assert "Building" not in project.build()
    (project.source / "main.c").touch()
    assert "Building" in project.build()


def test_nothing_is_written_inside_a_toolkit(machine, project):
    site = machine.folder / "site"
    made_up.wheels(site)

    def state():
        return {path: path.lstat().st_ctime_ns for path in site.rglob("*")}

    before = state()
    project.configure(root=site)
    project.build()
    project.configure(root=made_up.wheels(machine.folder / "second"))
    machine.cudaredist("env", "--root", site)
    machine.cudaredist("cache", "prune")
    assert state() == before


def test_what_the_project_caches_after_the_call_is_no_changed_variable(machine):
    old, new = (
        made_up.toolkit(machine.folder / version, version) for version in ("12.9.86", "13.0.88")
    )
    project = machine.project(
        APP + 'set(Python3_EXECUTABLE /bin/sh CACHE PATH "")', files={"main.c": ""}
    )
    project.configure(env={"CUDA_HOME": old})
    for _ in range(3):
        assert "<12.9.86" in project.configure(env={"CUDA_HOME": new})
    assert "<13.0.88" in project.configure("-DPython3_EXECUTABLE=/bin/ls", env={"CUDA_HOME": new})
