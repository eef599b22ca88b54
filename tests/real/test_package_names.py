"""Each package that a fix names really holds the component.

The real packages come to tens of gigabytes, so only their lists of files are read, by HTTP ranges.
Those names are laid out as empty files, and the component must then be found among them.
"""

import collections
import contextlib
import functools
import json
import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from conda_package_streaming.url import stream_conda_info
from packaging.requirements import Requirement
from packaging.version import Version
from pypi_simple import NoSuchProjectError, PyPISimple
from remotezip import RemoteZip

from support import made_up
from support.machine import SOURCE, write

COMPONENTS = re.findall(r"^\| `(\S+)`", (SOURCE / "docs/components.md").read_text(), re.M)
WHEEL_TAGS = {"linux-x86_64": r"(linux.*x86_64|any)\.whl", "windows-x86_64": r"(amd64|any)\.whl"}


@functools.cache
def files_in(url):
    name = url.rsplit("/", 1)[1]
    if name.endswith(".whl"):
        with RemoteZip(url) as wheel:
            return [member for member in wheel.namelist() if not member.endswith("/")]
    for archive, member in stream_conda_info(url):
        if member.name == "info/files":
            record = f"conda-meta/{name.removesuffix('.conda')}.json"
            return [record, *archive.extractfile(member).read().decode().splitlines()]
    return []


@functools.cache
def wheel_url(name, platform):
    """The newest wheel that fits the requirement `name`."""
    wanted = Requirement(name)
    with contextlib.suppress(NoSuchProjectError), PyPISimple() as index:
        wheels = {
            package.version: package.url
            for package in index.get_project_page(wanted.name).packages
            if re.search(WHEEL_TAGS[platform], package.filename) and not package.is_yanked
        }
        return wheels.get(max(wanted.specifier.filter(wheels), key=Version, default=None))


def wheel_urls(names, platform):
    urls = [wheel_url(name, platform) for name in names]
    return urls if all(urls) else []


def conda_urls(names, _):
    command = ["micromamba", "create", "--dry-run", "--json", "--yes", "--prefix", "/nonexistent"]
    command += ["--override-channels", "--channel", "conda-forge", *names]
    env = os.environ | {"CONDA_OVERRIDE_CUDA": "13"}
    result = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
    packages = json.loads(result.stdout or "{}").get("actions", {}).get("LINK", [])
    ours = re.compile("cu|nv|npp|nccl|nsight")
    return [package["url"] for package in packages if ours.search(package["name"])]


def lay_out(root, layout, cuda, platform, urls=()):
    shutil.rmtree(root, ignore_errors=True)
    made_up.lay_out(layout, root, cuda, "headers", f"for={platform}")
    for record in [*root.glob("*.dist-info")]:
        record.rmdir()
    for name in {name for url in urls for name in files_in(url)}:
        # CCCL has thousands of inner headers, which tell nothing here.
        if "/__" in name or "/detail/" in name or (root / name).exists():
            continue
        is_nvcc = re.search(r"bin/nvcc(\.exe)?$", name)
        sentence = f"#!/bin/sh\necho Cuda compilation tools, release {cuda}, V{cuda}.1\n"
        write(root / name, sentence if is_nvcc else "", executable=True)


@pytest.mark.parametrize(
    ("layout", "cuda", "platform", "least"),
    [
        ("wheels", "12.4", "linux-x86_64", 50),
        ("wheels", "12.9", "linux-x86_64", 50),
        ("wheels", "13.0", "linux-x86_64", 50),
        ("wheels", "13.2", "linux-x86_64", 50),
        ("wheels", "12.9", "windows-x86_64", 5),
        ("wheels", "13.2", "windows-x86_64", 5),
        ("conda", "12.9", "linux-x86_64", 50),
        ("conda", "13.2", "linux-x86_64", 50),
    ],
)
def test_the_package_that_a_fix_names_has_the_component(machine, layout, cuda, platform, least):
    root = machine.folder / "root"
    find = ("find", "--root", root, "--platform", platform, "--components")
    lay_out(root, layout, cuda, platform)
    advised = collections.defaultdict(list)
    for component in COMPONENTS:
        for part in machine.json(*find, component, status=1)["fix_parts"]:
            words = part.get("command", [])
            if "install" in words:
                start = words.index("install") + (3 if layout == "conda" else 1)
                advised[tuple(words[start:])].append(component)

    resolve = conda_urls if layout == "conda" else wheel_urls
    with ThreadPoolExecutor(1 if layout == "conda" else 4) as pool:
        resolved = list(pool.map(lambda names: resolve(names, platform), advised))
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(files_in, {url for urls in resolved for url in urls}))

    wrong, right = [], 0
    for (names, components), urls in zip(advised.items(), resolved, strict=True):
        if not urls:
            # A mirror of conda-forge may have only some packages. `least` guards against none.
            if layout == "wheels":
                wrong.append(f"{names} cannot be installed, for {components}")
            continue
        lay_out(root, layout, cuda, platform, urls)
        for component in components:
            found = machine.json(*find, component, status=None)
            right += found["found"]
            if not found["found"]:
                wrong.append(f"{names[0]}: {found['toolkits'][0]['reason']}")
    assert not wrong, "\n".join(dict.fromkeys(wrong))
    print(f"{right} of {sum(map(len, advised.values()))} components were checked")
    assert right >= least
