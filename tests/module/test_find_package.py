"""find_package(CUDARedist) behaves as a find module should."""

import pytest

from support import made_up
from support.machine import NO_SYSTEM, squeezed

APP = """
    find_package(CUDARedist REQUIRED COMPONENTS {0})
    add_executable(app main.c)
    target_link_libraries(app PRIVATE CUDARedist::{0})
"""
MAIN = {"main.c": made_up.PRINT_VERSIONS}


@pytest.fixture
def cuda(machine):
    return made_up.toolkit(machine.folder / "cuda")


@pytest.mark.parametrize("variable", ["CUDA_HOME", "CUDA_PATH"])
@pytest.mark.parametrize("lib", ["lib", "lib64"])
def test_static_cudart_links_with_one_variable(machine, variable, lib):
    root = made_up.toolkit(machine.folder / "cuda", lib=lib)
    project = machine.project(APP.format("cudart_static"), files=MAIN)
    project.configure(env={variable: root})
    assert [line for line in project.output.splitlines() if "CUDA" in line] == [
        f'-- Found CUDARedist: {root} (found version "12.9.86", {"installer" if lib == "lib64" else "archives"})'
    ]
    project.build()
    assert project.run("app") == "12090 12090\n"


def test_results(machine, cuda):
    names = "FOUND VERSION VERSION_MAJOR VERSION_MINOR VERSION_PATCH LAYOUT ROOT_DIR ROOT_DIRS INCLUDE_DIRS LIBRARY_DIRS RUNTIME_LIBRARY_DIRS VIEW_DIR SUPPORTED_ARCHITECTURES NVCC_EXECUTABLE nvrtc_FOUND nvrtc_LIBRARY nvrtc_VERSION cufft_FOUND cuBLAS_FOUND"
    project = machine.project(
        f"""
        find_package(CUDARedist 12.4...12.9 REQUIRED OPTIONAL_COMPONENTS cufft cuBLAS)
        foreach(name {names})
          string(APPEND all " ${{CUDARedist_${{name}}}}")
        endforeach()
        get_target_property(nvcc CUDARedist::nvcc IMPORTED_LOCATION)
        get_target_property(folders CUDARedist::toolkit INTERFACE_LINK_DIRECTORIES)
        message("${{all}} ${{nvcc}} ${{folders}}")
        """,
        languages="NONE",
    )
    assert (
        f"TRUE 12.9.86 12 9 86 installer {cuda} {cuda} {cuda}/include {cuda}/lib64 {cuda}/lib64 {cuda} "
        f"75;90;90a;100;100a;100f {cuda}/bin/nvcc TRUE {cuda}/lib64/libnvrtc.so 12.9 FALSE FALSE "
        f"{cuda}/bin/nvcc {cuda}/lib64"
    ) in project.configure(root=cuda)


@pytest.mark.parametrize(
    ("request_", "found"),
    [
        ("12", 1),
        ("12.9 EXACT", 1),
        ("12.8 EXACT", 0),
        ("13", 0),
        ("11...<12.9", 0),
        ("11...12.9", 1),
    ],
)
def test_versions(machine, cuda, request_, found):
    project = machine.project(
        f'find_package(CUDARedist {request_})\nmessage("found ${{CUDARedist_FOUND}}")', "NONE"
    )
    assert f"found {'TRUE' if found else 'FALSE'}" in project.configure(root=cuda)


def test_required_stops_with_the_reason_and_the_fix(machine, cuda):
    project = machine.project("find_package(CUDARedist REQUIRED COMPONENTS cufft curand)", "NONE")
    output = project.configure(root=cuda, status=1)
    assert "Could NOT find CUDARedist" in output
    assert f"\n      12.9.86  {cuda}  (CUDARedist_ROOT)  has no cufft or curand\n" in project.output
    assert "Fix: add NVIDIA's 12.9 packages libcufft and libcurand" in output


@pytest.mark.parametrize(
    ("call", "options", "reason"),
    [
        ("", NO_SYSTEM, "No CUDA toolkit was found."),
        ("COMPONENTS cubals", (), "Unknown component 'cubals'. Did you mean 'cublas'?"),
        (
            "",
            ["-DCUDARedist_PROBE_EXECUTABLE=/bin/false"],
            "The probe /bin/false gave no answer (1).",
        ),
        ("", ["-DCUDARedist_PROBE_EXECUTABLE=/no/probe"], "The probe /no/probe gave no answer"),
        ("", ["-DCUDARedist_FETCH=12.9.1"], "no-mirror does not exist"),
        ("", ["-DCUDARedist_ROOT=/a ${b} [c; d"], "/a ${b} [c (CUDARedist_ROOT) does not exist"),
    ],
)
def test_without_required_the_project_still_builds(machine, call, options, reason):
    project = machine.project(
        f"""
        find_package(CUDARedist ${{quiet}} {call})
        if(CUDARedist_FOUND OR TARGET CUDARedist::toolkit)
          message(FATAL_ERROR "found")
        endif()
        add_executable(app main.c)
        """,
        files={"main.c": "int main(void) { return 0; }"},
    )
    assert reason in project.configure(*options)
    project.build()
    assert "CUDA" not in project.configure("-Dquiet=QUIET")


def test_quiet_success_prints_nothing(machine, cuda):
    project = machine.project("find_package(CUDARedist QUIET REQUIRED)", "NONE")
    assert "CUDA" not in project.configure(
        *NO_SYSTEM, f"-DCMAKE_PREFIX_PATH={cuda}", env={"CUDA_HOME": "/gone"}
    )


def test_repeated_calls_global_and_scope(machine, cuda):
    project = machine.project(
        """
        add_subdirectory(local)
        if(TARGET CUDARedist::cudart)
          message(FATAL_ERROR "leaked")
        endif()
        add_subdirectory(global)
        add_executable(app main.c)
        target_link_libraries(app PRIVATE CUDARedist::cudart)
        find_package(CUDARedist 12 REQUIRED COMPONENTS nvrtc)
        find_package(CUDARedist 13)
        """,
        files=MAIN
        | {
            "local/CMakeLists.txt": "find_package(CUDARedist REQUIRED)\nfind_package(CUDARedist REQUIRED)",
            "global/CMakeLists.txt": "find_package(CUDARedist REQUIRED GLOBAL)",
        },
    )
    newer = made_up.toolkit(machine.folder / "newer", "13.0.88")
    output = project.configure(f"-DCMAKE_PREFIX_PATH={cuda};{newer}")
    assert output.count("Found CUDARedist") == 1
    assert "An earlier call in this configure chose a toolkit" in output
    project.build()
    assert project.run("app") == "12090 12090\n"


def test_the_callers_variables_and_policies_are_untouched(machine, cuda):
    project = machine.project(
        """
        cmake_policy(VERSION 3.16)
        set(probe mine)
        get_cmake_property(before VARIABLES)
        find_package(CUDARedist REQUIRED)
        get_cmake_property(after VARIABLES)
        list(REMOVE_ITEM after before ${before})
        list(FILTER after EXCLUDE REGEX "^(CUDARedist_|_cudaredist_)")
        # These lead other code to the toolkit.
        list(FILTER after EXCLUDE REGEX "^CUDA(Toolkit)?_(BIN_DIR|NVCC_EXECUTABLE|TOOLKIT_ROOT_DIR)$")
        list(FILTER after EXCLUDE REGEX "^CMAKE_.*(TRY_COMPILE|IGNORE_PATH|FORCE_DEPFILES)")
        cmake_policy(GET CMP0126 policy)
        message("<${after}|${policy}|${probe}>")
        """,
        "NONE",
    )
    assert "<||mine>" in project.configure(root=cuda)


def test_before_project_and_in_a_script(machine, cuda):
    project = machine.project(
        "add_executable(app main.c)\ntarget_link_libraries(app CUDARedist::cudart)",
        before="find_package(CUDARedist REQUIRED)",
        files=MAIN | {"script.cmake": "find_package(CUDARedist REQUIRED)"},
    )
    project.configure(root=cuda)
    project.build()
    assert project.run("app") == "12090 12090\n"
    script = machine.run(
        project.cmake,
        *project.locate,
        "-P",
        project.source / "script.cmake",
        env={"CUDA_HOME": cuda},
    )
    assert "12.9.86" in script.all


def test_flags_that_are_set_after_the_call_are_checked_too(machine, cuda):
    other = made_up.toolkit(machine.folder / "other", "13.0.88")
    project = machine.project(
        f'find_package(CUDARedist REQUIRED)\nset(CMAKE_C_FLAGS "-I{other}/include")'
    )
    assert f"shadowed by the 13.0 headers in {other}/include (CMAKE_C_FLAGS)" in project.configure(
        root=cuda, status=1
    )


def test_architectures_do_not_stop_a_project_that_may_do_without_cuda(machine, cuda):
    project = machine.project("find_package(CUDARedist COMPONENTS nvcc)", "CXX")
    assert "Found CUDARedist" in project.configure("-DCMAKE_CUDA_ARCHITECTURES=35", root=cuda)


def test_root_dirs_gives_a_child_build_the_same_toolkit(machine):
    parts = machine.folder / "parts"
    made_up.add_runtime(parts / "a", "12.9.86")
    made_up.add_compiler(parts / "b", "12.9.86")
    made_up.add_cccl(parts / "c", "12.9.86")
    body = 'find_package(CUDARedist REQUIRED COMPONENTS nvcc)\nmessage("<${CUDARedist_ROOT_DIRS}>")'
    roots = f"{parts}/a;{parts}/b;{parts}/c"
    assert f"<{roots}>" in machine.project(body, "NONE").configure(root=parts)
    assert f"<{roots}>" in machine.project(body, "NONE", name="child").configure(root=roots)


def test_architectures_are_filtered_and_checked(machine, cuda):
    project = machine.project(
        """
        find_package(CUDARedist REQUIRED COMPONENTS nvcc)
        cudaredist_filter_architectures(kept 70 75-real 90a 100f-virtual 120 all-major)
        message("<${kept}>")
        """,
        "CXX",
    )
    assert "<75-real;90a;100f-virtual;all-major>" in project.configure(root=cuda)
    assert "cannot compile for architecture 35." in project.configure(
        "-DCMAKE_CUDA_ARCHITECTURES=35", status=1
    )


def test_a_host_compiler_that_is_too_new_fails_only_a_request_for_nvcc(machine):
    root = made_up.toolkit(machine.folder / "cuda", highest_gcc=3)
    project = machine.project(
        'find_package(CUDARedist COMPONENTS ${wanted})\nmessage("<${CUDARedist_FOUND}>")', "CXX"
    )
    assert "<TRUE>" in project.configure("-Dwanted=cudart", root=root)
    output = project.configure("-Dwanted=nvcc")
    assert "<FALSE>" in output
    assert "takes gcc 3 or older. [host-compiler-unsupported]" in output
    assert "<TRUE>" in project.configure("-DCMAKE_CUDA_FLAGS=-allow-unsupported-compiler")


def test_diagnose_prints_doctors_report(machine, cuda):
    report = machine.cudaredist("doctor", env={"CUDA_HOME": cuda}).stdout
    project = machine.project("find_package(CUDARedist)", "NONE")
    assert squeezed(report) in project.configure(
        "-DCUDARedist_DIAGNOSE=ON", env={"CUDA_HOME": cuda}
    )


def test_a_later_call_with_global_promotes_the_targets(machine, cuda):
    project = machine.project(
        """
        add_subdirectory(inner)
        if(TARGET CUDARedist::cudart)
          message("<seen>")
        endif()
        """,
        "NONE",
        {"inner/CMakeLists.txt": "find_package(CUDARedist)\nfind_package(CUDARedist ${scope})"},
    )
    assert "<seen>" not in project.configure(root=cuda)
    assert "<seen>" in project.configure("-Dscope=GLOBAL")
