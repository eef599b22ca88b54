"""Whatever goes wrong, nothing corrupt is left and the next run succeeds."""

import contextlib
import io
import os
import random
import re
import signal
import socket
import subprocess
import tarfile
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import made_up
from support.machine import COMMAND, write
from support.mirror import Mirror, serve

BULK = random.Random(0).randbytes(5_000_000)


@pytest.fixture
def mirror(machine):
    """Its CCCL is large enough to be fetched in pieces."""

    def fill(top):
        made_up.add_cccl(top, "12.9.86")
        (top / "bulk").write_bytes(BULK)

    mirror = Mirror(machine.folder / "mirror").add_made_up_release()
    mirror.pack("12.9.1", "cuda_cccl", "12.9.86", fill)
    return mirror


@pytest.fixture
def server(machine, mirror):
    with serve(mirror.folder) as server:
        machine.env |= {"CUDARedist_MIRROR": server.url, "CUDARedist_TIMEOUT": "2"}
        yield server


def assert_whole(machine):
    assert machine.json("fetch", "12.9.1")["version"] == "12.9.86"
    assert next(machine.cache.glob("v1/archives/*/files/*/bulk")).read_bytes() == BULK


def unpacked(machine):
    return sorted(path.name.split("-")[0] for path in machine.cache.glob("v1/archives/*/files/*"))


@pytest.mark.parametrize("part", ["redistrib", "cuda_nvcc", "cuda_cccl"])
@pytest.mark.parametrize("fault", [503, "cut", "stall"])
def test_a_passing_fault_is_retried(machine, server, part, fault):
    server.faults[part] = [None, fault] if part == "cuda_cccl" else [fault]
    assert_whole(machine)
    assert server.faults[part] == []


@pytest.mark.parametrize(
    ("faults", "message"),
    [([404], "is not there (HTTP 404)."), ([503] * 4, "was refused (HTTP 503).")],
)
def test_a_lasting_fault_is_an_error(machine, server, faults, message):
    server.faults["cuda_nvcc"] = list(faults)
    assert f"archive.tar.xz {message}" in machine.cudaredist("fetch", "12.9.1", status=1).stderr
    assert unpacked(machine) == ["cuda_cccl", "cuda_cudart"]
    assert_whole(machine)


@pytest.mark.parametrize(("ranges", "requests"), [(True, 5), (False, 1)])
def test_pieces_are_used_only_where_the_server_has_ranges(machine, server, ranges, requests):
    server.ranges = ranges
    assert_whole(machine)
    assert sum("cuda_cccl" in path for path in server.requests) == requests


def test_a_wrong_hash_leaves_nothing_behind(machine, mirror, server):
    archive = mirror.archive("cuda_nvcc")
    right = archive.read_bytes()
    archive.write_bytes(mirror.archive("cuda_nvrtc").read_bytes())
    assert (
        "has the SHA-256"
        in machine.cudaredist("fetch", "12.9.1", "--lock-file", "lock", status=1).stderr
    )
    assert unpacked(machine) == ["cuda_cccl", "cuda_cudart"]
    assert list(machine.cache.glob("v1/work/*")) == []
    assert not (machine.folder / "lock").exists()
    archive.write_bytes(right)
    assert_whole(machine)


def test_a_wrong_hash_says_where_the_right_one_is_from(machine, mirror, server):
    machine.cudaredist("fetch", "12.9.1", "--lock-file", "lock")
    mirror.pack(
        "12.9.1", "cuda_nvrtc", "12.9.86", lambda top: made_up.add_library(top, "nvrtc", "12.8")
    )
    assert "Fix: run this again" in machine.cudaredist("fetch", "12.9.1", "nvrtc", status=1).stderr
    machine.cudaredist("fetch", "12.9.1", "nvrtc")

    machine.cudaredist("cache", "prune")
    mirror.archive("cuda_nvcc").write_bytes(b"a pointer to the real file")
    said = machine.cudaredist("fetch", "12.9.1", "--lock-file", "lock", status=1).stderr
    assert "the mirror's file is cut short" in said
    assert "Fix: that hash is the lock file's." in said


def test_a_kill_at_any_point(machine, server):
    server.rate = 8e6
    started = time.monotonic()
    assert_whole(machine)
    whole_run = time.monotonic() - started
    for step in range(1, 11):
        machine.cudaredist("cache", "prune")
        process = subprocess.Popen(
            [COMMAND, "fetch", "12.9.1"],
            env=machine.env,
            start_new_session=True,
            stderr=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
        )
        time.sleep(whole_run * step / 11)
        # Every other time its children live on.
        with contextlib.suppress(ProcessLookupError):
            (os.killpg if step % 2 else os.kill)(process.pid, signal.SIGKILL)
        process.wait()
        assert_whole(machine)


def test_eight_configures_race_on_one_cache(machine, server):
    projects = [
        machine.project(
            "find_package(CUDARedist REQUIRED COMPONENTS nvcc)", "NONE", name=f"p{index}"
        )
        for index in range(8)
    ]
    machine.env["CUDARedist_TIMEOUT"] = "30"
    with ThreadPoolExecutor(8) as pool:
        outputs = list(
            pool.map(lambda project: project.configure("-DCUDARedist_FETCH=12.9.1"), projects)
        )
    assert all('found version "12.9.86"' in output for output in outputs)
    assert sum("cuda_nvcc" in path for path in server.requests) == 1
    assert_whole(machine)


def tar_of(file, members):
    with tarfile.open(file, "w:xz") as archive:
        for name, kind, target in members:
            member = tarfile.TarInfo(name)
            member.type, member.linkname, member.mtime = kind, target, time.time()
            archive.addfile(member, io.BytesIO())
    return file


FILE, LINK, HARD = tarfile.REGTYPE, tarfile.SYMTYPE, tarfile.LNKTYPE


@pytest.mark.parametrize(
    "members",
    [
        [("top/../../../../../escaped", FILE, "")],
        [("{}/escaped", FILE, "")],
        [("top/out", LINK, "{}"), ("top/out/escaped", FILE, "")],
        [("top/out", LINK, "../../..")],
        [
            ("top/here", LINK, ".."),
            ("top/here/up", LINK, "../.."),
            ("top/here/up/escaped", FILE, ""),
        ],
        [("top/here", LINK, ".."), ("top/up", LINK, "here/..")],
        [("top/hard", HARD, "{}/mirror/cuda/redist/redistrib_12.9.1.json")],
        [("top/out", LINK, "./.././../..")],
        [("top/pipe", tarfile.FIFOTYPE, "")],
        [("top/a\nb/../../../escaped", FILE, "")],
    ],
)
def test_a_member_that_leaves_its_folder_is_refused(machine, mirror, members):
    members = [
        (name.format(machine.folder), kind, target.format(machine.folder))
        for name, kind, target in members
    ]
    mirror.publish("12.9.1", "cuda_nvcc", "12.9.86", tar_of(machine.folder / "bad.tar.xz", members))
    assert (
        "its folder"
        in machine.cudaredist("fetch", "12.9.1", "--mirror", mirror.folder, status=1).stderr
    )
    assert list(machine.folder.rglob("escaped")) == []
    assert unpacked(machine) == ["cuda_cccl", "cuda_cudart"]


def test_zip_archives_and_harmless_links_unpack(machine, mirror):
    members = [
        ("top/lib/a b;[c", FILE, ""),
        ("top/lib64", LINK, "lib"),
        ("top/bin/a", LINK, "../lib/a"),
        ("top/bin/b", LINK, "./../lib/a"),
        ("top/doc/caf\u00e9", FILE, ""),
        ("top/lib/h", HARD, "top/lib/a b;[c"),
    ]
    mirror.publish(
        "1.0", "links", "1.0", tar_of(machine.folder / "links.tar.xz", members), product="other"
    )
    for name, member in (("good", "top/bin/tool.exe"), ("bad", "top/../../escaped")):
        with zipfile.ZipFile(machine.folder / f"{name}.zip", "w") as archive:
            archive.writestr(member, "")
        mirror.publish("1.0", name, "1.0", machine.folder / f"{name}.zip", product="other")
    command = (
        "manifest",
        mirror.manifest_path("1.0", "other"),
        "--features",
        "--mirror",
        mirror.folder,
        "--components",
    )
    assert machine.json(*command, "good,links", env={"LC_ALL": "C"})["archives"][0]["features"][
        "executables"
    ] == ["bin/tool.exe"]
    assert "leaves its folder" in machine.cudaredist(*command, "bad", status=1).stderr


@pytest.mark.parametrize("ranges", [True, False])
def test_a_transfer_may_take_longer_than_the_time_limit(machine, server, ranges):
    machine.env["CUDARedist_TIMEOUT"] = "1"
    server.ranges, server.rate = ranges, 0.6e6 if ranges else 2.5e6
    assert_whole(machine)
    # Pieces go on where they have stopped, and a whole file starts again once.
    assert server.sent < len(BULK) * (1.3 if ranges else 1.8)


def test_the_time_limit_covers_connecting_for_an_archive(machine, mirror):
    machine.cudaredist("fetch", "12.9.1", "--lock-file", "lock", "--mirror", mirror.folder)
    machine.cudaredist("cache", "prune")
    # Once its queue is full, a listener that never accepts leaves new connections unanswered.
    with socket.create_server(("127.0.0.1", 0), backlog=0) as listener:
        address = listener.getsockname()
        with socket.create_connection(address):
            command = [COMMAND, "fetch", "12.9.1", "--lock-file", machine.folder / "lock"]
            env = {"CUDARedist_MIRROR": f"http://127.0.0.1:{address[1]}", "CUDARedist_TIMEOUT": "1"}
            said = machine.run("timeout", "100", *command, env=env, status=1).stderr
    assert "archive.tar.xz could not be downloaded: Timeout" in said


@pytest.mark.parametrize("xz", ['echo >>"$0.log"; exec /usr/bin/xz "$@"', "exit 127"])
def test_xz_decompresses_each_archive_once_and_is_not_needed(machine, server, xz):
    program = write(machine.folder / "bin/xz", f"#!/bin/sh\n{xz}\n", executable=True)
    log = write(machine.folder / "bin/xz.log", "")
    machine.env["PATH"] = f"{program.parent}:{machine.env['PATH']}"
    assert_whole(machine)
    assert log.read_text() == ("" if xz == "exit 127" else "\n" * 3)


def test_a_terminal_gets_a_progress_bar(machine, server):
    server.rate = 1e6
    machine.env["CUDARedist_TIMEOUT"] = "30"
    screen, terminal = os.openpty()
    command = [COMMAND, "fetch", "12.9.1"]
    process = subprocess.Popen(command, env=machine.env, stdout=terminal, stderr=terminal)
    os.close(terminal)
    shown = b""
    with contextlib.suppress(OSError), open(screen, "rb", buffering=0) as stream:
        while text := stream.read(4096):
            shown += text
    assert process.wait() == 0
    assert re.search(rb"\[=+ +\] \d+ [kM]B of 5 MB, \d+ [kM]B/s, \d+ s left\x1b\[K\r", shown)
    assert b"\r\x1b[KCUDA 12.9.86" in shown
