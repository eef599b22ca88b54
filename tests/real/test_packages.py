"""Each package, tried from outside the checkout."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import real
from support.machine import SOURCE, Machine
from support.real import TOOLKITS, assert_versions

pytestmark = pytest.mark.xdist_group("packages")


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    """Made as the README says, from a fresh repository of the working tree."""
    machine = Machine(tmp_path_factory.mktemp("packages"))
    machine.env |= real.PIP_ENVIRONMENT
    copy = machine.folder / "repository"
    listed = subprocess.check_output(
        ["git", "ls-files", "-co", "--exclude-standard"], cwd=SOURCE, text=True
    )
    for name in listed.splitlines():
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(SOURCE / name, copy / name)
    machine.commit_all(copy)
    machine.run(sys.executable, "-m", "pip", "wheel", f"git+file://{copy}", "-w", machine.folder)
    machine.run("cmake", "--preset", "release", "-GNinja", cwd=copy)
    machine.run(
        "cmake", "--build", "--preset", "release", "--target", "package", "package_source", cwd=copy
    )
    for package in (copy / "build/release").glob("cudaredist[-_]*"):
        shutil.copy(package, machine.folder)
    shutil.rmtree(copy)
    return machine.folder


def build_example(machine, *options):
    project = machine.example("host_only")
    project.locate = []
    output = project.configure(*options, root=TOOLKITS / "conda-12.9")
    project.build()
    assert_versions(project.run("host_only"), "conda-12.9")
    return output


def test_the_tarball_works_anywhere(machine, packages):
    machine.run("tar", "-xf", next(packages.glob("*-linux-*.tar.gz")), "--strip-components=1")
    assert "building its probe" not in build_example(
        machine, f"-DCMAKE_PREFIX_PATH={machine.folder}"
    )
    assert "find, check and fetch" in machine.run("man", "-l", "share/man/man1/cudaredist.1").stdout


def test_the_deb(machine, packages):
    machine.run("dpkg-deb", "-x", next(packages.glob("*.deb")), "root")
    assert machine.run("root/usr/bin/cudaredist", "--version").stdout.startswith("cudaredist 0.")
    assert (machine.folder / "root/usr/share/man/man1/cudaredist.1").exists()
    build_example(machine, f"-DCMAKE_PREFIX_PATH={machine.folder}/root/usr")


def test_the_source_archive_bootstraps_offline(machine, packages):
    machine.run("tar", "-xf", next(packages.glob("*-source.tar.gz")))
    source = next(machine.folder.glob("cudaredist-*-source"))
    assert not (source / "build").exists()
    offline = ("-DFETCHCONTENT_FULLY_DISCONNECTED=ON", "-DFETCHCONTENT_TRY_FIND_PACKAGE_MODE=NEVER")
    assert "building its probe" in build_example(
        machine, f"-DCMAKE_MODULE_PATH={source}/cmake", *offline
    )


def test_the_wheel_builds_an_extension_in_isolation(machine, packages):
    python = real.new_venv(machine)
    source = shutil.copytree(SOURCE / "examples/python_package", machine.folder / "source")
    machine.env |= real.PIP_ENVIRONMENT
    # The wheel was just built, so the index must not be asked for that name.
    requirements = source / "pyproject.toml"
    wheel = next(packages.glob("*-manylinux_2_17_*.whl"))
    requirements.write_text(
        requirements.read_text().replace('"cudaredist"', f'"cudaredist @ {wheel.as_uri()}"')
    )
    log = machine.run(python, "-m", "pip", "install", "-v", source).all
    assert "nvidia/cu13 (found version" in log
    assert 'At run time this package needs: "nvidia-cublas>=13.1,<14"' in log
    script = "import gpu_square as g; print(g.compiler, g.runtime, g.cublas, open('/proc/self/maps').read())"
    said = machine.run(python, "-c", script).stdout
    assert said.startswith("13000 13000 13 ")
    assert {Path(word).parent for word in said.split() if "libcublas" in word} == set(
        machine.folder.glob("venv/lib/*/site-packages/nvidia/cu13/lib")
    )
    assert (
        machine.rpath(next(machine.folder.glob("venv/lib/*/site-packages/gpu_square*.so")))
        == "$ORIGIN/nvidia/cu13/lib"
    )

    machine.run(python, "-m", "pip", "install", wheel)
    assert (
        "CUDA 12.9.86"
        in machine.run("venv/bin/cudaredist", "find", "--root", TOOLKITS / "conda-12.9").stdout
    )
    machine.env["PATH"] += f":{machine.folder}/venv/bin"
    build_example(machine)
    folder = machine.run("cudaredist", "--cmake-dir").stdout.strip()
    assert (machine.folder / folder / "CUDARedistOverride.cmake").is_file()
