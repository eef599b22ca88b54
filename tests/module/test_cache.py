"""What is kept of downloads, and what prune takes."""

import os
import shutil
import time
from pathlib import Path

import pytest

from support import made_up
from support.machine import write
from support.mirror import Mirror

APP = """
    find_package(CUDARedist REQUIRED COMPONENTS nvcc)
    add_executable(app main.c)
    target_link_libraries(app PRIVATE CUDARedist::cudart)
"""


@pytest.fixture(autouse=True)
def mirror(machine):
    machine.env["CUDARedist_MIRROR"] = str(
        Mirror(machine.folder / "mirror").add_made_up_release().folder
    )


def age_archives(machine, days):
    for record in machine.cache.glob("v1/archives/*/entry.txt"):
        os.utime(record, (0, time.time() - days * 86400))


def test_prune_deletes_only_what_was_made(machine):
    machine.cudaredist("fetch", "12.9.1")
    mine = [
        write(machine.cache / name, "mine")
        for name in (
            "notes",
            "v1/archives/notes",
            f"v1/archives/{'f' * 64}/notes",
            "v1/manifests/a.json",
        )
    ]
    entries = machine.json("cache")["entries"]
    assert sorted(entry["kind"] for entry in entries) == ["archive"] * 3 + ["manifest", "view"]
    os.utime(Path(entries[0]["path"], "entry.txt"), (0, time.time() - 40 * 86400))
    assert len(machine.json("cache", "prune", "--dry-run")["entries"]) == 5
    assert [
        entry["path"] for entry in machine.json("cache", "prune", "--older-than", "30")["entries"]
    ] == [entries[0]["path"]]
    assert len(machine.json("cache", "prune")["entries"]) == 4
    assert machine.json("cache")["entries"] == []
    assert all(path.read_text() == "mine" for path in mine)


def test_a_build_fetches_again_what_was_pruned(machine):
    project = machine.project(APP, files={"main.c": made_up.PRINT_VERSIONS})
    project.configure("-DCUDARedist_FETCH=12.9.1")
    machine.cudaredist("cache", "prune")
    project.build()
    assert project.run("app") == "12090 12090\n"


def test_an_entry_that_others_can_write_is_not_trusted(machine):
    machine.cudaredist("fetch", "12.9.1")
    next(machine.cache.glob("v1/archives/*")).chmod(0o777)
    assert (
        "Another user could have written" in machine.cudaredist("fetch", "12.9.1", status=1).stderr
    )


def test_an_archive_that_is_used_through_a_root_is_not_old(machine):
    root = machine.json("fetch", "12.9.1")["view_dir"]
    for use in (
        lambda: machine.project(APP, files={"main.c": ""}).configure(root=root),
        lambda: machine.cudaredist("flags", "--root", root),
    ):
        age_archives(machine, 40)
        use()
        assert machine.json("cache", "prune", "--older-than", "30")["entries"] == []


def test_days_are_decimal(machine):
    machine.cudaredist("fetch", "12.9.1")
    age_archives(machine, 9)
    assert machine.json("cache", "--older-than", "010")["entries"] == []
    assert len(machine.json("cache", "--older-than", "08")["entries"]) == 3


@pytest.mark.parametrize("lost", ["files/*/bin/nvcc", "files/cuda_cudart*"])
def test_an_entry_that_has_lost_files_is_fetched_again(machine, lost):
    machine.cudaredist("fetch", "12.9.1")
    project = machine.project(APP, files={"main.c": ""})
    for mend in (
        lambda: machine.cudaredist("fetch", "12.9.1"),
        lambda: project.configure("-DCUDARedist_FETCH=12.9.1"),
        project.configure,
    ):
        path = next(machine.cache.glob(f"v1/archives/*/{lost}"))
        (shutil.rmtree if path.is_dir() else os.remove)(path)
        mend()
        assert path.exists()
