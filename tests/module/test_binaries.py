"""doctor --binary, on files, folders and wheels."""

import random
import re
import zipfile
from pathlib import Path

import pytest

from support import made_up
from support.machine import write

SONAME = "libcudart.so.13"


def link(machine, name, library, *flags):
    write(
        machine.folder / "main.c",
        "int cudart_version(void);\nint main(void) { return cudart_version(); }",
    )
    machine.run("cc", "main.c", library, *flags, "-o", name)
    return machine.folder / name


def finding_ids(machine, *words, status):
    return [
        found["id"]
        for found in machine.json("doctor", "--binary", *words, status=status)["findings"]
    ]


@pytest.mark.parametrize("seed", range(25))
def test_it_finds_what_ldd_finds(machine, seed):
    chance = random.Random(seed)
    folders = ["a", "b", "c", "d/lib/x86_64-linux-gnu", "d/lib64", "e/x86_64", "e/haswell", "."]
    for folder in ["link", *chance.sample(folders, 5)]:
        made_up.library(machine.folder / folder / SONAME, "cudart_version", 1, SONAME)

    def search_path():
        entries = ["$ORIGIN/a", "${ORIGIN}/b", "c", f"{machine.folder}/d/$LIB", "e/$PLATFORM", ""]
        return ":".join([*chance.sample(entries, chance.randint(1, 3)), "/none"])

    def rpath():
        tags = chance.choice(["enable", "disable"])
        return [f"-Wl,--{tags}-new-dtags,-rpath,{search_path()}"] if chance.random() < 0.7 else []

    middle = link(
        machine, "libmiddle.so", f"link/{SONAME}", "-shared", "-fPIC", "-Dmain=middle", *rpath()
    )
    app = link(machine, "app", middle, "-Dcudart_version=middle", "-Wl,-rpath-link,link", *rpath())
    env = {"LD_LIBRARY_PATH": search_path()} if chance.random() < 0.5 else {}
    if chance.random() < 0.15:
        env["LD_PRELOAD"] = machine.folder / "link" / SONAME
        env["ASAN_OPTIONS"] = "verify_asan_link_order=0"
    found = re.search(rf"(\S*{SONAME}) \(0x", machine.run("ldd", app, env=env).stdout)
    expected = str((machine.folder / found[1]).resolve()) if found else None
    loads = machine.json("doctor", "--binary", app, env=env, status=None)["loads"]
    assert [load["path"] for load in loads] == [expected]


def test_a_library_older_than_the_named_toolkits_is_an_error(machine):
    new, old = (
        made_up.toolkit(machine.folder / version, version) for version in ("13.2.51", "13.0.88")
    )
    for root, ids in ((new, []), (old, ["binary-library-too-old"])):
        app = link(machine, "app", new / "lib64" / SONAME, f"-Wl,-rpath,{root}/lib64")
        assert finding_ids(machine, app, "--root", new, status=len(ids)) == ids


def test_a_missing_symbol_version_is_an_error(machine):
    write(machine.folder / "a.c", "int cudart_version(void) { return 0; }")
    for version in ("NEW", "OLD"):
        write(machine.folder / version / "map", f"{version} {{ global: *; }};")
        options = f"-Wl,-soname,{SONAME},--version-script,{version}/map"
        machine.run("cc", "-shared", "-fPIC", "a.c", options, "-o", f"{version}/{SONAME}")
    app = link(machine, "app", f"NEW/{SONAME}", "-Wl,-rpath,$ORIGIN/OLD")
    assert "lacks the symbol version NEW" in " ".join(
        machine.cudaredist("doctor", "--binary", app, status=1).stdout.split()
    )


def wheel_of(machine, members):
    with zipfile.ZipFile(machine.folder / "a-1-py3-none-any.whl", "w") as wheel:
        for name, content in members.items():
            wheel.writestr(name, content)
    return Path(wheel.filename)


@pytest.mark.parametrize(
    ("rpath", "requirement", "ids"),
    [
        ("$ORIGIN/../nvidia/cu13/lib", "nvidia-cuda-runtime>=13", []),
        ("$ORIGIN/../nvidia/cu13/lib", "numpy", ["wheel-requirement-missing"]),
        ("/opt/cuda/lib", "nvidia-cuda-runtime", ["binary-library-missing"]),
    ],
)
def test_a_wheel_must_lead_to_nvidias_wheels_and_require_them(machine, rpath, requirement, ids):
    made_up.library(machine.folder / SONAME, "cudart_version", 1, SONAME)
    module = link(machine, "m.so", SONAME, "-shared", "-fPIC", f"-Wl,-rpath,{rpath}")
    members = {
        "a/m.so": module.read_bytes(),
        "a-1.dist-info/METADATA": f"Requires-Dist: {requirement}\r\n",
    }
    assert finding_ids(machine, wheel_of(machine, members), status=len(ids)) == ids


def test_broken_files_are_refused(machine):
    def refusal(file):
        return machine.cudaredist(
            "doctor", "--binary", file, status=2, env={"TMPDIR": machine.folder}
        ).stderr

    (machine.folder / "cut").write_bytes(Path("/bin/sh").read_bytes()[:5000])
    assert "is cut short" in refusal("cut")
    assert "no plain file inside it" in refusal(wheel_of(machine, {"../../escaped": "x"}))
    assert not list(machine.folder.rglob("escaped"))
    assert "no .dist-info" in refusal(wheel_of(machine, {"a.py": ""}))
    assert "cannot be unpacked" in refusal(write(machine.folder / "text.whl", "no zip file"))
    large = wheel_of(machine, {name: "0" * 0x1234 for name in "abc"})
    sizes = (0x1234).to_bytes(4, "little")
    large.write_bytes(large.read_bytes().replace(sizes * 2, sizes + b"\0\0\0\xf0"))
    assert "more than 8 GB" in refusal(large)
    assert not list(machine.folder.glob("cudaredist-*/work-*"))
