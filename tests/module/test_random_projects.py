"""Over seeded random projects, a build has one toolkit throughout or stops with a fix."""

import random

import pytest

from support import made_up

INCLUDES = [
    "target_include_directories({target} PRIVATE {root}/include)",
    "target_include_directories({target} SYSTEM PUBLIC {root}/include)",
    "target_compile_options({target} PRIVATE $<$<CONFIG:Debug>:-I{root}/include>)",
    "set_property(SOURCE {target}.c PROPERTY COMPILE_OPTIONS -I{root}/include)",
    "set_property(TARGET {target} PROPERTY COMPILE_FLAGS -I{root}/include)",
]
LIBRARIES = [
    "target_link_libraries({target} PRIVATE {root}/lib64/libnvrtc.so)",
    "target_link_libraries({target} PUBLIC -L{root}/lib64 nvrtc)",
    "target_link_libraries({target} PRIVATE debug {root}/lib64/libnvrtc.so.{major})",
]
# Each function returns whether it, and all that it calls, has seen only CUDA 12.9.
SOURCE = """
    #include <cuda_runtime_api.h>
    #include <nvrtc.h>
    {declarations}
    int {name}(void) {{ return CUDART_VERSION == 12090 && nvrtc_version() == 12090 {calls}; }}
"""


def random_project(machine, chance, own, foreign):
    """Returns the project, and whether it names the foreign toolkit anywhere."""
    lines = ["set(CMAKE_POSITION_INDEPENDENT_CODE ON)", "find_package(CUDARedist REQUIRED)"]
    files = {"main.c": "int t0(void);\nint main(void) { return !t0(); }"}
    count = chance.randint(1, 5)
    for index in range(count):
        name = f"t{index}"
        used = [
            f"t{later}"
            for later in range(index + 1, count)
            if later == index + 1 or chance.random() < 0.4
        ]
        files[f"{name}.c"] = SOURCE.format(
            name=name,
            declarations=" ".join(f"int {other}(void);" for other in used),
            calls=" ".join(f"&& {other}()" for other in used),
        )
        kind = chance.choice(["STATIC", "SHARED", "OBJECT"] if index == 0 else ["STATIC", "SHARED"])
        lines.append(f"add_library({name} {kind} {name}.c)")
        for ways in (INCLUDES, LIBRARIES):
            root, major = (foreign, 13) if chance.random() < 0.12 else (own, 12)
            if chance.random() < 0.7:
                lines.append(chance.choice(ways).format(target=name, root=root, major=major))
        scope = chance.choice(["PUBLIC", "PRIVATE"])
        lines.append(f"target_link_libraries({name} {scope} {' '.join(used)} CUDARedist::nvrtc)")
    lines += ["add_executable(app main.c)", "target_link_libraries(app PRIVATE t0)"]
    text = "\n".join(lines)
    return machine.project(text, files=files), str(foreign) in text


@pytest.mark.parametrize("seed", range(30))
def test_one_toolkit_throughout_or_a_stop_with_a_fix(machine, seed):
    chance = random.Random(seed)
    own = made_up.toolkit(machine.folder / "own")
    foreign = made_up.toolkit(machine.folder / "foreign", "13.0.88")
    project, names_foreign = random_project(machine, chance, own, foreign)
    project.configure(
        "-G", chance.choice(["Ninja", "Unix Makefiles"]), "-DCMAKE_BUILD_TYPE=Debug", root=own
    )
    build = machine.run(project.cmake, "--build", project.binary, status=None)
    if build.returncode == 0:
        loaded = machine.loaded(project.program("app"))
        assert loaded == {"libnvrtc": own / "lib64/libnvrtc.so.12"}
    else:
        assert names_foreign, build.all
        assert "is from CUDA 13.0" in build.all
        assert "\nFix: " in build.all
