"""Downloads beside other jobs, behind a sign-in page, and from a cache that was damaged."""

import itertools
import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import made_up
from support.machine import COMMAND, write
from support.mirror import Mirror, serve


@pytest.fixture
def mirror(machine):
    made = Mirror(machine.folder / "mirror").add_made_up_release()
    machine.env["CUDARedist_MIRROR"] = str(made.folder)
    return made


@pytest.mark.parametrize("damage", ["emptied", "mode", "link"])
def test_a_damaged_entry_is_fetched_again(machine, mirror, damage):
    machine.cudaredist("fetch", "12.9.1")
    name = {"emptied": "cuda_runtime_api.h", "mode": "nvcc", "link": "libcudart.so"}[damage]
    file = next((machine.cache / "v1/archives").rglob(name))
    before = file.read_bytes(), file.stat().st_mode
    content = b"" if damage == "emptied" else file.read_bytes()
    file.unlink()
    if damage != "link":
        file.write_bytes(content)
    assert "Fetching 1 archive" in machine.cudaredist("fetch", "12.9.1").stderr
    assert (file.read_bytes(), file.stat().st_mode) == before


def test_jobs_that_run_at_once_lose_nothing_from_a_lock_file(machine, mirror):
    labels = [f"12.9.{patch}" for patch in range(8)]
    text = mirror.manifest_path("12.9.1").read_text()
    for label in labels:
        write(mirror.manifest_path(label), text.replace('"12.9.1"', f'"{label}"'))
    for attempt in range(5):
        lock = machine.folder / f"{attempt}.lock"
        with ThreadPoolExecutor(8) as pool:
            jobs = [
                pool.submit(machine.cudaredist, "fetch", label, "--lock-file", lock)
                for label in labels
            ]
        assert all(job.result() for job in jobs)
        assert {archive["release"] for archive in json.loads(lock.read_text())["archives"]} == set(
            labels
        )


def test_a_sign_in_page_is_named_and_replaces_nothing(machine, mirror):
    with serve(mirror.folder) as server:
        machine.env["CUDARedist_MIRROR"] = server.url
        machine.cudaredist("fetch", "12.9")
        write(mirror.manifest_path("12.9.1"), "\n<!DOCTYPE html>Sign in")
        assert (
            "came as a web page" in machine.cudaredist("matrix", "--cuda", "=12.9", status=1).stderr
        )
    assert machine.json("fetch", "12.9")["version"] == "12.9.86"


@pytest.mark.parametrize(("label", "version"), [("12.9.4", "12.9.200"), ("12.9.0", "12.9.41")])
def test_a_short_release_is_the_mirrors_newest_patch(machine, label, version):
    mirror = Mirror(machine.folder / "mirror").add_made_up_release("12.9.0", "12.9.41")
    mirror.add_made_up_release(label, version)
    with serve(mirror.folder) as server:
        assert machine.json("fetch", "12.9", "--mirror", server.url)["version"] == version


def test_nccl_gets_the_label_for_this_cuda(machine, mirror):
    for cuda in ("12.8", "13.0"):
        mirror.pack(
            f"2.32.6-cuda{cuda}",
            "nccl",
            f"2.32.6_cuda{cuda}",
            lambda top: made_up.add_library(top, "nccl", "2.32"),
            product="nccl",
        )
    found = machine.json("fetch", "12.9.1", "nccl=2.32.6")
    assert "cuda12.8-archive" in found["components"]["nccl"]["path"]


def stop_a_stalled_fetch(machine, mirror):
    """Returns what it printed after the signal. The stream closes only when every child has gone."""
    with serve(mirror.folder) as server:
        server.faults["cuda_nvcc/"] = ["stall"]
        command = [COMMAND, "fetch", "12.9.1", "--mirror", server.url]
        process = subprocess.Popen(command, env=machine.env, stderr=subprocess.PIPE, text=True)
        assert any(" of " in line for line in process.stderr)
        process.terminate()
        return process.communicate()[1]


def test_ending_the_command_ends_its_transfers(machine, mirror):
    # A child that lived would try again.
    assert "Trying again" not in stop_a_stalled_fetch(machine, mirror)


def test_what_arrived_before_a_stop_heals_too(machine, mirror):
    stop_a_stalled_fetch(machine, mirror)
    next((machine.cache / "v1/archives").rglob("cuda_runtime_api.h")).unlink()
    assert machine.json("fetch", "12.9.1")["version"] == "12.9.86"


def test_a_new_build_directory_heals_any_file(machine, mirror):
    machine.cudaredist("fetch", "12.9.1")
    header = next((machine.cache / "v1/archives").rglob("cuda.h"))
    header.write_text("")
    project = machine.project("find_package(CUDARedist REQUIRED)", "NONE")
    project.configure("-DCUDARedist_FETCH=12.9.1")
    assert "cuInit" in header.read_text()


def test_a_manifest_is_kept_while_it_serves_and_replaced_when_it_does_not(machine, mirror):
    with serve(mirror.folder) as server:
        machine.env["CUDARedist_MIRROR"] = server.url
        machine.cudaredist("fetch", "12.9.1")
        (manifest,) = machine.cache.glob("v1/manifests/*")
        manifest.write_text("")
        machine.cudaredist("fetch", "12.9.1")
    os.utime(manifest, (0, 0))
    machine.cudaredist("fetch", "12.9.1", "nvrtc", status=1)
    machine.cudaredist("cache", "prune", "--older-than", "30")
    assert machine.json("fetch", "12.9.1")["version"] == "12.9.86"


def test_a_failed_download_leaves_a_folders_manifest(machine, mirror):
    machine.cudaredist("fetch", "12.9.1")
    mirror.folder.rename(machine.folder / "away")
    machine.cudaredist("fetch", "12.9.1", "nvrtc", status=1)
    assert machine.json("fetch", "12.9.1")["version"] == "12.9.86"


def test_a_file_that_is_being_replaced_is_read_whole(machine, mirror):
    manifest = mirror.manifest_path("12.9.1")
    versions = [write(machine.folder / f"{n}", " " * n + manifest.read_text()) for n in (0, 100)]
    draft = machine.folder / "draft"
    with ThreadPoolExecutor(1) as pool:
        reader = pool.submit(lambda: [machine.cudaredist("manifest", manifest) for _ in range(300)])
        for version in itertools.cycle(versions):
            os.link(version, draft)
            os.replace(draft, manifest)
            if reader.done():
                break
    assert len({run.stdout for run in reader.result()}) == 1
