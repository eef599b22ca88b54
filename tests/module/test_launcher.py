"""The launcher stands between the build tool and a command without changing either."""

import signal

import pytest

from support import made_up
from support.machine import write


@pytest.fixture
def launcher(machine):
    project = machine.project("find_package(CUDARedist REQUIRED)", "NONE")
    project.configure(root=made_up.toolkit(machine.folder / "cuda"))
    return project.binary / "_cudaredist/launcher"


@pytest.mark.parametrize("step", ["compile", "link"])
def test_output_status_and_signals_pass_unchanged(machine, launcher, step):
    script = "printf 'out\\n\\n'; printf err >&2; exit 7"
    result = machine.run(launcher, step, "--", "sh", "-c", script, status=7)
    assert (result.stdout, result.stderr) == ("out\n\n", "err")
    machine.run(launcher, step, "--", "sh", "-c", "kill -SEGV $$", status=-signal.SIGSEGV)


def test_a_step_that_cannot_be_read_is_never_failed(machine, launcher):
    write(machine.folder / "loop", "@loop")
    (machine.folder / "a.d").write_bytes(bytes(range(256)))
    assert machine.run(launcher, "compile", "--", "true", "@loop", "@gone", "-MF", "a.d").all == ""
    write(launcher.with_name("build.txt"), "damaged")
    assert machine.run(launcher, "link", "--", "echo", "-lcudart").stdout == "-lcudart\n"


def test_the_projects_own_launchers_still_run(machine):
    log = machine.folder / "log"
    note = write(machine.folder / "note", f'#!/bin/sh\necho "$1" >>{log}\nshift\nexec "$@"\n', True)
    project = machine.project(
        f"""
        find_package(CUDARedist REQUIRED)
        set_property(GLOBAL PROPERTY RULE_LAUNCH_COMPILE "A=b {note} rule")
        set_property(GLOBAL PROPERTY RULE_LAUNCH_LINK "{note} link")
        set(CMAKE_C_COMPILER_LAUNCHER {note} compiler)
        add_executable(app main.c)
        target_link_libraries(app CUDARedist::cudart)
        """,
        files={"main.c": made_up.PRINT_VERSIONS},
    )
    project.configure("-GNinja", root=made_up.toolkit(machine.folder / "cuda"))
    project.build()
    assert log.read_text().split() == ["rule", "compiler", "link"]
    assert "no work to do" in project.build()


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_custom_commands_get_the_toolkits_nvcc(machine, generator):
    command = "add_custom_target({0} ALL COMMAND nvcc --version > {0}.txt)\n"
    project = machine.project(
        "find_package(CUDARedist REQUIRED)\nadd_subdirectory(sub)\n" + command.format("top"),
        "NONE",
        {
            "sub/CMakeLists.txt": 'set_property(DIRECTORY PROPERTY RULE_LAUNCH_CUSTOM "env")\n'
            + command.format("sub")
        },
    )
    other = made_up.toolkit(machine.folder / "other", "13.0.88")
    machine.env["PATH"] += f":{other}/bin"
    project.configure("-G", generator, root=made_up.toolkit(machine.folder / "cuda"))
    project.build()
    for name in ("top.txt", "sub/sub.txt"):
        assert "V12.9.86" in (project.binary / name).read_text()


def test_a_custom_command_may_start_with_a_prefix_of_makes(machine):
    project = machine.project(
        """
        find_package(CUDARedist REQUIRED)
        add_custom_target(quiet ALL COMMAND -false COMMAND @nvcc --version)
        """,
        "NONE",
    )
    project.configure("-GUnix Makefiles", root=made_up.toolkit(machine.folder / "cuda"))
    assert "V12.9.86" in project.build()


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
@pytest.mark.parametrize("own", ["export MARK=1 &&", "export MARK=1 && sh -c 'true && exec $0 $*'"])
def test_a_launcher_may_start_with_commands_of_its_own(machine, generator, own):
    script = write(machine.folder / "cc", '#!/bin/sh\n[ "$MARK" = 1 ] && exec "$@"\n', True)
    project = machine.project(
        f"""
        find_package(CUDARedist REQUIRED)
        set_property(GLOBAL PROPERTY RULE_LAUNCH_COMPILE [[{own.replace("$", "$$")}]])
        set(CMAKE_C_COMPILER_LAUNCHER {script})
        add_executable(app main.c)
        """,
        files={"main.c": '#include <stdio.h>\nint main(void) { puts("built"); }'},
    )
    project.configure("-G", generator, root=made_up.toolkit(machine.folder / "cuda"))
    project.build()
    assert project.run("app") == "built\n"
