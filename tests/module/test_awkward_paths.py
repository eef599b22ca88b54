"""Any path that we accept survives the CMake, shell and JSON that we write."""

import json
import random
import shlex

import pytest

from support import made_up
from support.machine import COMMAND

PIECES = [
    *" $#'`&()*?!%@{}~^=,+<>é日",
    "${HOME}",
    "$(id)",
    "$ENV{HOME}",
    "@a@",
    "[x]",
    "]][[",
    "--",
    "\u2019",
]
REFUSED = [";", '"', "$<", "|", "[", ":", "\t"]


def awkward_name(seed):
    chooser = random.Random(seed)
    pieces = chooser.sample(PIECES, 6) + (
        [REFUSED[seed // 4 % len(REFUSED)]] if seed % 4 == 3 else []
    )
    return "a" + "".join(pieces) + "z"


@pytest.mark.parametrize("seed", range(28))
def test_a_path_survives_or_is_refused(machine, seed):
    name = awkward_name(seed)
    root = made_up.wheels(machine.folder / name)
    found = machine.json("find", env={"CUDARedist_ROOT": root}, status=None)
    if any(piece in name for piece in REFUSED if piece != "[") or name.count("[") != name.count(
        "]"
    ):
        assert "which CMake cannot carry" in found["toolkits"][0]["reason"]
        return
    assert found["root_dir"] == str(root)

    exported = machine.run(
        "sh",
        "-c",
        f'eval "$({COMMAND} env)"; printf %s "$CUDARedist_ROOT"',
        env={"CUDAToolkit_ROOT": root},
    )
    assert exported.stdout == str(root)
    assert f"-I{root}/include" in shlex.split(machine.cudaredist("flags", "--root", root).stdout)
    matrix = json.loads(machine.cudaredist("matrix", "--root", root, "--format", "github").stdout)
    assert f"-DCUDARedist_ROOT={root}" in shlex.split(matrix["include"][0]["cmake_args"])

    project = machine.project(
        """
        find_package(CUDARedist REQUIRED)
        get_target_property(includes CUDARedist::cudart INTERFACE_INCLUDE_DIRECTORIES)
        file(WRITE ${CMAKE_BINARY_DIR}/seen "${CUDARedist_ROOT_DIR}\\n${includes}")
        """,
        "NONE",
    )
    for env in ({"CUDA_HOME": root}, {}):
        project.configure("-GNinja", env=env)
        assert (
            project.binary / "seen"
        ).read_text() == f"{root}\n{root}/include;{root}/include/cccl"


def test_a_program_builds_where_every_folder_has_blanks_and_accents(machine):
    root = made_up.wheels(machine.folder / "my cudá (13)")
    project = machine.project(
        """
        find_package(CUDARedist REQUIRED)
        add_executable(app main.c)
        target_link_libraries(app CUDARedist::cudart -Wl,--as-needed CUDARedist::cuda_driver)
        """,
        files={"main.c": made_up.PRINT_VERSIONS},
        name="my prøject",
    )
    project.configure(root=f'"{root}/"')
    project.build()
    assert project.run("app") == "13000 13000\n"
