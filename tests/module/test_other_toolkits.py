"""A project's own targets cannot bring in a second toolkit, by whatever road."""

import pytest

from support import made_up
from support.machine import MODULES, OVERRIDE, write

APP = """
    find_package(CUDARedist REQUIRED)
    add_executable(app main.c)
    target_link_libraries(app PRIVATE CUDARedist::cudart)
"""
MAIN = {"main.c": made_up.PRINT_VERSIONS}


@pytest.fixture
def cuda(machine):
    return made_up.toolkit(machine.folder / "cuda")


@pytest.fixture
def other(machine):
    root = made_up.toolkit(machine.folder / "other", "13.0.88")
    made_up.add_library(root, "cufft", "12.0", "lib64")
    return root


def as_system(root):
    """The compiler searches these after the command line's folders, as it does /usr."""
    return {"C_INCLUDE_PATH": root / "include", "LIBRARY_PATH": root / "lib64"}


@pytest.mark.parametrize(
    ("code", "origin"),
    [
        ("target_include_directories(app PRIVATE @)", "INCLUDE_DIRECTORIES of app"),
        (
            "target_include_directories(app PRIVATE $<BUILD_INTERFACE:@>)",
            "INCLUDE_DIRECTORIES of app",
        ),
        (
            'set_target_properties(app PROPERTIES COMPILE_FLAGS "-O1 -I@")',
            "the compile options of app",
        ),
        (
            "add_library(a main.c)\ntarget_include_directories(a PRIVATE @)\ntarget_link_libraries(app PRIVATE a)",
            "INCLUDE_DIRECTORIES of a",
        ),
        ("target_compile_options(app PRIVATE -I@)", "the compile options of app"),
        (
            "target_compile_options(app PRIVATE $<$<CONFIG:Debug>:-I$<SEMICOLON>@>)",
            "the compile options of app",
        ),
        (
            """
            add_library(a INTERFACE)
            add_library(my::a ALIAS a)
            target_include_directories(a INTERFACE @)
            target_link_libraries(app PRIVATE $<$<BOOL:yes>:my::a>)
            """,
            "INCLUDE_DIRECTORIES of my::a",
        ),
        (
            """
            add_library(a main.c)
            target_link_libraries(a PUBLIC CUDARedist::cudart)
            add_executable(b main.c)
            target_link_libraries(b PRIVATE a)
            target_include_directories(b PRIVATE @)
            """,
            "INCLUDE_DIRECTORIES of b",
        ),
    ],
)
def test_another_toolkits_headers_stop_the_configure(machine, cuda, other, code, origin):
    project = machine.project(APP + code.replace("@", f"{other}/include"), files=MAIN)
    output = project.configure(root=cuda, status=1)
    assert f"The 13.0 headers in {other}/include would come before those of CUDA 12.9.86." in output
    assert f"Fix: remove {other}/include from {origin}" in output


def test_what_never_reaches_a_cuda_target_is_no_alarm(machine, cuda, other):
    code = """
        target_include_directories(app PRIVATE $<INSTALL_INTERFACE:@/include> $<$<BOOL:>:@/include>)
        target_link_libraries(app PRIVATE $<IF:$<NOT:1>,@/lib64/libcudart.so,m>)
        add_library(unused UNKNOWN IMPORTED)
        set_target_properties(unused PROPERTIES IMPORTED_LOCATION @/lib64/libcudart.so)
        add_library(cufft main.c)
        target_link_libraries(cufft PRIVATE CUDARedist::cudart)
        add_executable(plain plain.c)
        target_link_libraries(plain PRIVATE cufft)
        target_include_directories(plain PRIVATE @/include)
    """
    files = MAIN | {"plain.c": "int main(void) { return 0; }"}
    project = machine.project(APP + code.replace("@", str(other)), files=files)
    project.configure(root=cuda, env=as_system(other))
    project.build()
    assert project.run("app") == "12090 12090\n"


@pytest.mark.parametrize(
    "code",
    [
        "target_link_libraries(app PRIVATE @/libnvrtc.so)",
        "target_link_libraries(app PRIVATE optimized @/libnvrtc.so)",
        "target_link_libraries(app PRIVATE nvrtc)\ntarget_link_directories(app PRIVATE @)",
        "target_link_libraries(app PRIVATE -L@ -lnvrtc)",
        'target_link_libraries(app PRIVATE "-L@ -lnvrtc")',
        "target_link_libraries(app PRIVATE nvrtc)\nset_target_properties(app PROPERTIES LINK_FLAGS -L@)",
    ],
)
def test_another_toolkits_library_stops_the_configure(machine, cuda, other, code):
    project = machine.project(APP + code.replace("@", f"{other}/lib64"), files=MAIN)
    assert (
        f"app links {other}/lib64/libnvrtc.so, which is another toolkit's. This build uses CUDA "
        f"12.9.86 in {cuda}. [other-toolkit-linked] Fix: have app link {cuda}/lib64/libnvrtc.so"
    ) in project.configure(root=cuda, status=1)


@pytest.mark.parametrize(
    ("setting", "finding"),
    [
        ("CMAKE_C_FLAGS -I@/include", "other-toolkit-on-include-path"),
        ("CMAKE_EXE_LINKER_FLAGS -Wl,-rpath,@/lib64", "rpath-unusable"),
        ("CMAKE_BUILD_RPATH @/lib64", "rpath-unusable"),
    ],
)
def test_a_subdirectorys_flags_are_seen(machine, cuda, setting, finding):
    older = made_up.toolkit(machine.folder / "older", "12.4.99")
    inner = APP.replace(
        "add_executable(app ", f"set({setting.replace('@', str(older))})\nadd_executable(app ../"
    )
    project = machine.project(
        "add_subdirectory(inner)", files=MAIN | {"inner/CMakeLists.txt": inner}
    )
    assert f"[{finding}]" in project.configure(root=cuda, status=1)


def test_a_staged_copy_and_an_unused_culibos_are_no_alarm(machine, cuda, other):
    made_up.library(other / "lib64/libculibos.a", "culibos", 13)
    code = f"""
        file(COPY {cuda}/lib64/libnvrtc.so.12 DESTINATION staged)
        target_link_libraries(app PRIVATE ${{CMAKE_BINARY_DIR}}/staged/libnvrtc.so.12 {other}/lib64/libculibos.a)
    """
    project = machine.project(APP + code, files=MAIN)
    project.configure(root=cuda)
    project.build()
    assert project.run("app") == "12090 12090\n"


@pytest.mark.parametrize("finds", ["top", "middle", "middle/inner"])
def test_a_subdirectorys_imported_target_is_seen(machine, cuda, other, finds):
    def find(here):
        return "find_package(CUDARedist REQUIRED GLOBAL)\n" if finds == here else ""

    middle = f"""
        add_library(rtc SHARED IMPORTED)
        set_target_properties(rtc PROPERTIES
          IMPORTED_CONFIGURATIONS Release IMPORTED_LOCATION_RELEASE {other}/lib64/libnvrtc.so.13)
        add_subdirectory(inner)
        add_executable(app ../main.c)
        target_link_libraries(app PRIVATE CUDARedist::cudart rtc)
    """
    files = MAIN | {
        "middle/CMakeLists.txt": find("middle") + middle,
        "middle/inner/CMakeLists.txt": find("middle/inner"),
    }
    project = machine.project(find("top") + "add_subdirectory(middle)", files=files)
    assert f"rtc links {other}/lib64/libnvrtc.so.13" in project.configure(root=cuda, status=1)


def test_a_dependencys_findcudatoolkit_is_held_to_the_toolkit(machine, cuda, other):
    code = f"""
        add_library(CUDA::nvrtc UNKNOWN IMPORTED)
        set_target_properties(CUDA::nvrtc PROPERTIES IMPORTED_LOCATION {other}/lib64/libnvrtc.so)
        target_link_libraries(app PRIVATE CUDA::nvrtc)
    """
    output = machine.project(APP + code, files=MAIN).configure(root=cuda, status=1)
    assert f"-DCMAKE_PROJECT_TOP_LEVEL_INCLUDES={MODULES}/CUDARedistOverride.cmake" in output


@pytest.mark.parametrize("name", ["nvrtc", "-lnvrtc"])
def test_a_bare_name_gets_the_toolkits_library(machine, other, name):
    root = made_up.wheels(machine.folder / "site", "13.2.51")
    project = machine.project(
        APP + f"target_link_libraries(app PRIVATE {name})\ninstall(TARGETS app)",
        files={"main.c": made_up.PRINT_NVRTC},
    )
    project.configure(root=root, env=as_system(other))
    project.build(env=as_system(other))
    assert project.run("app") == "13020"
    project.install(machine.folder / "prefix")
    assert machine.rpath(machine.folder / "prefix/bin/app") == ""


def test_a_bare_name_that_only_the_system_has_stops_the_configure(machine, cuda, other):
    project = machine.project(APP + "target_link_libraries(app PRIVATE cufft)", files=MAIN)
    output = project.configure(root=cuda, env=as_system(other), status=1)
    assert f"app links {other}/lib64/libcufft.so, which is another toolkit's." in output
    assert "Fix: add NVIDIA's 12.9 package libcufft" in output


@pytest.mark.parametrize(
    ("folder", "major"),
    [("other/lib64", 13), ("nccl/lib/11", 11), ("nccl/lib/12", None), ("nccl/lib", None)],
)
def test_a_product_from_the_projects_own_finder_must_fit(machine, cuda, other, folder, major):
    made_up.library(machine.folder / folder / "libnccl.so.2", "nccl_version", 2, "libnccl.so.2")
    project = machine.project(
        f"""
        find_package(CUDAToolkit REQUIRED)
        find_library(nccl nccl HINTS {machine.folder / folder} NO_DEFAULT_PATH REQUIRED)
        add_executable(app main.c)
        target_link_libraries(app PRIVATE CUDA::cudart ${{nccl}})
        """,
        files=MAIN,
    )
    output = project.configure(OVERRIDE, root=cuda, status=1 if major else 0)
    assert (f"libnccl.so, which is for CUDA {major}." in output) == bool(major)


def test_a_header_that_the_toolkit_lacks_does_not_come_from_the_system(machine, cuda, other):
    source = "#include <cufft.h>\nint main(void) { return 0; }"
    project = machine.project(APP, files={"main.c": source})
    project.configure(root=cuda, env=as_system(other))
    assert (
        f"CUDA 12.9.86 in {cuda} has no cufft.h, and the one in {other}/include is from CUDA 13.0. "
        "Fix: add NVIDIA's 12.9 package libcufft"
    ) in project.build(env=as_system(other), status=2)

    made_up.add_library(cuda, "cufft", "11.4", "lib64")
    project.build(env=as_system(other))


def test_a_target_that_names_no_include_directory_gets_the_toolkits_headers(machine, cuda, other):
    project = machine.project(
        """
        find_package(CUDARedist REQUIRED)
        add_library(core STATIC main.c)
        add_executable(app empty.c)
        target_link_libraries(app PRIVATE core cudart)
        install(TARGETS core EXPORT core)
        install(EXPORT core DESTINATION lib)
        """,
        files=MAIN | {"empty.c": ""},
    )
    project.configure(root=cuda, env=as_system(other))
    project.build(env=as_system(other))
    assert project.run("app") == "12090 12090\n"
    project.install(machine.folder / "prefix")
    assert "cudaredist" not in (machine.folder / "prefix/lib/core.cmake").read_text().lower()


@pytest.mark.parametrize(
    "way",
    [
        "include_directories(thrust INTERFACE @)",
        'compile_options(thrust INTERFACE "SHELL:-isystem @")',
    ],
)
def test_a_header_that_the_project_brings_is_not_refused(machine, cuda, other, way):
    for root, number in ((other, 1), (machine.folder / "own", 2)):
        write(root / "include/thrust/version.h", f"#define THRUST_VERSION {number}\n")
    code = f"""
        add_library(thrust INTERFACE IMPORTED)
        target_{way.replace("@", f"{machine.folder}/own/include")}
        target_link_libraries(app PRIVATE thrust)
    """
    source = "#include <thrust/version.h>\nint main(void) { return THRUST_VERSION != 2; }"
    project = machine.project(APP + code, files={"main.c": source})
    project.configure(root=cuda, env=as_system(other))
    assert (project.binary / "_cudaredist/fence").exists()
    project.build(env=as_system(other))
    project.run("app")


def test_a_project_too_large_for_a_command_line_is_checked(machine, cuda, other):
    folders = " ".join(f"/{'x' * 100}/{index}" for index in range(3000))
    project = machine.project(
        APP + f"target_include_directories(app PRIVATE {folders} {other}/include)", files=MAIN
    )
    assert f"Fix: remove {other}/include from" in project.configure(root=cuda, status=1)


def test_the_projects_own_variables_do_not_confuse_the_check(machine, cuda, other):
    names = "links sources location before survey names INCLUDE_DIRECTORIES FILES"
    settings = "".join(f'set({name} {other}/include CACHE STRING "")\n' for name in names.split())
    imported = """
        add_library(rtc UNKNOWN IMPORTED)
        set_target_properties(rtc PROPERTIES IMPORTED_LOCATION ${from}/lib64/libnvrtc.so)
        target_link_libraries(app PRIVATE rtc)
    """
    project = machine.project(settings + APP + imported, files=MAIN)
    project.configure(f"-Dfrom={cuda}", root=cuda)
    assert str(other) not in (project.binary / "_cudaredist/survey.txt").read_text()
    assert "[other-toolkit-linked]" in project.configure(f"-Dfrom={other}", status=1)
