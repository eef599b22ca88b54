"""A build step that uses a file of another toolkit is stopped, however the file got there."""

import re

import pytest

from support import made_up
from support.machine import OVERRIDE, write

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


BOTH = """
    #include <nvrtc.h>
    int main(void) { return nvrtc_version() == 0; }
"""


def stopped(project, *options, root, env=None):
    project.configure(*options, root=root, env=env)
    return project.stopped_build(env=env)


@pytest.mark.parametrize(
    "code",
    [
        "target_include_directories(app PRIVATE @)",
        'set_target_properties(app PROPERTIES COMPILE_FLAGS "-O1 -I@")',
        "set_property(SOURCE main.c PROPERTY INCLUDE_DIRECTORIES @)",
        "cmake_language(DEFER CALL target_compile_options app PRIVATE $<1:-I@>)",
        "add_library(a OBJECT main.c)\ntarget_include_directories(a PRIVATE @)",
        "set_property(TARGET app PROPERTY RULE_LAUNCH_COMPILE env)\ntarget_compile_options(app PRIVATE -I@)",
        "set_property(DIRECTORY PROPERTY RULE_LAUNCH_COMPILE env)\ntarget_compile_options(app PRIVATE -I@)",
        'set_property(GLOBAL PROPERTY RULE_LAUNCH_COMPILE "true && env")\ntarget_compile_options(app PRIVATE -I@)',
    ],
)
def test_another_toolkits_header_stops_the_compile(machine, cuda, other, code):
    project = machine.project(APP + code.replace("@", f"{other}/include"), files=MAIN)
    output = stopped(project, root=cuda)
    assert (
        f"{other}/include/cuda_runtime_api.h is from CUDA 13.0, but this build uses CUDA 12.9.86"
        in output
    )
    assert f"[other-toolkit-on-include-path]\nFix: remove -I {other}/include from" in output
    assert "[other-toolkit-on-include-path]" in project.stopped_build()


@pytest.mark.parametrize("generator", ["Ninja", "Ninja Multi-Config", "Unix Makefiles"])
@pytest.mark.parametrize(
    "code",
    [
        "target_link_libraries(app PRIVATE @/libnvrtc.so)",
        "target_link_libraries(app PRIVATE -L@ -lnvrtc)",
        "add_library(a STATIC main.c)\ntarget_link_libraries(a PRIVATE CUDARedist::toolkit @/libnvrtc.so)\ntarget_link_libraries(app PRIVATE a)",
        "set(CMAKE_NINJA_FORCE_RESPONSE_FILE ON)\nset(CMAKE_C_USE_RESPONSE_FILE_FOR_LIBRARIES ON)\ntarget_link_libraries(app PRIVATE @/libnvrtc.so)",
    ],
)
def test_another_toolkits_library_stops_the_link(machine, cuda, other, code, generator):
    project = machine.project(APP + code.replace("@", f"{other}/lib64"), files={"main.c": BOTH})
    output = stopped(project, "-G", generator, root=cuda)
    assert (
        f"{other}/lib64/libnvrtc.so is from CUDA 13.0, but this build uses CUDA 12.9.86" in output
    )
    assert "[other-toolkit-linked]" in output
    assert not [path for path in project.binary.rglob("app") if path.is_file()]


def test_what_no_step_uses_is_no_alarm(machine, cuda, other):
    code = """
        target_include_directories(app SYSTEM PRIVATE $<INSTALL_INTERFACE:@/include>)
        target_link_directories(app PRIVATE @/lib64)
        add_executable(sample EXCLUDE_FROM_ALL main.c)
        target_include_directories(sample PRIVATE @/include)
        add_executable(plain plain.c)
        target_include_directories(plain PRIVATE @/include)
        target_link_options(plain PRIVATE -static-pie)
    """
    files = MAIN | {"plain.c": "int main(void) { return 0; }"}
    project = machine.project(APP + code.replace("@", str(other)), files=files)
    project.configure(root=cuda, env=as_system(other))
    assert "CUDARedist" not in project.build()
    assert project.run("app") == "12090 12090\n"
    project.run("plain")


@pytest.mark.parametrize(
    ("option", "code", "said"),
    [
        ("-DCUDARedist_VERIFY=warn", "", "CUDARedist: warning:"),
        ("-DCUDARedist_VERIFY=OFF", "", ""),
        (
            "-Dunused=1",
            "set_property(TARGET app PROPERTY CUDAREDIST_VERIFY WARN)",
            "CUDARedist: warning:",
        ),
        ("-Dunused=1", "set_property(TARGET app PROPERTY CUDAREDIST_VERIFY OFF)", ""),
    ],
)
def test_a_stop_can_be_waived(machine, cuda, other, option, code, said):
    project = machine.project(
        APP + f"target_compile_options(app PRIVATE -I{other}/include)\n{code}", files=MAIN
    )
    project.configure(option, root=cuda)
    assert "".join(re.findall(r"CUDARedist: \w+:", project.build())) == said
    assert project.run("app") == "13000 12090\n"


def test_a_waiver_holds_for_its_target_alone(machine, cuda, other):
    code = f"""
        add_library(waived main.c)
        set_property(TARGET app waived PROPERTY COMPILE_OPTIONS -I{other}/include)
        set_property(TARGET waived PROPERTY CUDAREDIST_VERIFY OFF)
    """
    project = machine.project(APP + code, files=MAIN)
    project.configure("-Dhooked=ON", "-Droots=x", "-Dlauncher=x", "-Dspecial=app", root=cuda)
    project.build("--target", "waived")
    assert "[other-toolkit-on-include-path]" in project.stopped_build()


def test_another_toolkit_in_the_rpath_stops_the_link(machine, cuda):
    older = made_up.toolkit(machine.folder / "older", "12.4.99")
    project = machine.project(f"set(CMAKE_BUILD_RPATH {older}/lib64)" + APP, files=MAIN)
    assert "[rpath-unusable]" in stopped(project, root=cuda)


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
    assert machine.rpath(machine.folder / "prefix/bin/app") == str(root / "lib")


def test_a_library_that_the_toolkit_lacks_names_its_package(machine, cuda, other):
    source = "int cufft_version(void);\nint main(void) { return cufft_version(); }"
    project = machine.project(
        APP + "target_link_libraries(app PRIVATE cufft)", files={"main.c": source}
    )
    output = stopped(project, root=cuda, env=as_system(other))
    assert "[other-toolkit-linked]\nFix: add NVIDIA's 12.9 package libcufft" in output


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
        files={"main.c": "int nccl_version(void);\nint main(void) { return nccl_version(); }"},
    )
    project.configure(OVERRIDE, root=cuda)
    output = project.stopped_build() if major else project.build()
    assert (f"libnccl.so is for CUDA {major}," in output) == bool(major)


def test_a_header_that_the_toolkit_lacks_does_not_come_from_the_system(machine, cuda, other):
    code = """
        include(CheckIncludeFile)
        set(CMAKE_REQUIRED_LIBRARIES CUDARedist::cudart)
        check_include_file(cufft.h has_cufft)
        check_include_file(nvrtc.h has_nvrtc)
        message("<${has_cufft}|${has_nvrtc}>")
    """
    project = machine.project(
        APP + code, files={"main.c": "#include <cufft.h>\nint main(void) { return 0; }"}
    )
    assert "<|1>" in project.configure(root=cuda, env=as_system(other))
    assert "Fix: add NVIDIA's 12.9 package libcufft" in project.stopped_build(env=as_system(other))
    made_up.add_library(cuda, "cufft", "11.4", "lib64")
    project.build(env=as_system(other))


def test_headers_that_the_project_brings_are_not_foreign(machine, cuda):
    project = machine.project(APP + "target_include_directories(app PRIVATE mock)", files=MAIN)
    write(
        project.source / "mock/cuda_runtime_api.h",
        "#define CUDART_VERSION 11000\nint cudart_version(void);\n",
    )
    project.configure(root=cuda)
    project.build()
    assert project.run("app") == "11000 12090\n"


def test_a_projects_own_dependency_flag_hides_nothing(machine, cuda, other):
    code = f"target_include_directories(app SYSTEM PRIVATE {other}/include)\ntarget_compile_options(app PRIVATE -MMD)"
    assert "[other-toolkit-on-include-path]" in stopped(
        machine.project(APP + code, files=MAIN), root=cuda
    )


def test_a_linker_map_is_printed_whole(machine, cuda):
    project = machine.project(APP + "target_link_options(app PRIVATE LINKER:-M)", files=MAIN)
    project.configure(root=cuda)
    assert "LOAD CMakeFiles/app.dir/main.c.o" in project.build()


@pytest.mark.parametrize(
    "option",
    ["-DCMAKE_C_FLAGS=-MMD", "-DCMAKE_NINJA_FORCE_RESPONSE_FILE=ON", "-DUSER_HEADERS_ONLY=ON"],
)
def test_a_list_without_system_headers_hides_nothing(machine, cuda, other, option):
    body = f"""
        find_package(CUDARedist REQUIRED)
        if(USER_HEADERS_ONLY)
          string(REPLACE -MD -MMD CMAKE_DEPFILE_FLAGS_C "${{CMAKE_DEPFILE_FLAGS_C}}")
        endif()
        add_library(a main.c)
        target_compile_options(a PRIVATE -MMD -isystem{other}/include)
    """
    output = stopped(machine.project(body, files=MAIN), "-GNinja", option, root=cuda)
    assert "[other-toolkit-on-include-path]" in output


@pytest.mark.parametrize(("text", "option"), [("INPUT({})", "{}"), ("{}", "-Wl,@{}")])
def test_a_library_that_only_a_file_names(machine, cuda, other, text, option):
    listing = write(machine.folder / "inputs.ld", text.format(other / "lib64/libcudart.so"))
    body = APP.replace("CUDARedist::cudart", f"CUDARedist::toolkit {option.format(listing)}")
    assert "[other-toolkit-linked]" in stopped(machine.project(body, files=MAIN), root=cuda)


def test_an_error_that_only_names_a_header_gets_no_advice(machine, cuda):
    source = '#include <cuda_runtime_api.h>\n#error "cuda_runtime_api.h is too old"\n'
    assert "Fix:" not in stopped(machine.project(APP, files={"main.c": source}), root=cuda)
