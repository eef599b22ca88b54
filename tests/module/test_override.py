"""Projects that were not written for us, on made-up toolkits. tests/real compiles .cu files."""

import re

import pytest

from support import made_up
from support.machine import NO_SYSTEM, OVERRIDE, SOURCE, write


def configure(project, *options, **more):
    project.locate = []
    return project.configure(OVERRIDE, *options, **more)


@pytest.mark.parametrize(
    "call",
    [
        "find_package(CUDAToolkit 13 REQUIRED)",
        "include(FindCUDAToolkit)",
        "list(APPEND CMAKE_MODULE_PATH /mine)\nfind_package(CUDAToolkit MODULE)",
    ],
)
def test_find_cudatoolkit_gets_our_toolkit(machine, call):
    root = made_up.wheels(machine.folder / "site", "13.2.51")
    project = machine.project(
        call
        + """
        message("<${CUDAToolkit_VERSION} ${CUDA_nvrtc_LIBRARY} ${CUDA_cufft_LIBRARY}>")
        find_library(own_find nvrtc HINTS ${CUDAToolkit_LIBRARY_SEARCH_DIRS} NO_DEFAULT_PATH REQUIRED)
        add_library(exported STATIC main.c)
        target_link_libraries(exported PUBLIC CUDA::cudart Threads::Threads)
        add_executable(app main.c)
        target_link_libraries(app PRIVATE exported ${CUDA_cuda_driver_LIBRARY} -Wl,--as-needed)
        export(TARGETS exported FILE export.cmake)
        """,
        files={"main.c": made_up.PRINT_VERSIONS},
    )
    assert f"<13.2.51 {root}/lib/libnvrtc.so.13 CUDA_cufft_LIBRARY-NOTFOUND>" in configure(
        project, root=root
    )
    project.build()
    assert project.run("app") == "13020 13020\n"
    assert "stubs" not in machine.rpath(project.program("app"))
    assert "CUDARedist" not in (project.binary / "export.cmake").read_text()


@pytest.mark.parametrize(("real", "alias"), [("CUDA", "CUDAToolkit"), ("CUDAToolkit", "CUDA")])
def test_from_cmake_4_5_the_real_targets_are_the_stock_modules(machine, real, alias):
    write(machine.folder / "Modules/FindCUDAToolkit.cmake", f"add_library({real}::toolkit)")
    project = machine.project(
        f"""
        function(as_another_cmake)
          set(CMAKE_VERSION 4.5.0)
          set(CMAKE_ROOT "{machine.folder}")
          include(FindCUDAToolkit)
        endfunction()
        as_another_cmake()
        get_target_property(real {alias}::cudart ALIASED_TARGET)
        message("<${{real}}>")
        """
    )
    assert f"<{real}::cudart>" in configure(project, root=made_up.toolkit(machine.folder / "cuda"))


def test_it_prefers_nvcc_and_heeds_the_projects_version(machine):
    bare, new, old = (
        made_up.toolkit(machine.folder / version, version)
        for version in ("13.2.51", "13.0.88", "12.9.86")
    )
    (bare / "bin/nvcc").unlink()
    for name, version, expected in (("any", "", "13.0.88"), ("old", "12...<13", "12.9.86")):
        project = machine.project(
            f'find_package(CUDAToolkit {version})\nmessage("<${{CUDAToolkit_VERSION}}>")',
            "NONE",
            name=name,
        )
        assert f"<{expected}>" in configure(project, f"-DCMAKE_PREFIX_PATH={bare};{new};{old}")


def test_with_no_toolkit_the_projects_own_calls_report_not_found(machine):
    project = machine.project(
        """
        find_package(CUDAToolkit QUIET)
        find_package(CUDA QUIET)
        include(CheckLanguage)
        check_language(CUDA)
        if(CUDAToolkit_FOUND OR CUDA_FOUND OR CMAKE_CUDA_COMPILER)
          message(FATAL_ERROR "found")
        endif()
        """,
        "CXX",
    )
    assert "Looking for a CUDA compiler - NOTFOUND" in configure(project, *NO_SYSTEM)


@pytest.mark.parametrize(
    "hints", ["", "HINTS ${CUDNN_ROOT_DIR} PATH_SUFFIXES include lib NO_DEFAULT_PATH"]
)
def test_a_projects_own_cudnn_finder_gets_the_matching_copy(machine, hints):
    site = machine.folder / "site"
    made_up.wheels(site)
    made_up.add_library(site / "nvidia/cudnn", "cudnn", "9.5", plain_names=False)
    project = machine.project(
        f"""
        find_path(headers cudnn.h {hints} REQUIRED)
        find_library(library cudnn {hints} REQUIRED)
        find_package(CUDAToolkit REQUIRED)
        add_executable(app main.c)
        target_include_directories(app PRIVATE ${{headers}})
        target_link_libraries(app PRIVATE ${{library}})
        """
    )
    write(
        project.source / "main.c",
        '#include <cudnn.h>\n#include <stdio.h>\nint main(void) { printf("%d", cudnn_version()); }',
    )
    for _ in range(2):
        configure(project, root=site)
        project.build()
        assert project.run("app") == "9050"


def test_a_projects_own_finders_get_the_toolkits_files(machine):
    other = made_up.toolkit(machine.folder / "other")
    project = machine.project(
        """
        add_subdirectory(asks)
        find_program(nvcc nvcc)
        find_library(nvrtc nvrtc)
        find_path(headers nvrtc.h)
        find_path(own nvrtc.h HINTS ${CMAKE_SOURCE_DIR}/own)
        message("<${own}>")
        execute_process(COMMAND ${nvcc} --version)
        add_executable(app main.c)
        target_include_directories(app PRIVATE ${headers})
        target_link_libraries(app PRIVATE ${nvrtc})
        """,
        files={
            "asks/CMakeLists.txt": 'find_package(CUDAToolkit REQUIRED)\nmessage("<${CUDATOOLKIT_FOUND}>")',
            "main.c": made_up.PRINT_NVRTC,
            "own/nvrtc.h": "",
        },
    )
    output = configure(
        project,
        root=made_up.wheels(machine.folder / "site", "13.2.51"),
        env={
            "PATH": f"{other}/bin:{machine.env['PATH']}",
        },
    )
    assert "<TRUE>" in output
    assert f"<{project.source}/own>" in output
    assert "V13.2.51" in output
    project.build()
    assert project.run("app") == "13020"


@pytest.mark.parametrize("call", ["find_package(CUDA REQUIRED)", "include(FindCUDA)"])
def test_findcudas_own_root_binds_and_stays(machine, call):
    named, other = (
        made_up.toolkit(machine.folder / version, version, lib="lib")
        for version in ("12.9.86", "13.0.88")
    )
    project = machine.project(call + '\nmessage("<${CUDA_VERSION}>")', "CXX")
    env = {"CUDA_HOME": other}
    assert "<12.9>" in configure(project, f"-DCUDA_TOOLKIT_ROOT_DIR={named}", env=env)
    assert "<12.9>" in configure(project, env=env)


def test_what_a_finder_takes_before_the_project_asks_is_verified(machine):
    new, old = (
        made_up.toolkit(machine.folder / version, version) for version in ("13.0.88", "12.9.86")
    )
    project = machine.project(
        """
        find_library(nvrtc nvrtc NO_CACHE)
        find_package(CUDAToolkit 12...<13 REQUIRED)
        add_executable(app main.c)
        target_link_libraries(app PRIVATE ${nvrtc} CUDA::cudart)
        """,
        files={"main.c": made_up.PRINT_NVRTC},
    )
    env = {"PATH": f"{new}/bin:{old}/bin:{machine.env['PATH']}"}
    configure(project, env=env)
    assert "is from CUDA 13.0, but this build uses CUDA 12.9.86" in project.stopped_build()
    configure(project, env=env)
    project.build()
    assert project.run("app") == "12090"


def test_a_stock_finder_that_slips_past_the_shim_is_led_to_the_toolkit(machine):
    root, other = (
        made_up.toolkit(machine.folder / version, version) for version in ("12.9.86", "13.0.88")
    )
    project = machine.project(
        """
        set(CMAKE_MODULE_PATH "")
        include(FindCUDAToolkit)
        add_executable(app main.c)
        target_link_libraries(app PRIVATE CUDA::cudart)
        """,
        files={"main.c": made_up.PRINT_VERSIONS},
    )
    write(other / "include/cuda_runtime.h", "")
    write(root / "include/cuda_runtime.h", "")
    configure(project, root=root, env={"PATH": f"{other}/bin:{machine.env['PATH']}"})
    project.build()
    assert project.run("app") == "12090 12090\n"


def test_asking_whether_a_compiler_is_defined_chooses_nothing(machine):
    old, new = (
        made_up.toolkit(machine.folder / version, version) for version in ("12.9.86", "13.0.88")
    )
    body = "if(NOT DEFINED CMAKE_CUDA_COMPILER)\nendif()\nfind_package(CUDAToolkit 13 REQUIRED)"
    assert '"13.0.88"' in configure(machine.project(body), f"-DCMAKE_PREFIX_PATH={old};{new}")


def test_a_finder_of_the_projects_own_runs_and_is_led_to_the_toolkit(machine):
    root = made_up.toolkit(machine.folder / "cuda")
    project = machine.project(
        "list(APPEND CMAKE_MODULE_PATH ${CMAKE_SOURCE_DIR})\nfind_package(CUDA REQUIRED)",
        files={"FindCUDA.cmake": 'message("<${CUDA_TOOLKIT_ROOT_DIR}>")\nset(CUDA_FOUND TRUE)'},
    )
    assert f"<{root}>" in configure(project, root=root)


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_a_bare_nvcc_is_the_toolkits(machine, generator):
    other = made_up.toolkit(machine.folder / "other")
    project = machine.project(
        "execute_process(COMMAND nvcc --version)\nadd_custom_target(ask ALL nvcc --version)", "NONE"
    )
    env = {"PATH": f"{other}/bin:{machine.env['PATH']}"}
    root = made_up.wheels(machine.folder / "site", "13.2.51")
    assert "V13.2.51" in configure(project, "-G", generator, root=root, env=env)
    assert "V13.2.51" in project.build(env=env)


def test_a_missing_target_names_its_package(machine):
    project = machine.project(
        "find_package(CUDAToolkit REQUIRED)\nadd_executable(app main.c)\ntarget_link_libraries(app CUDA::cufft)",
        files={"main.c": ""},
    )
    output = configure(project, root=made_up.toolkit(machine.folder / "cuda"), status=1)
    assert "[component-missing] Fix: add NVIDIA's 12.9 package libcufft" in output


def test_the_projects_own_cache_entries_do_not_reach_our_code(machine):
    code = "".join(file.read_text() for file in SOURCE.glob("cmake/**/*.cmake"))
    names = set(re.findall(r"\$\{([a-z][a-z_]*)\}", code)) | set(
        re.findall(r"\b(?:if|NOT|OR|AND)[ (]([a-z_]+)\b", code)
    )
    project = machine.project(
        """
        find_package(CUDAToolkit REQUIRED)
        find_package(CUDARedist REQUIRED)
        add_executable(app main.c)
        set_property(TARGET app PROPERTY CUDAREDIST_VERIFY WARN)
        target_link_libraries(app PRIVATE CUDA::cudart CUDARedist::nvrtc)
        """,
        files={"main.c": made_up.PRINT_VERSIONS},
    )
    entries = [f"-D{name}=/junk" for name in names if not name.startswith("_cudaredist")]
    configure(project, "-GNinja", *entries, root=made_up.wheels(machine.folder / "site"))
    assert "/junk" not in project.build("--verbose")
    assert project.run("app") == "13000 13000\n"


def test_a_fresh_configure_from_a_fix_is_the_same_build(machine):
    first, second = (
        made_up.toolkit(machine.folder / name, name) for name in ("12.9.86", "13.0.88")
    )
    project = machine.project("find_package(CUDAToolkit REQUIRED)", "NONE")
    options = ("-GNinja", "-DCMAKE_BUILD_TYPE=Release", f"-DCMAKE_CUDA_COMPILER={first}/bin/nvcc")
    project.configure(OVERRIDE, *options, root=second, status=1)
    machine.run("sh", "-c", re.search(r"of yours: (cmake --fresh.*)", project.output)[1])
    cache = (project.binary / "CMakeCache.txt").read_text()
    for entry in ("GENERATOR:INTERNAL=Ninja", "=Release", "CUDARedistOverride.cmake", f"={second}"):
        assert entry in cache
