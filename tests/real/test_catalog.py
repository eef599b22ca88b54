"""The catalog against real files."""

import json
import os
import re
from pathlib import Path

import pytest

from support.machine import SOURCE
from support.real import TOOLKITS


def test_it_has_every_target_of_the_newest_findcudatoolkit():
    module = next((TOOLKITS / "cmake-newest").glob("share/cmake-*/Modules/FindCUDAToolkit.cmake"))
    theirs = set(re.findall(r"``CUDA(?:Toolkit)?::(\w+)``", module.read_text()))
    theirs |= set(re.findall(r"_import_lib\((\w+)", module.read_text()))
    assert len(theirs) >= 80
    assert theirs <= set(
        re.findall(r"^\| `(\S+)`", (SOURCE / "docs/components.md").read_text(), re.M)
    )


@pytest.mark.parametrize(
    "toolkit",
    ["debian-11.8", "conda-12.0", "conda-12.9", "wheels-13", "conda-13.2", "wheels-newest"],
)
def test_release_rows_match_real_toolkits(machine, toolkit):
    found = machine.json("find", "--root", TOOLKITS / toolkit)
    record = {"version": "1", "linux-x86_64": {"relative_path": "a", "sha256": "0" * 64}}
    manifest = dict.fromkeys(
        ["cuda_nvcc", "cuda_cudart", "cuda_cccl", "cuda_crt", "libnvvm"], record
    )
    (machine.folder / f"redistrib_{found['version']}.json").write_text(json.dumps(manifest))
    (row,) = machine.json("matrix", "--manifests", ".")["rows"]
    if toolkit == "wheels-newest" and row["gcc"] is None:
        assert row["architectures"] is None
        return
    assert row["architectures"] == found["supported_architectures"]
    assert (
        f"#if __GNUC__ > {row['gcc']}\n"
        in Path(found["view_dir"], "include/crt/host_config.h").read_text()
    )
    forms = re.findall(
        r"'sm_(\d+[af])'", machine.run(Path(found["view_dir"], "bin/ptxas"), "--help").stdout
    )
    assert set(forms) <= set(row["architectures"])


def test_features_of_real_files(machine, repacked):
    command = (
        "manifest",
        repacked.manifest_path("13.0.2"),
        "--features",
        "--components",
        "cudart",
        "--mirror",
        repacked.folder,
    )
    (archive,) = machine.json(*command, env={"CUDA_HOME": TOOLKITS / "conda-13.2"})["archives"]
    assert archive["features"]["sonames_provided"] == ["libcudart.so.13"]
    assert "libc.so.6" in archive["features"]["sonames_needed"]
    assert {"75", "90", "120"} <= set(archive["features"]["gpu_architectures"])


def records_in(value):
    if not isinstance(value, dict):
        return []
    return (
        [value]
        if "relative_path" in value
        else [record for inner in value.values() for record in records_in(inner)]
    )


# These need a folder of NVIDIA's manifests, <product>/redistrib_<label>.json, which no registry has.
if MANIFESTS := os.environ.get("CUDAREDIST_TEST_MANIFESTS"):

    def test_nvidias_manifests_read_whole(machine):
        files = list(Path(MANIFESTS).glob("*/redistrib_*.json"))
        assert files
        for file in files:
            expected = [
                (r["relative_path"], r["sha256"], int(r["size"]) if "size" in r else None)
                for r in records_in(json.loads(file.read_text()))
            ]
            read = [
                (a["relative_path"], a["sha256"], a["size"])
                for a in machine.json("manifest", file)["archives"]
            ]
            assert sorted(read) == sorted(expected), file

    def test_the_matrix_of_nvidias_manifests(machine):
        matrix = machine.json(
            "matrix",
            "--manifests",
            MANIFESTS,
            "--cuda",
            "12.3...12.9",
            "--platform",
            "linux-x86_64,linux-aarch64,linux-ppc64le",
        )
        rows = {(row["cuda"], row["platform"]): row for row in matrix["rows"]}
        assert round(rows["12.9.1", "linux-x86_64"]["download_size"] / 1e6) == 84
        assert [cuda for cuda, platform in rows if platform == "linux-ppc64le"] == [
            "12.3.2",
            "12.4.1",
        ]
        assert ("12.3.2", "linux-aarch64") in {
            (entry["cuda"], entry["platform"]) for entry in matrix["left_out"]
        }
        everything = "nvcc,cublas_static,cusolver,cufft,curand,nppc,nvjpeg,nvrtc_static,cupti,nvml,nvtx3,cuFile,cuobjdump,ncu,nsys"
        assert (
            machine.json(
                "matrix", "--manifests", MANIFESTS, "--cuda", "11.5", "--components", everything
            )["left_out"]
            == []
        )
