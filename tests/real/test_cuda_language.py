""".cu files, compiled by the toolkit that was chosen."""

import shutil

import pytest

from support import real
from support.machine import OVERRIDE, SOURCE, write
from support.mirror import serve
from support.real import CMAKES, TOOLKITS, assert_loads_from, assert_versions

KERNEL = {"main.cu": (SOURCE / "examples/kernel/main.cu").read_text()}
SHARED = "-DCMAKE_CUDA_RUNTIME_LIBRARY=Shared"
APP = "\nadd_executable(kernel main.cu)\n"
FIND = "find_package(CUDARedist REQUIRED)\n"


def check_kernel(project, toolkit):
    project.build()
    assert_versions(project.run("kernel"), toolkit, compiled=True)


@pytest.mark.parametrize(
    ("toolkit", "cmake", "generator"),
    [
        ("wheels-13", "3.24", "Unix Makefiles"),
        ("wheels-newest", "newest", "Ninja Multi-Config"),
        ("conda-12.9", "system", "Ninja"),
        ("conda-13.2", "newest", "Ninja"),
        ("debian-11.8", "3.24", "Ninja"),
    ],
)
def test_the_kernel_example(machine, toolkit, cmake, generator):
    project = machine.example("kernel", CMAKES[cmake])
    project.configure("-G", generator, root=TOOLKITS / toolkit)
    check_kernel(project, toolkit)
    project.configure(SHARED)
    check_kernel(project, toolkit)
    assert_loads_from(machine, project.program("kernel"), TOOLKITS / toolkit, ["libcudart"])
    project.configure()
    assert "Building" not in project.build()


@pytest.mark.parametrize("merged", [False, True])
def test_archives(machine, repacked, archives, merged):
    if merged:
        archives = machine.folder / "merged"
        archives.mkdir()
        real.unpack(repacked, archives, "--strip-components=1")
    project = machine.example("kernel")
    assert ", archives)" in project.configure(SHARED, root=archives)
    check_kernel(project, "wheels-13")
    assert_loads_from(machine, project.program("kernel"), archives, ["libcudart"])


def test_fetched_from_a_server(machine, repacked):
    project = machine.example("kernel", CMAKES["3.24"])
    with serve(repacked.folder) as server:
        project.configure(SHARED, "-DCUDARedist_FETCH=13.0", f"-DCUDARedist_MIRROR={server.url}")
    check_kernel(project, "wheels-13")
    assert_loads_from(machine, project.program("kernel"), machine.cache, ["libcudart"])


@pytest.mark.parametrize("cmake", ["3.24", "newest"])
def test_separable_compilation_in_a_subdirectory_with_indirect_libraries(machine, cmake):
    project = machine.project(
        """
        add_subdirectory(finding)
        enable_language(CUDA)
        add_executable(kernel main.cu twice.cu use.cu)
        set_target_properties(kernel PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
        target_link_libraries(kernel PRIVATE CUDARedist::nvrtc CUDARedist::cusparse -Wl,--as-needed CUDARedist::cuda_driver)
        install(TARGETS kernel)
        """,
        "CXX",
        KERNEL
        | {
            "finding/CMakeLists.txt": "find_package(CUDARedist REQUIRED GLOBAL)",
            "twice.cu": "__device__ int twice(int x) { return 2 * x; }",
            "use.cu": "extern __device__ int twice(int);\n__global__ void use(int* x) { *x = twice(*x); }",
        },
        cmake=CMAKES[cmake],
    )
    project.configure(root=TOOLKITS / "wheels-13")
    check_kernel(project, "wheels-13")
    project.install(machine.folder / "prefix")
    assert machine.rpath(machine.folder / "prefix/bin/kernel") == ""


def test_find_package_before_project(machine):
    project = machine.project(APP, "CXX CUDA", KERNEL, before=FIND)
    for _ in range(2):
        project.configure(root=TOOLKITS / "conda-12.9")
    check_kernel(project, "conda-12.9")


def test_a_compiler_that_was_enabled_first_binds(machine):
    project = machine.project(FIND + APP, "CUDA", KERNEL)
    project.configure(
        f"-DCMAKE_CUDA_COMPILER={TOOLKITS}/conda-12.9/bin/nvcc",
        SHARED,
        env={"CUDA_HOME": TOOLKITS / "wheels-13"},
    )
    check_kernel(project, "conda-12.9")
    assert_loads_from(machine, project.program("kernel"), TOOLKITS / "conda-12.9", ["libcudart"])
    output = project.configure(root=TOOLKITS / "conda-13.2", status=1)
    assert "CMAKE_CUDA_COMPILER is CUDA 12.9.86" in output
    assert "CUDARedist_ROOT names CUDA 13.2" in output


def test_another_compiler_that_is_enabled_later_stops_the_configure(machine):
    project = machine.project(
        f"{FIND}set(CMAKE_CUDA_COMPILER {TOOLKITS}/conda-12.9/bin/nvcc)\nenable_language(CUDA)",
        "CXX",
    )
    assert "CMAKE_CUDA_COMPILER is CUDA 12.9.86" in project.configure(
        root=TOOLKITS / "wheels-13", status=1
    )


def test_a_wheels_nvcc_named_as_the_compiler(machine):
    nvcc = real.site_packages("wheels-13") / "nvidia/cu13/bin/nvcc"
    project = machine.project(FIND + "enable_language(CUDA)" + APP, "CXX", KERNEL)
    for _ in range(2):
        project.configure(f"-DCMAKE_CUDA_COMPILER={nvcc}", SHARED)
    check_kernel(project, "wheels-13")
    assert_loads_from(machine, project.program("kernel"), TOOLKITS / "wheels-13", ["libcudart"])


def test_linker_flags_that_lead_to_another_runtime_stop_the_configure(machine):
    project = machine.example("kernel")
    output = project.configure(
        root=TOOLKITS / "conda-12.9", env={"LDFLAGS": f"-L{TOOLKITS}/conda-13.2/lib"}, status=1
    )
    assert "libcudart_static.a is from CUDA 13.2, but this build uses CUDA 12.9" in output


@pytest.mark.parametrize("override", [False, True])
def test_the_same_version_may_move_but_another_needs_fresh(machine, override):
    first, second = machine.folder / "first", machine.folder / "second"
    shutil.copytree(real.site_packages("wheels-newest") / "nvidia", first / "nvidia")
    project = machine.project(APP, "CXX CUDA", KERNEL, before="" if override else FIND)
    project.configure(
        "-GNinja", "-Dmine=kept", SHARED, *([OVERRIDE] if override else []), root=first
    )
    project.build()
    first.rename(second)
    project.configure(root=second)
    check_kernel(project, "wheels-newest")
    assert_loads_from(machine, project.program("kernel"), second, ["libcudart"])
    assert "of yours: cmake --fresh" in project.configure(root=TOOLKITS / "conda-12.9", status=1)
    assert "mine:UNINITIALIZED=kept" in (project.binary / "CMakeCache.txt").read_text()


def test_an_optional_call_cannot_let_a_changed_compiler_through(machine):
    link = machine.folder / "cuda"
    link.symlink_to(TOOLKITS / "wheels-13")
    project = machine.project(
        "find_package(CUDARedist QUIET)\nenable_language(CUDA)" + APP,
        "CXX",
        KERNEL,
        name="a project",
    )
    project.configure(root=link)
    check_kernel(project, "wheels-13")
    link.unlink()
    link.symlink_to(TOOLKITS / "wheels-newest")
    assert "of yours: cmake --fresh" in project.configure(status=1)


FALLBACK = """
    include(CheckLanguage)
    check_language(CUDA)
    if(CMAKE_CUDA_COMPILER)
      enable_language(CUDA)
      add_executable(kernel main.cu)
    endif()
"""


@pytest.mark.parametrize("cmake", ["3.24", "newest"])
@pytest.mark.parametrize(
    ("toolkit", "compiler", "works"),
    [("wheels-13", "g++", True), ("wheels-12", "g++", False), ("conda-12.0", "clang++-16", False)],
)
def test_check_language_still_falls_back_to_the_cpu(machine, cmake, toolkit, compiler, works):
    project = machine.project(FIND + FALLBACK, "CXX", KERNEL, cmake=CMAKES[cmake])
    env = {"CUDAHOSTCXX": compiler, "PATH": f"/usr/bin:/bin:{TOOLKITS}/conda-13.2/bin"}
    assert (
        "CUDA compiler - NOTFOUND" in project.configure(root=TOOLKITS / toolkit, env=env)
    ) != works
    project.configure(env=env)
    if works:
        check_kernel(project, toolkit)


@pytest.mark.parametrize(
    ("body", "major"), [("", 11), ("set(CMAKE_CUDA_HOST_COMPILER g++-12)\n", 12)]
)
def test_the_host_compiler_is_the_projects_unless_it_names_one(machine, body, major):
    source = {"main.cu": f'static_assert(__GNUC__ == {major}, "");\nint main() {{}}'}
    project = machine.project(FIND + body + "enable_language(CUDA)" + APP, "CXX", source)
    project.configure(root=TOOLKITS / "wheels-13", env={"CXX": "g++-11"})
    project.build()


@pytest.mark.parametrize("way", ["module", "checked", "override", "enabled first"])
def test_clang_gets_the_same_toolkit(machine, way):
    """That toolkit has no cuRAND, one of whose headers Clang always includes."""
    source = {
        "main.cu": (SOURCE / "examples/host_only/main.c").read_text() + "__global__ void k() {}\n"
    }
    check = "include(CheckLanguage)\ncheck_language(CUDA)\nif(CMAKE_CUDA_COMPILER)\nenable_language(CUDA)\nendif()"
    body = {"enabled first": FIND, "checked": FIND + check}.get(way, "") + APP
    languages = "CXX" if way == "checked" else "CXX CUDA"
    project = machine.project(
        body, languages, source, before=FIND if way == "module" else "", cmake=CMAKES["newest"]
    )
    options = ["-DCMAKE_CUDA_ARCHITECTURES=80", SHARED, *([OVERRIDE] if way == "override" else [])]
    if way == "enabled first":
        view = machine.json("find", "--root", TOOLKITS / "conda-12.0")["view_dir"]
        headers = write(machine.folder / "headers/curand_mtgp32_kernel.h", "").parent
        options += [f"-DCUDAToolkit_ROOT={view}", f"-DCMAKE_CUDA_FLAGS=-isystem {headers}"]
    if way != "checked":
        options.append("-DCMAKE_CUDA_COMPILER=clang++-19")
    for _ in range(2):
        project.configure(*options, root=TOOLKITS / "conda-12.0", env={"CUDACXX": "clang++-19"})
    project.build()
    assert_versions(project.run("kernel"), "conda-12.0")
    assert_loads_from(machine, project.program("kernel"), TOOLKITS / "conda-12.0", ["libcudart"])


@pytest.mark.parametrize("cmake", ["3.24", "newest"])
@pytest.mark.parametrize(
    ("languages", "body"),
    [
        (
            "CUDA CXX",
            APP + "find_package(CUDAToolkit REQUIRED)\ntarget_link_libraries(kernel CUDA::cublas)",
        ),
        ("CXX", FALLBACK),
        (
            "CXX",
            "find_package(CUDA 13 REQUIRED)\ncuda_add_executable(kernel main.cu)\ncuda_add_cublas_to_target(kernel)",
        ),
    ],
    ids=["project", "check_language", "FindCUDA"],
)
def test_unmodified_projects(machine, cmake, languages, body):
    project = machine.project(body, languages, KERNEL, cmake=CMAKES[cmake])
    # FindCUDA itself is old enough for CMake to warn about.
    project.locate = [OVERRIDE, *(["-Wno-dev", "-Wno-error=dev"] if "cuda_add" in body else [])]
    project.configure(
        "-GNinja", root=TOOLKITS / "wheels-newest" if body == FALLBACK else TOOLKITS / "wheels-13"
    )
    check_kernel(project, "wheels-newest" if body == FALLBACK else "wheels-13")
    assert all(
        path.is_relative_to(TOOLKITS) for path in machine.loaded(project.program("kernel")).values()
    )
    project.configure()
    assert "no work to do" in project.build()


@pytest.mark.parametrize("toolkit", ["wheels-13", "conda-12.9"])
def test_run_serves_nvcc_and_an_unmodified_cmake(machine, toolkit):
    project = machine.project("find_package(CUDAToolkit REQUIRED)" + APP, "CUDA CXX", KERNEL)
    run = ("run", "--root", TOOLKITS / toolkit, "--")
    machine.cudaredist(*run, "nvcc", project.source / "main.cu", "-o", "plain")
    assert_versions(machine.run("./plain").stdout, toolkit, compiled=True)
    machine.cudaredist(*run, project.cmake, "-S", project.source, "-B", project.binary)
    check_kernel(project, toolkit)


@pytest.mark.parametrize("linker", ["bfd", "gold", "lld"])
def test_the_generated_stub_has_all_that_cuda_h_declares(machine, linker):
    root = ("--root", TOOLKITS / "wheels-13", "--components", "cuda_driver")
    include = machine.json("find", *root)["include_dirs"][0]
    flags = machine.cudaredist("flags", *root).stdout.split()
    for mode in ("-DUSUAL", "-DCUDA_API_PER_THREAD_DEFAULT_STREAM"):
        declared = machine.run(
            "sh",
            "-c",
            rf"cc -E {mode} {include}/cuda.h | grep -oP 'CUresult +\Kcu\w+(?= *\()' | sort -u",
        ).stdout.split()
        assert len(declared) > 400
        write(
            machine.folder / "all.c",
            "".join(f"void {name}(void);\n" for name in declared)
            + "int main(void) {"
            + "();".join(declared)
            + "();}",
        )
        machine.run("cc", "all.c", f"-fuse-ld={linker}", *flags)


def test_generated_presets_build_on_two_toolkits(machine):
    source = shutil.copytree(SOURCE / "examples/kernel", machine.folder / "source")
    roots = [word for name in ("conda-12.9", "wheels-13") for word in ("--root", TOOLKITS / name)]
    write(
        source / "CMakePresets.json",
        machine.cudaredist("matrix", *roots, "--components", "nvcc", "--format", "presets").stdout,
    )
    locate = machine.example("kernel").locate
    for toolkit, preset in (
        ("conda-12.9", "cuda-12.9.86-linux-x86_64"),
        ("wheels-13", "cuda-13.0.88-linux-x86_64"),
    ):
        machine.run("cmake", "--preset", preset, *locate, cwd=source)
        machine.run("cmake", "--build", "--preset", preset, cwd=source)
        assert_versions(
            machine.run(source / "build" / preset / "kernel").stdout, toolkit, compiled=True
        )
