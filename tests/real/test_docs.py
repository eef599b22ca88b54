"""The examples in the README and the docs, run as they are written."""

import re

import pytest

from support import real
from support.machine import COMMAND, SOURCE, write
from support.real import TOOLKITS

FILES = {
    "main.cu": (SOURCE / "examples/kernel/main.cu").read_text(),
    "main.cpp": (SOURCE / "examples/host_only/main.c").read_text(),
}


def blocks(language):
    for page in [SOURCE / "README.md", *sorted(SOURCE.glob("docs/*.md"))]:
        for index, text in enumerate(
            re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)
        ):
            # .ci/run itself runs the commands that build and test this project.
            if not re.search(r"^(examples/run|\.ci/)", text, re.M):
                yield pytest.param(text, id=f"{page.stem}-{index}")


@pytest.fixture
def user(machine, repacked):
    machine.env |= {
        "PATH": f"{COMMAND.parent}:/usr/bin:/bin",
        "CUDA_HOME": str(TOOLKITS / "wheels-13"),
        "CUDARedist_MIRROR": str(repacked.folder),
        "CUDARedist_PROBE_EXECUTABLE": str(
            COMMAND.parents[1] / "libexec/cudaredist/cudaredist-probe"
        ),
    }
    return machine


@pytest.mark.parametrize("text", list(blocks("cmake")))
def test_cmake_blocks(user, text):
    project = user.project(text, "CXX", FILES)
    if text.startswith("cmake_minimum_required"):
        write(project.source / "CMakeLists.txt", text)
    project.locate = []
    assert "Found CUDARedist" in project.configure(
        f"-DCUDAREDIST_URL={user.repository_of_modules()}"
    )
    project.build()
    if "add_executable" in text:
        real.assert_versions(project.run("app"), "wheels-13")


# For each shell block, by a word that only it has: the CUDA version and more that it must print.
OUTPUTS = {
    "override=": ["Found CUDAToolkit: {wheels}", "Fetching 5 archives", "compiler: 13.0."],
    "cmake --build": ["Found CUDAToolkit: {wheels}", "Built target app"],
    "cudaredist list": ["CUDA 13.0.88", "Toolkit        {wheels}"],
    "cudaredist doctor": ["CUDA 13.0.88 is ready.", "compiled and linked a kernel"],
    "pkg-config": ["-I{wheels}/include", "-lcublas -lcublasLt"],
    "cudaredist env": ["compiler: 13.0."],
    "cudaredist fetch": ["Fetching 5 archives", "To use it: --root"],
    "cudaredist cache": ["Would remove from"],
    "cudaredist matrix": ['{{"include":[{{"cuda":"13.0.2"'],
}


@pytest.mark.parametrize("text", list(blocks("sh")))
def test_shell_blocks(user, text):
    package = "CUDAToolkit" if "Override" in text else "CUDARedist"
    project = user.project(
        f"find_package({package} REQUIRED)\nadd_library(app main.cpp)\ntarget_link_libraries(app {package.removesuffix('Toolkit')}::cudart)",
        "CXX",
        FILES,
    )
    output = user.run("sh", "-ec", f"{text}\n[ ! -f app ] || ./app", cwd=project.source).all
    (expected,) = (lines for word, lines in OUTPUTS.items() if word in text)
    for line in expected:
        assert line.format(wheels=real.site_packages("wheels-13") / "nvidia/cu13") in output


@pytest.mark.parametrize("text", list(blocks("make")))
def test_make_blocks(user, text):
    project = user.project("", files=FILES)
    write(project.source / "Makefile", text)
    user.run("make", cwd=project.source)
    real.assert_versions(user.run(project.source / "app").stdout, "wheels-13")
