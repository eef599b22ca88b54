"""Programs load what they linked, in the build tree."""

import pytest

from support import made_up
from support.machine import write

APP = """
    find_package(CUDARedist REQUIRED)
    add_executable(app main.c)
    target_link_libraries(app PRIVATE CUDARedist::cudart)
    install(TARGETS app)
"""
MAIN = {"main.c": made_up.PRINT_VERSIONS}


def test_library_path_does_not_cost_the_rpath(machine):
    root = made_up.toolkit(machine.folder / "cuda")
    project = machine.project(APP, files=MAIN)
    project.configure(root=root, env={"LIBRARY_PATH": root / "lib64"})
    project.build()
    assert machine.loaded(project.program("app")) == {"libcudart": root / "lib64/libcudart.so.12"}
    project.install(machine.folder / "prefix")
    assert machine.rpath(machine.folder / "prefix/bin/app") == str(root / "lib64")


def test_skip_rpath_is_honoured(machine):
    root = made_up.toolkit(machine.folder / "cuda")
    project = machine.project(APP, files=MAIN)
    project.configure("-DCMAKE_SKIP_RPATH=ON", root=root, env={"LIBRARY_PATH": root / "lib64"})
    project.build()
    assert machine.rpath(project.program("app")) == ""


def test_a_loader_path_that_would_win_gets_one_warning(machine):
    root, other = (
        made_up.toolkit(machine.folder / version, version) for version in ("12.9.86", "12.4.99")
    )
    project = machine.project("find_package(CUDARedist)\nfind_package(CUDARedist)", "NONE")
    output = project.configure(
        root=root, env={"LD_LIBRARY_PATH": other / "lib64", "GITHUB_ACTIONS": "true"}
    )
    assert output.count("CMake Warning") == 1
    assert f"Fix: remove {other}/lib64 from LD_LIBRARY_PATH" in output
    assert "\n::warning title=other-toolkit-on-loader-path::LD_LIBRARY_PATH has" in project.output


def test_toolkit_links_by_name_on_wheels(machine):
    project = machine.project(
        APP.replace("CUDARedist::cudart", "CUDARedist::toolkit cudart"), files=MAIN
    )
    project.configure(root=made_up.wheels(machine.folder / "site", "13.2.51"))
    project.build()
    assert project.run("app") == "13020 13020\n"


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
@pytest.mark.parametrize("has_stub", [True, False])
def test_the_driver_stub_links_through_a_library_and_reaches_no_rpath(machine, has_stub, generator):
    root = made_up.wheels(machine.folder / "site")
    if has_stub:
        made_up.library(root / "lib/stubs/libcuda.so", "cuInit_v2", 34, "libcuda.so.1")
    project = machine.project(
        """
        find_package(CUDARedist REQUIRED)
        add_executable(plain plain.c)
        add_library(driver SHARED EXCLUDE_FROM_ALL driver.c)
        target_link_libraries(driver PRIVATE CUDARedist::cuda_driver)
        add_executable(app EXCLUDE_FROM_ALL main.c)
        target_link_libraries(app PRIVATE driver)
        install(TARGETS driver app)
        """,
        files={
            "plain.c": "int main(void) { return 0; }",
            "driver.c": "#include <cuda.h>\nint start(void) { return cuInit(0); }",
            "main.c": "int start(void);\nint main(void) { return start(); }",
        },
    )
    project.configure("-G", generator, "-DCMAKE_INSTALL_RPATH_USE_LINK_PATH=ON", root=root)
    project.build()
    project.build("--target", "app")
    project.install(machine.folder / "prefix")
    for binary in (
        "project-build/app",
        "project-build/libdriver.so",
        "prefix/bin/app",
        "prefix/lib/libdriver.so",
    ):
        assert "stubs" not in machine.rpath(machine.folder / binary)
    machine.run(
        project.program("app"),
        env={"LD_LIBRARY_PATH": next(machine.cache.glob("v1/views/*/stubs/indirect"))},
        status=34,
    )


def test_a_product_from_elsewhere_wins_in_any_link_order(machine):
    root = made_up.toolkit(machine.folder / "cuda")
    for prefix, version, lib in ((root, "9.1", "lib64"), (machine.folder / "cudnn", "9.5", "lib")):
        made_up.add_library(prefix, "cudnn", version, lib)
        write(
            prefix / "include/cudnn_version.h",
            f"#define CUDNN_MAJOR 9\n#define CUDNN_MINOR {version[-1]}\n",
        )
    project = machine.project(
        """
        find_package(CUDARedist REQUIRED COMPONENTS cudnn)
        add_executable(app main.c)
        target_link_libraries(app PRIVATE CUDARedist::cudart CUDARedist::cudnn)
        """,
        files={
            "main.c": """
                #include <cudnn.h>
                #include <cudnn_version.h>
                #include <stdio.h>
                int main(void) { printf("%d %d", CUDNN_MINOR, cudnn_version()); }
            """
        },
    )
    assert "Warning" not in project.configure(
        root=root, env={"CUDNN_ROOT": machine.folder / "cudnn"}
    )
    project.build()
    assert project.run("app") == "5 9050"


def test_a_product_on_library_path_keeps_its_rpath(machine):
    cudnn = machine.folder / "cudnn"
    made_up.add_library(cudnn, "cudnn", "9.5")
    source = {"main.c": "#include <cudnn.h>\nint main(void) { return cudnn_version() != 9050; }"}
    project = machine.project(APP.replace("::cudart", "::cudnn"), files=source)
    project.configure(
        root=made_up.toolkit(machine.folder / "cuda"),
        env={"CUDNN_ROOT": cudnn, "LIBRARY_PATH": cudnn / "lib"},
    )
    project.build()
    assert machine.loaded(project.program("app"))["libcudnn"] == cudnn / "lib/libcudnn.so.9"


def test_what_is_linked_is_checked_whether_or_not_it_was_requested(machine):
    root, other = (
        made_up.toolkit(machine.folder / version, version) for version in ("12.9.86", "12.4.99")
    )
    project = machine.project(APP.replace("REQUIRED", "REQUIRED COMPONENTS nvcc"), files=MAIN)
    assert "[other-toolkit-on-loader-path]" in project.configure(
        root=root, env={"LD_LIBRARY_PATH": other / "lib64"}
    )
    project.configure(
        f"-DCMAKE_EXE_LINKER_FLAGS=-Wl,-rpath,{root}/lib64 -Wl,-rpath-link,{other}/lib64"
    )
    project.build()
    project.configure(f"-DCMAKE_EXE_LINKER_FLAGS=-Wl,-O1,-rpath,{other}/lib64")
    assert (
        f"app would load {other}/lib64/libcudart.so.12, which is from CUDA 12.4."
        in project.stopped_build()
    )


def test_a_comma_in_the_path_stops_only_a_shared_link(machine):
    root = made_up.toolkit(machine.folder / "a,b")
    shared = machine.project(APP, files=MAIN)
    shared.configure(root=root)
    assert "has a comma in its path" in shared.stopped_build()
    static = APP.replace("::cudart", "::cudart_static -Wl,--as-needed CUDARedist::cuda_driver")
    project = machine.project(static, files=MAIN, name="c,d")
    project.configure(root=root)
    project.build()
    assert project.run("app") == "12090 12090\n"


def test_a_components_root_in_a_subdirectory_holds_for_the_whole_build(machine):
    root = made_up.toolkit(machine.folder / "cuda")
    made_up.add_library(machine.folder / "nvrtc", "nvrtc", "12.4")
    inner = f"set(CUDARedist_nvrtc_ROOT {machine.folder}/nvrtc)" + APP.replace(
        "::cudart", "::nvrtc"
    )
    files = {"inner/CMakeLists.txt": inner, "inner/main.c": made_up.PRINT_NVRTC}
    project = machine.project(
        "add_subdirectory(inner)\nfind_package(CUDARedist REQUIRED)", files=files
    )
    project.configure(root=root)
    project.build()
    assert project.run("app") == "12040"
    late = machine.project(
        "find_package(CUDARedist REQUIRED)\nadd_subdirectory(inner)", files=files, name="late"
    )
    assert "Fix: set CUDARedist_nvrtc_ROOT before the first find_package" in late.configure(
        root=root, status=1
    )
