"""Prints the tables of docs/performance.md. From tests/: python -m benchmark [SECTION...]"""

import shutil
import sys
import tempfile
from pathlib import Path

from support import made_up, real
from support.machine import COMMAND, MODULES, OVERRIDE, PREFIX, SOURCE, Machine
from support.mirror import Mirror, serve
from support.real import CMAKES, TOOLKITS

from . import inputs
from .measure import Configure, medians, peak_megabytes, process, row, table

OURS = "find_package(CUDARedist 12 REQUIRED)"
STOCK = "find_package(CUDAToolkit 12 REQUIRED)"
CONDA = TOOLKITS / "conda-13.2"
RATIO_HEADINGS = (
    "First: stock ms",
    "ours ms",
    "ratio",
    "Again: stock ms",
    "ours ms",
    "ratio",
)


def targets(count, includes, space):
    """A project's targets, all of which have all of the include directories."""
    return f"""
        foreach(n RANGE 1 {includes})
          list(APPEND includes /include/${{n}})
        endforeach()
        foreach(n RANGE 1 {count})
          add_executable(t${{n}} a.cpp)
          target_include_directories(t${{n}} PRIVATE ${{includes}})
          target_link_libraries(t${{n}} {space}::cudart)
        endforeach()
    """


def race(labels, stock, ours):
    first = medians(5, stock.first, ours.first)

    again = medians(21, stock.again, ours.again)
    row(*labels, *first, first[0] / first[1], *again, again[0] / again[1])


def cmakes(machine):
    for name in ("system", "newest"):
        yield machine.run(CMAKES[name], "--version").stdout.split()[2], CMAKES[name]


def module(machine):
    table("With 20 targets and 100 includes", "CMake", "Way", *RATIO_HEADINGS)
    root = [f"-DCUDAToolkit_ROOT={CONDA}"]
    on_path = {"PATH": f"{TOOLKITS}/conda-12.9/bin:/usr/bin:/bin"}
    for version, cmake in cmakes(machine):
        for way, options, env in (
            ("root given", root, {}),
            ("on PATH", [], on_path),
            ("override", root, {}),
        ):
            rest = targets(20, 100, "CUDA")
            stock = Configure(machine, "stock", STOCK, cmake, options, env, rest=rest)
            if way == "override":
                ours = Configure(machine, "ours", STOCK, cmake, options, env, True, rest)
            else:
                ours = Configure(
                    machine, "ours", OURS, cmake, options, env, rest=targets(20, 100, "CUDARedist")
                )
            race((version, way), stock, ours)


def repeated(machine):
    table("A repeated call", "CMake", "ms")
    for version, cmake in cmakes(machine):
        once, often = (
            Configure(
                machine,
                f"calls{count}",
                f"{OURS}\n" * count,
                cmake,
                [f"-DCUDAToolkit_ROOT={CONDA}"],
            )
            for count in (1, 51)
        )
        times = medians(7, once.again, often.again)
        row(version, (times[1] - times[0]) / 50)


def build_steps(machine):
    table("What verifying adds to a build step", "Step", "Plain ms", "Verified ms", "Added ms")
    project = machine.project(
        f"{OURS}\nadd_executable(app main.c)\ntarget_link_libraries(app CUDARedist::cudart CUDARedist::cublas)",
        files={"main.c": "#include <cuda_runtime_api.h>\nint main(void) { return cudaFree(0); }"},
    )
    project.configure("-GNinja", root=CONDA)
    project.build()
    machine.folder = project.binary
    for step, line in zip(
        ("compile", "link"),
        machine.run("ninja", "-t", "commands", "app").stdout.splitlines(),
        strict=True,
    ):
        timers = [
            process(machine, "sh", "-c", f"cd {project.binary}; {text}")
            for text in (line.split(" -- ")[1], line)
        ]
        plain, verified = medians(101, *timers)
        row(step, plain, verified, verified - plain)


def consuming(machine):
    table("Ways of consuming it, with conda 13.2", "CMake", "Way", *RATIO_HEADINGS)
    root = [f"-DCUDAToolkit_ROOT={CONDA}"]
    mirror = real.repack(Mirror(machine.folder / "mirror"))
    fetch = ["-DCUDARedist_FETCH=13.0.2", f"-DCUDARedist_MIRROR={mirror.folder}"]
    sources = f"-DCMAKE_MODULE_PATH={SOURCE}/cmake"
    ways = {
        "override": (STOCK, root, True),
        "package config": (
            OURS,
            [*root, "-DCMAKE_MODULE_PATH=", f"-DCMAKE_PREFIX_PATH={PREFIX}"],
            False,
        ),
        "with nvcc and cublas": (
            OURS.replace(")", " COMPONENTS nvcc cublas)"),
            root,
            False,
        ),
        "wheels, through the view": (
            OURS,
            [f"-DCUDARedist_ROOT={TOOLKITS}/wheels-13"],
            False,
        ),
        "fetched, warm cache": (OURS, fetch, False),
        "source tree, probe cached": (OURS, [*root, sources], False),
        "add_subdirectory, probe cached": (
            f'add_subdirectory("{SOURCE}" sub)\n{OURS}',
            root,
            False,
        ),
    }
    for version, cmake in cmakes(machine):
        for way, (call, options, override) in ways.items():
            ours = Configure(machine, "ours", call, cmake, options, override=override)
            ours.first()
            race((version, way), Configure(machine, "stock", STOCK, cmake, root), ours)


def scale(machine):
    table(
        "Large inputs, first configure, newest CMake",
        "Input",
        "Stock on one toolkit ms",
        "ours ms",
        "ratio",
        "Ten times the size ms",
        "growth",
        "Peak MB at that size",
    )
    cmake = CMAKES["newest"]
    stock = Configure(machine, "stock", STOCK, cmake, [f"-DCUDAToolkit_ROOT={CONDA}"])
    for label, make, size in (
        ("100 prefixes", inputs.split_toolkit, 100),
        ("5,000 entries in site-packages", inputs.site_packages, 5000),
        ("20 toolkits", inputs.many_toolkits, 20),
    ):
        envs = [
            make(machine.folder / f"{make.__name__[:2]}{count}", count)
            for count in (size, 10 * size)
        ]
        ours = [
            Configure(machine, f"ours{index}", OURS, cmake, env=env)
            for index, env in enumerate(envs)
        ]
        theirs, small, large = medians(5, stock.first, *(one.first for one in ours))
        peak = peak_megabytes(machine, COMMAND, "find", "--cuda", "12", env=envs[1])
        row(label, theirs, small, theirs / small, large, large / small, peak)


def ways_at_scale(machine):
    table(
        "Each way with a split toolkit, first configure, CMake 3.25",
        "Way",
        "100 prefixes: ms",
        "CMake's peak MB",
        "1,000 prefixes: ms",
        "CMake's peak MB",
    )
    envs = [inputs.split_toolkit(machine.folder / f"s{count}", count) for count in (100, 1000)]
    for way, call, options in (
        ("module", OURS, []),
        ("package config", OURS, ["-DCMAKE_MODULE_PATH=", f"-DCUDARedist_DIR={MODULES}"]),
        ("override", STOCK, []),
        ("add_subdirectory", f'add_subdirectory("{SOURCE}" sub)\n{OURS}', []),
    ):
        cells = []
        for env in envs:
            ours = Configure(
                machine, "ours", call, CMAKES["system"], options, env, way == "override"
            )
            ours.first()
            cells += [
                *medians(3, ours.first),
                peak_megabytes(machine, CMAKES["system"], ours.project.binary, env=env),
            ]
        row(way, *cells)


def whole_configure(machine):
    table(
        "A whole reconfigure",
        "CMake",
        "Targets",
        "Includes",
        "stock ms",
        "module ms",
        "override ms",
    )
    for version, cmake in cmakes(machine):
        for count, includes in ((10, 10), (100, 2000), (1000, 10), (5000, 10)):
            timers = []
            for name, call, space, options in (
                ("stock", STOCK, "CUDA", []),
                ("ours", OURS, "CUDARedist", []),
                ("override", STOCK, "CUDA", [OVERRIDE]),
            ):
                body = call + targets(count, includes, space)
                project = machine.project(
                    body, "CXX", {"a.cpp": ""}, f"{name}{count}-{version}", cmake=cmake
                )
                project.configure("-GNinja", f"-DCUDAToolkit_ROOT={CONDA}", *options)
                timers.append(process(machine, project.cmake, project.binary))
            row(version, count, includes, *medians(5, *timers))


def fetch_memory(machine):
    table(
        "Fetching one uncompressed archive from a folder",
        "Archive MB",
        "Cold s",
        "Peak MB",
        "Warm ms",
    )
    for megabytes in (50, 500):
        mirror = Mirror(machine.folder / f"m{megabytes}").add_made_up_release()
        top = machine.folder / f"top{megabytes}"
        made_up.add_cccl(top, "12.9.86")
        (top / "bulk").write_bytes(bytes(megabytes * 1_000_000))
        machine.run("tar", "-cf", "big.tar", top.name)
        mirror.publish("12.9.1", "cuda_cccl", "12.9.86", machine.folder / "big.tar")
        fetch = [COMMAND, "fetch", "12.9.1", "--mirror", mirror.folder, "--cache-dir"]
        timer = process(machine, *fetch, top / "timed")
        row(
            megabytes,
            timer() / 1000,
            peak_megabytes(machine, *fetch, top / "weighed"),
            *medians(11, timer),
        )


def commands(machine):
    table("Commands", "Command", "Input", "ms", "MB", "Ten times the input: ms", "MB")
    sizes = []
    for factor in (1, 10):
        folder = machine.folder / f"x{factor}"
        env = inputs.many_toolkits(folder / "toolkits", 20 * factor)
        env["CUDARedist_CACHE_DIR"] = inputs.cache(folder / "cache", 10 * factor)
        sizes.append((env, inputs.manifests(folder / "manifests", 50 * factor)))
    for line, label in (
        ("find --cuda 12", "20 toolkits"),
        ("find --cuda 12 --json", "20 toolkits"),
        ("list", "20 toolkits"),
        ("doctor --cuda 12", "20 toolkits"),
        ("flags --cuda 12", "20 toolkits"),
        ("env --cuda 12", "20 toolkits"),
        ("run --cuda 12 -- true", "20 toolkits"),
        ("matrix --installed", "20 toolkits"),
        ("manifest {}/redistrib_12.9.0.json", "50 packages"),
        ("matrix --manifests {}", "20 manifests of 50 packages"),
        ("cache", "10 archives"),
    ):
        cells = []
        for env, manifests in sizes:
            command = [COMMAND, *line.format(manifests).split()]
            cells += [
                *medians(11, process(machine, *command, env=env)),
                peak_megabytes(machine, *command, env=env),
            ]
        row(f"`{line.format('DIR')}`", label, *cells)

    table("Commands on real toolkits", "Command", "ms", "MB")
    for words in (
        ["doctor", "--root", CONDA],
        ["doctor", "--root", TOOLKITS / "wheels-12"],
        ["doctor", "--binary", CONDA / "lib/libcublas.so"],
        ["doctor", "--binary", next(TOOLKITS.glob("torch/lib/*/*/torch/lib/libtorch_cuda.so"))],
    ):
        label = f"`{words[0]} {words[1]} {words[2].name}`"
        row(
            label,
            *medians(11, process(machine, COMMAND, *words)),
            peak_megabytes(machine, COMMAND, *words),
        )


def pathfinder(machine):
    table(
        "Beside cuda-pathfinder, as whole processes",
        "Toolkit",
        "pathfinder ms",
        "MB",
        "ours ms",
        "MB",
        "ratio",
    )
    script = (
        "import cuda.pathfinder as p;"
        "assert p.find_nvidia_header_directory('cudart') and p.find_nvidia_header_directory('cublas');"
        "assert p.find_nvidia_binary_utility('nvcc') and p.find_static_lib('cudadevrt')"
    )
    for name, env in (
        ("conda 13.2", {"CONDA_PREFIX": CONDA}),
        ("wheels 13.0", {"VIRTUAL_ENV": TOOLKITS / "wheels-13"}),
    ):
        python = sys.executable
        if "VIRTUAL_ENV" in env:
            python = TOOLKITS / "wheels-13/bin/python"
            env["PYTHONPATH"] = next(path for path in sys.path if path.endswith("site-packages"))
        rivals = [
            [python, "-c", script],
            [COMMAND, "find", "--components", "nvcc,cublas,cudadevrt"],
        ]
        times = medians(21, *(process(machine, *rival, env=env) for rival in rivals))
        peaks = [peak_megabytes(machine, *rival, env=env) for rival in rivals]
        row(name, times[0], peaks[0], times[1], peaks[1], times[0] / times[1])


def fetching(machine):
    mirror = real.repack(Mirror(machine.folder / "mirror"))
    archives = sorted(mirror.folder.glob("cuda/redist/*/*/*.xz"))
    size = sum(archive.stat().st_size for archive in archives) / 1e6
    table(
        f"Fetching a compiler: {len(archives)} archives, {size:.0f} MB",
        "MB/s per connection",
        "curl, sha256sum, tar: s",
        "ours s",
        "ratio",
        "Peak MB",
    )
    out = machine.folder / "out"
    with serve(mirror.folder) as server:
        steps = "".join(
            f"curl -sSf -o a {server.url}/{archive.relative_to(mirror.folder)}; sha256sum a; tar xf a;"
            for archive in archives
        )
        plain = process(machine, "sh", "-ec", f"mkdir {out}; cd {out}; {steps}")
        fetch = [COMMAND, "fetch", "13.0.2", "--mirror", server.url, "--cache-dir", out]

        def cold(timer):
            return lambda: shutil.rmtree(out, ignore_errors=True) or timer()

        for rate in (5, 20):
            server.rate = rate * 1e6
            theirs, ours = medians(1, cold(plain), cold(process(machine, *fetch)))
            row(
                rate,
                theirs / 1000,
                ours / 1000,
                theirs / ours,
                cold(lambda: peak_megabytes(machine, *fetch))(),
            )


def bootstrap(machine):
    table("Building the probe from source, once per machine", "Seconds")
    ours = Configure(
        machine,
        "ours",
        OURS,
        CMAKES["system"],
        [f"-DCUDARedist_ROOT={CONDA}", f"-DCMAKE_MODULE_PATH={SOURCE}/cmake"],
    )
    row(ours.first() / 1000)


SECTIONS = {
    section.__name__: section
    for section in (
        module,
        repeated,
        build_steps,
        consuming,
        scale,
        ways_at_scale,
        whole_configure,
        commands,
        pathfinder,
        fetching,
        fetch_memory,
        bootstrap,
    )
}

for name in sys.argv[1:] or SECTIONS:
    with tempfile.TemporaryDirectory() as scratch:
        SECTIONS[name](Machine(Path(scratch).resolve()))
