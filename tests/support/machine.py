"""Runs CUDARedist and CMake as a user would, in an environment that no toolkit leaks into."""

import json
import os
import re
import shutil
import subprocess
import textwrap
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
PREFIX = Path(os.environ.get("CUDAREDIST_TEST_PREFIX", SOURCE / "build/development/prefix"))
COMMAND = PREFIX / "bin/cudaredist"
MODULES = PREFIX / "share/cmake/CUDARedist"
OVERRIDE = f"-DCMAKE_PROJECT_TOP_LEVEL_INCLUDES={MODULES}/CUDARedistOverride.cmake"
CMAKE = shutil.which("cmake")
# Keeps a machine's own toolkit out of a search that is meant to find nothing.
NO_SYSTEM = (f"-DCMAKE_PROJECT_INCLUDE={SOURCE}/tests/support/no_system.cmake",)


def write(path, text, executable=False):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text))
    if executable:
        path.chmod(0o755)
    return path


def squeezed(text):
    """CMake folds its messages, so tests compare words."""
    return " ".join(text.split())


class Machine:
    def __init__(self, folder):
        self.folder = folder
        tools = [str(Path(tool).parent) for tool in (CMAKE, shutil.which("ninja")) if tool]
        self.env = {
            "PATH": ":".join(dict.fromkeys([*tools, "/usr/bin", "/bin"])),
            "HOME": str(folder / "home"),
            "LC_ALL": "C.UTF-8",
            # No test may reach NVIDIA's server, even by mistake.
            "CUDARedist_MIRROR": str(folder / "no-mirror"),
        }
        self.cache = folder / "home/.cache/cudaredist"

    def environment(self, extra=None):
        return self.env | {name: str(value) for name, value in (extra or {}).items()}

    def run(self, *command, status=0, env=None, cwd=None):
        result = subprocess.run(
            [str(word) for word in command],
            env=self.environment(env),
            cwd=cwd or self.folder,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=900,
            check=False,
        )
        result.all = result.stdout + result.stderr
        assert status is None or result.returncode == status, result.all
        return result

    def cudaredist(self, *words, **options):
        return self.run(COMMAND, *words, **options)

    def json(self, *words, **options):
        return json.loads(self.cudaredist(*words, "--json", **options).stdout)

    def project(self, body, languages="C", files=None, name="project", before="", cmake=CMAKE):
        source = self.folder / name
        write(
            source / "CMakeLists.txt",
            f"cmake_minimum_required(VERSION 3.24)\n{before}\nproject(test LANGUAGES {languages})\n"
            + textwrap.dedent(body),
        )
        for file, text in (files or {}).items():
            write(source / file, text)
        return Project(self, source, cmake)

    def example(self, name, cmake=CMAKE):
        return Project(self, SOURCE / "examples" / name, cmake)

    def commit_all(self, folder):
        for step in (
            "init -b main",
            "add .",
            "-c user.name=test -c user.email=test commit -m test",
        ):
            self.run("git", *step.split(), cwd=folder)

    def repository_of_modules(self):
        """The URL of a git repository with what FetchContent needs."""
        repository = self.folder / "repository"
        shutil.copytree(SOURCE / "cmake", repository / "cmake")
        shutil.copy(SOURCE / "CMakeLists.txt", repository)
        self.commit_all(repository)
        return repository.as_uri()

    def loaded(self, program, env=None):
        """The real file behind each CUDA library that the loader opens while `program` runs."""
        trace = self.run(program, env={"LD_DEBUG": "libs"} | (env or {}))
        paths = re.findall(r"calling init: (.*/lib(?:cu|nv|nccl)[^/\n]*)", trace.stderr)
        return {Path(path).name.split(".")[0]: Path(path).resolve() for path in paths}

    def rpath(self, binary):
        found = re.search(r"R(?:UN)?PATH.*?\[(.*)\]", self.run("readelf", "-d", binary).stdout)
        return found.group(1) if found else ""


class Project:
    def __init__(self, machine, source, cmake):
        self.machine = machine
        self.source = source
        self.cmake = cmake
        self.binary = machine.folder / f"{source.name}-build"
        self.locate = [f"-DCMAKE_MODULE_PATH={MODULES}"]

    def configure(self, *options, root=None, status=0, env=None):
        """Returns the output with its blanks squeezed."""
        roots = [f"-DCUDARedist_ROOT={root}"] if root else []
        command = [self.cmake, "-Werror=dev", "--no-warn-unused-cli", "-S", self.source]
        command += ["-B", self.binary, *self.locate, *roots, *options]
        self.output = self.machine.run(*command, status=status, env=env).all
        return squeezed(self.output)

    def build(self, *options, status=0, env=None):
        command = [self.cmake, "--build", self.binary, *options]
        return self.machine.run(*command, status=status, env=env).all

    def stopped_build(self, *options, env=None):
        """The output of a build that must fail. Each build tool has its own status for that."""
        command = [self.cmake, "--build", self.binary, *options]
        result = self.machine.run(*command, status=None, env=env)
        assert result.returncode != 0, result.all
        return result.all

    def install(self, prefix):
        self.machine.run(self.cmake, "--install", self.binary, "--prefix", prefix)

    def program(self, name):
        return next(path for path in self.binary.rglob(name) if path.is_file())

    def run(self, name, env=None):
        return self.machine.run(self.program(name), env=env).stdout
