"""cudaredist manifest and cudaredist matrix."""

import json

import pytest
import yaml

from support import made_up
from support.machine import OVERRIDE, SOURCE, write
from support.mirror import Mirror, serve

MANIFEST = SOURCE / "tests/fuzz/manifest.json"


def test_the_table_and_its_filters(machine):
    assert machine.cudaredist(
        "manifest", MANIFEST, "--platform", "Linux-x86_64", "--cuda", "12"
    ).stdout == (
        "Package  Version  Platform      CUDA  Size\ntool     9.1.0.7  linux-x86_64  12    1 kB\n"
    )
    assert [archive["cuda"] for archive in machine.json("manifest", MANIFEST)["archives"]] == [
        "12",
        "13.1",
        None,
    ]
    result = machine.cudaredist(
        "manifest", MANIFEST, "--platform", "linux-x86_64", "--cuda", "11", status=1
    )
    assert result.stderr == f"{MANIFEST} lists no CUDA 11 build, only CUDA 12 and CUDA 13.1.\n"


@pytest.mark.parametrize(
    ("option", "names", "complaint"),
    [
        ("--components", "TOOL,tol", "lists no tol"),
        ("--platform", "x86_64,windws", "lists nothing for windws"),
    ],
)
def test_a_typo_in_a_list_is_an_error(machine, option, names, complaint):
    assert complaint in machine.cudaredist("manifest", MANIFEST, option, names, status=1).stderr
    assert machine.json("manifest", MANIFEST, option, names.split(",")[0])["archives"]


def test_a_manifest_from_a_windows_editor(machine):
    saved = machine.folder / "saved.json"
    saved.write_bytes(b"\xef\xbb\xbf" + MANIFEST.read_bytes().replace(b"\n", b"\r\n"))
    assert machine.json("manifest", saved) == machine.json("manifest", MANIFEST)


def test_features(machine):
    def fill(top):
        made_up.add_library(top, "nvcomp", "2.1", lib="lib/12")
        made_up.library(top / "lib/stubs/libcuda.so", "cuInit", 0, "libcuda.so.1")
        made_up.library(top / "lib/libthing_static.a", "thing", 0)
        write(top / "bin/tool", "#!/bin/sh\n", executable=True)
        write(top / "python/thing.py", "")

    mirror = Mirror(machine.folder / "mirror")
    mirror.pack("2.1.0", "libthing", "2.1.0.9", fill, product="thing")
    (archive,) = machine.json(
        "manifest", mirror.manifest_path("2.1.0", "thing"), "--features", "--mirror", mirror.folder
    )["archives"]
    assert archive["features"] == {
        "executables": ["bin/tool"],
        "headers": ["include/nvcomp/version.h", "include/nvcomp.h"],
        "shared_libraries": ["lib/12/libnvcomp.so", "lib/12/libnvcomp.so.2"],
        "static_libraries": ["lib/libthing_static.a"],
        "stubs": ["lib/stubs/libcuda.so"],
        "python_modules": ["python/thing.py"],
        "cuda_folders": ["12"],
        "sonames_provided": ["libnvcomp.so.2"],
        "sonames_needed": [],
        "gpu_architectures": [],
    }


@pytest.fixture
def mirror(machine):
    mirror = Mirror(machine.folder / "mirror")
    for label in ("12.4.1", "12.9.0", "12.9.1", "12.77.0"):
        mirror.add_made_up_release(label, label.rsplit(".", 1)[0] + ".50")
    machine.env["CUDARedist_MIRROR"] = str(mirror.folder)
    return mirror


def test_one_row_for_each_minor_and_reasons_for_the_rest(machine, mirror):
    matrix = machine.json("matrix", "--cuda", "12.5", "--platform", "linux-x86_64,linux-sbsa")
    assert [(row["cuda"], row["gcc"]) for row in matrix["rows"]] == [
        ("12.9.1", 14),
        ("12.77.0", None),
    ]
    known, unknown = matrix["rows"]
    assert "120f" in known["architectures"]
    assert unknown["architectures"] is None
    assert known["cmake_args"] == "-DCUDARedist_FETCH=12.9.1 -DCUDARedist_PLATFORM=linux-x86_64"
    sizes = json.loads(mirror.manifest_path("12.9.1").read_text())
    assert known["download_size"] == sum(
        int(sizes[name]["linux-x86_64"]["size"])
        for name in ("cuda_nvcc", "cuda_cudart", "cuda_cccl")
    )
    assert {
        "cuda": "12.9.1",
        "platform": "linux-sbsa",
        "reason": "it lists no cuda_nvcc for linux-sbsa, only for linux-x86_64",
    } in matrix["left_out"]
    assert len(machine.json("matrix", "--all-patches")["rows"]) == 4
    assert (
        machine.json("matrix", "--components", "nvrtc")["rows"][1]["cache_key"]
        != known["cache_key"]
    )
    assert (
        "No release fits" in machine.cudaredist("matrix", "--components", "cufft", status=1).stderr
    )


def test_a_server_is_asked_for_the_known_releases(machine, mirror):
    with serve(mirror.folder) as server:
        matrix = machine.json("matrix", "--cuda", "12.4...12.9", "--mirror", server.url)
    assert [row["cuda"] for row in matrix["rows"]] == ["12.4.1", "12.9.1"]
    assert [entry["cuda"] for entry in matrix["left_out"]] == ["12.5.1", "12.6.3", "12.8.2"]


def test_a_servers_manifests_are_read_anew_and_403_means_missing(machine, mirror):
    with serve(mirror.folder) as server:
        command = ("matrix", "--cuda", "=12.9", "--mirror", server.url)
        (before,) = machine.json(*command)["rows"]
        mirror.add_made_up_release("12.9.1", "12.9.99")
        server.faults["12.9.0"] = [403]
        (after,) = machine.json(*command)["rows"]
        assert after["cache_key"] != before["cache_key"]
        server.faults["redistrib"] = [403] * 5
        assert "was refused (HTTP 403)" in machine.cudaredist(*command, status=1).stderr


def test_a_rows_arguments_bring_its_libraries_under_the_override(machine, mirror):
    (row,) = machine.json("matrix", "--cuda", "=12.9", "--components", "nvrtc")["rows"]
    project = machine.project(
        "find_package(CUDAToolkit REQUIRED)\nget_target_property(file CUDA::nvrtc LOCATION)"
    )
    assert "Found CUDAToolkit" in project.configure(OVERRIDE, *row["cmake_args"].split())


def test_roots_alone_make_the_rows(machine):
    named, other = (made_up.toolkit(machine.folder / name) for name in ("named", "other"))
    (row,) = machine.json("matrix", "--root", named, env={"CUDA_HOME": other})["rows"]
    assert row["cmake_args"].endswith(f"-DCUDARedist_ROOT={named}")


def test_each_format_is_what_its_service_reads(machine, mirror):
    def written(kind):
        return machine.cudaredist(
            "matrix", "--manifests", mirror.folder, "--cuda", "12...12.9", "--format", kind
        ).stdout

    assert written("github").count("\n") == 1
    assert [(row["cuda"], row["platform"]) for row in json.loads(written("github"))["include"]] == [
        ("12.4.1", "linux-x86_64"),
        ("12.9.1", "linux-x86_64"),
    ]
    rows = yaml.safe_load(written("gitlab"))[".cuda-matrix"]["parallel"]["matrix"]
    assert (rows[0]["CUDA"], rows[0]["GCC"]) == ("12.4.1", "13")
    assert all(len("build: [" + ", ".join(row.values())) < 255 for row in rows)

    project = machine.project(
        "find_package(CUDARedist REQUIRED)", "NONE", {"CMakePresets.json": written("presets")}
    )
    result = machine.run(
        project.cmake, "--preset", "cuda-12.4.1-linux-x86_64", *project.locate, cwd=project.source
    )
    assert 'found version "12.4.50"' in result.stdout
