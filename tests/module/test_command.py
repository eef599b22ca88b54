"""cudaredist find, list, doctor, flags, env and run."""

import json
import os
import pty
import subprocess

import jsonschema
import pytest

from support import made_up
from support.machine import COMMAND, SOURCE, write

SCHEMA = json.loads((SOURCE / "docs/schema.json").read_text())


@pytest.fixture
def root(machine):
    write(machine.folder / "main.c", made_up.PRINT_VERSIONS)
    return made_up.wheels(machine.folder / "site", "13.2.51")


@pytest.mark.parametrize(
    ("line", "definition", "status"),
    [
        ("find", "find", 0),
        ("find --cuda 99", "list", 1),
        ("list", "list", 0),
        ("doctor", "doctor", 0),
        ("doctor --cuda 99", "doctor", 1),
        ("doctor --binary /bin/sh", "doctor", 0),
        ("flags --pkg-config-path", "flags", 0),
        ("env", "env", 0),
        ("cache", "cache", 0),
        ("matrix --installed", "matrix", 0),
        (f"manifest {SOURCE}/tests/fuzz/manifest.json", "manifest", 0),
        ("manifest missing.json", "error", 1),
    ],
)
def test_json_follows_the_schema(machine, root, line, definition, status):
    document = machine.json(*line.split(), env={"CUDA_HOME": root}, status=status)
    jsonschema.validate(document, SCHEMA | {"anyOf": [{"$ref": f"#/$defs/{definition}"}]})


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "A subcommand is required"),
        ("docter", "Unknown command 'docter'. Did you mean 'doctor'?"),
        ("find --nope", "--nope"),
        ("find --cuda twelve", "'twelve' is not a CUDA version"),
        ("find --components nvc", "Did you mean 'nvcc'?"),
        ("find --platform amiga", "Unknown platform 'amiga'."),
        ("doctor --arch ampere", "'ampere' is not a GPU architecture."),
        ("doctor --binary /etc/passwd", "is neither an ELF file, a PE file nor a wheel"),
        ("run", "Give a command after '--'"),
        ("fetch cudnn=9.1.0", "names no CUDA release"),
        ("fetch latest", "names no CUDA release"),
        ("fetch 11.2", "NVIDIA's archives start with 11.4.2."),
        ("manifest http://me:secret@localhost/a.json", "takes a path on this machine, not a URL."),
        ("matrix --manifests http://me:secret@localhost", "takes a path on this machine"),
    ],
)
def test_wrong_usage(machine, line, message):
    result = machine.cudaredist(*line.split(), status=2)
    assert message in result.stderr
    assert "secret" not in result.stderr
    assert result.stdout == ""


def test_list_says_why_each_won_or_lost(machine):
    old, new, newer = (
        made_up.toolkit(machine.folder / version, version)
        for version in ("11.8.89", "12.9.86", "13.0.88")
    )
    listed = machine.cudaredist(
        "list", "--cuda", "12", env={"CUDA_HOME": old, "PATH": f"{new}/bin:{newer}/bin"}
    )
    assert [line.split(None, 2)[2].split() for line in listed.stdout.splitlines()[:3]] == [
        ["(CUDA_HOME)", "version", "is", "below", "12"],
        ["(PATH)", "chosen"],
        ["(PATH)", "would", "serve,", "but", "comes", "later", "in", "the", "order"],
    ]


@pytest.mark.parametrize("component", ["cudart", "cudart_static"])
def test_flags_serve_a_makefile(machine, root, component):
    flags = f"$(shell {COMMAND} flags --root {root} --components {component} --cflags --libs)"
    write(machine.folder / "Makefile", f"app:\n\tcc main.c {flags} -o app\n")
    machine.run("make")
    assert machine.run("./app").stdout == "13020 13020\n"


def test_run_serves_a_plain_compiler_and_returns_its_status(machine, root):
    other = made_up.toolkit(machine.folder / "other")
    env = {"CPATH": other / "include", "LIBRARY_PATH": other / "lib64"}
    script = 'cc main.c -lcudart -o app && ./app && nvcc --version && echo "$1" && exit 7'
    result = machine.cudaredist(
        "run", "--root", root, "--", "sh", "-c", script, "sh", "--json", env=env, status=7
    )
    assert result.stdout == "13020 13020\nCuda compilation tools, release 13.2, V13.2.51\n--json\n"
    machine.cudaredist("run", "--root", root, "--", "no-such-program", status=127)


def test_run_never_falls_back_on_another_toolkits_nvcc(machine, root):
    (root / "bin/nvcc").unlink()
    other = made_up.toolkit(machine.folder / "other")
    result = machine.cudaredist(
        "run", "--root", root, "--", "nvcc", env={"PATH": other / "bin"}, status=1
    )
    assert "has no nvcc" in result.stderr
    env = {"PATH": f"{other}/bin:/bin"}
    result = machine.cudaredist("run", "--root", root, "--", "sh", "-c", "nvcc", env=env, status=1)
    assert result.stderr.startswith(f"CUDA 13.2 in {root} has no usable nvcc. Fix: pip install")


def test_a_cross_environment_leaves_the_users_nvcc_flags_as_they_are(machine, root):
    for library in root.glob("lib/*"):
        library.write_text("")
    script = f'eval "$({COMMAND} env --root {root} --platform sbsa)"; echo "$NVCC_PREPEND_FLAGS"; '
    script += script.replace(" --platform sbsa", "")
    result = machine.run("sh", "-c", script, env={"NVCC_PREPEND_FLAGS": '-DX="a  b"'})
    assert (
        result.stdout.replace("/usr/bin/", "")
        == '-ccbin=aarch64-linux-gnu-g++ -DX="a  b"\n-DX="a  b"\n'
    )


def test_a_second_environment_keeps_nothing_of_the_first(machine, root):
    made_up.add_library(root.parent / "cudnn", "cudnn", "9.5")
    other = made_up.toolkit(machine.folder / "other")

    def after(*roots):
        script = "".join(f'eval "$({COMMAND} env --root {folder})"; ' for folder in roots) + "env"
        return sorted(machine.run("sh", "-c", script, env={"CPATH": "/mine"}).stdout.splitlines())

    assert any(line.startswith("CUDNN_ROOT=") for line in after(root))
    assert after(root, other) == after(other)
    assert after(root, root) == after(root)
    assert {"CPATH=/mine", f"C_INCLUDE_PATH={other}/include"} <= set(after(other))


@pytest.mark.parametrize("lib", ["lib", "lib64"])
@pytest.mark.parametrize("has_nvcc", [True, False])
def test_under_run_the_module_chooses_the_same_toolkit(machine, lib, has_nvcc):
    root = made_up.toolkit(machine.folder / "cuda", lib=lib)
    if not has_nvcc:
        (root / "bin/nvcc").unlink()
    inner = machine.cudaredist("run", "--root", root, "--", COMMAND, "find", "--json")
    assert json.loads(inner.stdout)["root_dirs"] == [str(root)]


def test_no_program_is_run_from_the_current_directory(machine, root):
    trap = f"#!/bin/sh\n: > {machine.folder}/ran\n"
    for name in ("nvcc", "g++", "gcc", "nvidia-smi", "cmake", "bin/nvcc"):
        write(machine.folder / name, trap, executable=True)
    for line in ("list", f"doctor --root {root}", "fetch 12.9.1"):
        machine.cudaredist(*line.split(), env={"PATH": ":.:bin:/nonexistent:"}, status=None)
    assert not (machine.folder / "ran").exists()


def test_doctor_is_coloured_only_on_a_terminal(machine, root):
    def on_terminal(env):
        ours, theirs = pty.openpty()
        subprocess.run(
            [COMMAND, "doctor", "--root", root],
            stdout=theirs,
            env=machine.environment(env),
            check=True,
        )
        return os.read(ours, 65536).decode()

    assert on_terminal({}).startswith("\033[1;32mCUDA 13.2.51 is ready.")
    assert "\033" not in on_terminal({"NO_COLOR": "1"})
    report = machine.cudaredist("doctor", "--root", root, "--arch", "sm_70,9.0", status=1).stdout
    assert report.startswith("CUDA 13.2.51 is not ready: 1 error.\n")
    assert all(len(line) <= 80 or "/" in line for line in report.splitlines())


def test_annotations_keep_json_clean(machine, root):
    result = machine.cudaredist(
        "doctor", "--json", "--root", root, "--arch", "70", env={"GITHUB_ACTIONS": "true"}, status=1
    )
    assert json.loads(result.stdout)["findings"][0]["id"] == "architecture-unsupported"
    assert result.stderr.startswith("::error title=architecture-unsupported::CUDA 13.2 cannot")


def test_a_failed_test_build_is_an_error(machine, root):
    nvcc = root / "bin/nvcc"
    write(
        nvcc,
        nvcc.read_text() + '[ "$1" = --version ] || { echo "a.cu: error: no good"; exit 1; }\n',
    )
    findings = machine.json("doctor", "--build", "--root", root, status=1)["findings"]
    assert findings[-1]["id"] == "build-failed"
    assert findings[-1]["message"] == "A small kernel did not build: a.cu: error: no good"
    assert findings[-1]["fix_parts"][-1] == {
        "command": ["cudaredist", "run", "--", "nvcc", "-v", "FILE.cu"]
    }


def test_a_view_that_others_can_write_is_not_trusted(machine, root):
    assert str(machine.cache) in machine.cudaredist("env", "--root", root).stdout
    next(machine.cache.glob("v1/views/*")).chmod(0o777)
    result = machine.cudaredist("env", "--root", root, env={"TMPDIR": machine.folder})
    assert str(machine.cache) not in result.stdout
    assert f"CUDA_HOME={machine.folder}/cudaredist-" in result.stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["find", "--component", "nvcc"], "Did you mean '--components'?"),
        (["run", "nvcc", "--version"], "'--'"),
        (["find", "--cuda", "124"], "Did you mean 12.4?"),
        (["fetch", ">=13.0"], "a download needs one release"),
        (["cache", "prune", "--cache-dir", ""], "It is empty."),
    ],
)
def test_a_usage_error_says_what_was_meant(machine, words, message):
    assert message in machine.cudaredist(*words, status=2).stderr


def test_run_gives_an_rpath_only_to_what_links_the_toolkit(machine, root):
    write(machine.folder / "main.c", made_up.PRINT_VERSIONS)
    write(machine.folder / "plain.c", "int main(void) { return 0; }")
    script = "cc main.c -lcudart -o app && cc plain.c -static-pie -o plain"
    machine.cudaredist("run", "--root", root, "--", "sh", "-c", script)
    assert machine.loaded(machine.folder / "app") == {"libcudart": root / "lib/libcudart.so.13"}
    assert machine.rpath(machine.folder / "plain") == ""


def test_the_hash_follows_the_packages_and_not_their_place(machine):
    def provenance(name, version):
        root = made_up.wheels(machine.folder / name)
        write(
            machine.folder / name / f"nvidia_cuda_nvrtc-{version}.dist-info/METADATA",
            f"Name: nvidia-cuda-nvrtc\nVersion: {version}\nLicense: Made-up\n",
        )
        return machine.json("find", "--root", root)

    first = provenance("a", "13.0.88")
    assert {
        "name": "nvidia-cuda-nvrtc",
        "version": "13.0.88",
        "license": "Made-up",
        "purl": "pkg:pypi/nvidia-cuda-nvrtc@13.0.88",
    } in first["packages"]
    assert first["hash"] == provenance("b", "13.0.88")["hash"]
    assert first["hash"] != provenance("c", "13.0.89")["hash"]
