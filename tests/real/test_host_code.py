"""Programs without .cu files, on real toolkits."""

import re
import shutil

import pytest

from support import real
from support.machine import COMMAND, OVERRIDE, SOURCE, write
from support.real import CMAKES, TOOLKITS, assert_loads_from, assert_versions

COMBINATIONS = [
    ("conda-12.9", "3.24", "Unix Makefiles"),
    ("conda-13.2", "system", "Ninja Multi-Config"),
    ("wheels-12", "newest", "Ninja"),
    ("wheels-13", "3.24", "Ninja Multi-Config"),
    ("wheels-13", "newest", "Unix Makefiles"),
    ("debian-11.8", "system", "Ninja"),
]


@pytest.mark.parametrize(("toolkit", "cmake", "generator"), COMBINATIONS)
def test_the_host_examples(machine, toolkit, cmake, generator):
    for name, libraries in (
        ("host_only", []),
        ("cublas", ["libcudart", "libcublas", "libcublasLt"]),
    ):
        project = machine.example(name, CMAKES[cmake])
        assert "Warning" not in project.configure(
            "-G", generator, env={"CUDA_HOME": TOOLKITS / toolkit}
        )
        project.build()
        assert_versions(project.run(name), toolkit)
        assert_loads_from(machine, project.program(name), TOOLKITS / toolkit, libraries)


def build(machine, root, target, source, file="main.cpp", cmake="system"):
    project = machine.project(
        f"""
        find_package(CUDARedist REQUIRED COMPONENTS {target})
        add_executable(app {file})
        target_compile_features(app PRIVATE {"cxx_std_17" if file.endswith("pp") else "c_std_99"})
        target_link_libraries(app PRIVATE -Wl,--as-needed CUDARedist::{target})
        """,
        "CXX" if file.endswith("pp") else "C",
        {file: source},
        cmake=CMAKES[cmake],
    )
    project.configure(root=root)
    project.build()
    return project


@pytest.mark.parametrize("toolkit", ["wheels-13", "conda-13.2", "conda-12.9"])
def test_host_code_includes_thrust(machine, toolkit):
    source = """
        #include <thrust/complex.h>
        int main() { return thrust::complex<float>(3, 4).real() == 3 ? 0 : 1; }
    """
    project = build(machine, TOOLKITS / toolkit, "cudart", source)
    project.run("app")
    included = next(project.binary.rglob("main.cpp.o.d")).read_text().split()
    assert all(
        path.startswith(str(TOOLKITS / toolkit))
        for path in included
        if "thrust" in path.replace(str(machine.folder), "")
    )


NVRTC = """
    #include <nvrtc.h>
    int main(void) {
      nvrtcProgram program;
      nvrtcCreateProgram(&program, "__global__ void k() {}", "k.cu", 0, 0, 0);
      return nvrtcCompileProgram(program, 0, 0);
    }
"""


@pytest.mark.parametrize(
    ("toolkit", "cmake"),
    [
        ("wheels-13", "3.24"),
        ("wheels-13", "newest"),
        ("wheels-12", "system"),
        ("conda-13.2", "system"),
    ],
)
def test_nvrtc_opens_its_own_builtins(machine, toolkit, cmake):
    program = build(machine, TOOLKITS / toolkit, "nvrtc", NVRTC, "main.c", cmake).program("app")
    assert_loads_from(machine, program, TOOLKITS / toolkit, ["libnvrtc", "libnvrtc-builtins"])
    loads = machine.json("doctor", "--binary", program)["loads"]
    assert {entry["path"] for entry in loads} == set(map(str, machine.loaded(program).values()))


@pytest.mark.parametrize("link", ["${CUDARedist_nvrtc_LIBRARY}", "nvrtc"])
def test_nvrtc_by_path_or_name_opens_its_own_builtins(machine, link):
    project = machine.project(
        f"""
        find_package(CUDARedist REQUIRED)
        add_executable(app main.c)
        target_include_directories(app PRIVATE ${{CUDARedist_INCLUDE_DIRS}})
        target_link_libraries(app PRIVATE {link})
        """,
        files={"main.c": NVRTC},
    )
    project.configure(root=TOOLKITS / "wheels-13")
    project.build()
    assert_loads_from(
        machine, project.program("app"), TOOLKITS / "wheels-13", ["libnvrtc", "libnvrtc-builtins"]
    )


@pytest.mark.parametrize("cmake", ["3.24", "newest"])
def test_cusparse_in_its_own_prefix_loads_our_nvjitlink(machine, cmake):
    wheel = real.site_packages("wheels-13") / "nvidia/cu13"
    sparse = machine.folder / "sparse"
    for file in ("include/cusparse.h", "lib/libcusparse.so.12"):
        (sparse / file).parent.mkdir(parents=True)
        shutil.copy(wheel / file, sparse / file)
    source = "#include <cusparse.h>\nint main() { int major; return cusparseGetProperty(MAJOR_VERSION, &major); }"
    program = build(machine, f"{sparse};{wheel}", "cusparse", source, cmake=cmake).program("app")
    assert machine.loaded(program) == {
        "libcusparse": sparse / "lib/libcusparse.so.12",
        "libnvJitLink": wheel / "lib/libnvJitLink.so.13",
    }


@pytest.mark.parametrize(
    ("toolkit", "target", "header", "call"),
    [
        ("conda-12.9", "nvrtc_static", "nvrtc.h", "nvrtcVersion(&value, &value)"),
        ("debian-11.8", "curand_static", "curand.h", "curandGetVersion(&value)"),
        (
            "debian-11.8",
            "cusolver_static",
            "cusolverDn.h",
            "(value ? cusolverDnCreate(0) : cusolverGetVersion(&value))",
        ),
        ("wheels-12", "nccl", "nccl.h", "ncclGetVersion(&value)"),
        ("wheels-12", "cudnn", "cudnn.h", "cudnnGetVersion() != CUDNN_VERSION"),
    ],
)
def test_one_target_is_enough_to_link_from_c(machine, toolkit, target, header, call):
    source = f"#include <{header}>\nint value;\nint main(void) {{ return {call}; }}"
    program = build(machine, TOOLKITS / toolkit, target, source, "main.c").program("app")
    assert all(path.is_relative_to(TOOLKITS / toolkit) for path in machine.loaded(program).values())


def test_cutensor_is_matched_by_what_it_needs(machine):
    machine.env["CUTENSOR_ROOT"] = str(TOOLKITS / "conda-cutensor")
    source = (
        "#include <cutensor.h>\nint main() { return cutensorGetVersion() != CUTENSOR_VERSION; }"
    )
    loaded = machine.loaded(
        build(machine, TOOLKITS / "conda-12.9", "cutensor", source).program("app")
    )
    assert loaded["libcublasLt"].is_relative_to(TOOLKITS / "conda-12.9")
    refusal = machine.cudaredist(
        "find", "--root", TOOLKITS / "conda-13.2", "--components", "cutensor", status=1
    )
    assert "cutensor is found, but built for CUDA 12" in refusal.stderr


def test_an_installed_library_serves_any_toolkit_of_its_major(machine):
    prefix = machine.folder / "prefix"
    library = machine.example("installed_library/library")
    library.configure(root=TOOLKITS / "wheels-13")
    library.build()
    library.install(prefix)
    assert all(str(TOOLKITS) not in file.read_text() for file in prefix.rglob("*.cmake"))

    consumer = machine.example("installed_library/consumer")
    assert "version is not 13" in consumer.configure(
        f"-DCMAKE_PREFIX_PATH={prefix}", root=TOOLKITS / "conda-12.9", status=1
    )
    consumer.configure(root=TOOLKITS / "conda-13.2")
    consumer.build()
    assert_versions(consumer.run("consumer"), "conda-13.2")
    assert_loads_from(machine, consumer.program("consumer"), TOOLKITS / "conda-13.2", ["libcudart"])


def test_the_setuptools_example(machine):
    source = shutil.copytree(SOURCE / "examples/setuptools_extension", machine.folder / "source")
    python = real.new_venv(machine)
    env = real.PIP_ENVIRONMENT | {"PATH": f"{COMMAND.parent}:/usr/bin:/bin"}
    machine.cudaredist(
        "run",
        "--root",
        TOOLKITS / "wheels-12",
        "--",
        python,
        "-m",
        "pip",
        "install",
        source,
        env=env,
    )
    assert (
        machine.run(python, "-c", "import cuda_versions as v; print(v.headers, v.runtime)").stdout
        == "12090 12090\n"
    )


def test_meson_through_pkg_config(machine):
    project = f"project('t', 'cpp')\nexecutable('app', '{SOURCE}/examples/cublas/main.cpp', dependencies: [dependency('cublas'), dependency('cudart')])"
    write(machine.folder / "meson.build", project)
    path = machine.cudaredist(
        "flags", "--root", TOOLKITS / "wheels-12", "--pkg-config-path"
    ).stdout.strip()
    machine.run("meson", "setup", "out", env={"PKG_CONFIG_PATH": path})
    machine.run("ninja", "-C", "out")
    assert_versions(machine.run("out/app").stdout, "wheels-12")
    assert_loads_from(
        machine, "out/app", TOOLKITS / "wheels-12", ["libcudart", "libcublas", "libcublasLt"]
    )


def test_mesons_own_cuda_dependency_takes_the_view(machine):
    project = f"project('t', 'cpp')\nexecutable('app', '{SOURCE}/examples/cublas/main.cpp', dependencies: dependency('cuda', modules: ['cublas', 'cudart']))"
    write(machine.folder / "meson.build", project)
    script = "meson setup out && ninja -C out && out/app"
    result = machine.cudaredist("run", "--root", TOOLKITS / "conda-13.2", "--", "sh", "-c", script)
    assert_versions(result.stdout, "conda-13.2")


@pytest.mark.parametrize("toolkit", ["conda-12.9", "wheels-12"])
def test_another_release_among_the_systems_headers_stays_out(machine, toolkit):
    system = {"C_INCLUDE_PATH": TOOLKITS / "conda-13.2/targets/x86_64-linux/include"}
    project = machine.project(
        f"""
        find_package(CUDARedist REQUIRED)
        add_executable(app {SOURCE}/examples/host_only/main.c)
        target_link_libraries(app PRIVATE CUDARedist::toolkit cudart)
        add_library(profiled EXCLUDE_FROM_ALL profiled.c)
        target_link_libraries(profiled PRIVATE CUDARedist::toolkit)
        """,
        files={"profiled.c": "#include <cupti.h>"},
    )
    project.configure(root=TOOLKITS / toolkit, env=system)
    project.build(env=system)
    assert_versions(project.run("app"), toolkit)
    lacks_cupti = toolkit == "wheels-12"
    output = project.build("--target", "profiled", env=system, status=2 if lacks_cupti else 0)
    assert ("pip install 'nvidia-cuda-cupti-cu12==12.9.*'" in output) == lacks_cupti


@pytest.mark.parametrize("cmake", CMAKES)
def test_the_override_links_what_cmakes_own_module_would(machine, cmake):
    body = """
        find_package(CUDAToolkit REQUIRED)
        message("threads: ${Threads_FOUND} ${CMAKE_USE_PTHREADS_INIT} <${CMAKE_THREAD_LIBS_INIT}>")
        foreach(name IN ITEMS Threads::Threads CUDA::nvrtc)
          string(MAKE_C_IDENTIFIER ${name} program)
          add_executable(${program} main.c)
          target_link_libraries(${program} ${name})
        endforeach()
    """
    results = []
    for name, options in (("stock", []), ("ours", [OVERRIDE])):
        files = {"main.c": "int main(void) {}"}
        project = machine.project(body, files=files, name=name, cmake=CMAKES[cmake])
        output = project.configure(f"-DCUDAToolkit_ROOT={TOOLKITS}/conda-12.9", *options)
        link = (project.binary / "CMakeFiles/Threads__Threads.dir/link.txt").read_text()
        nvrtc = (project.binary / "CMakeFiles/CUDA__nvrtc.dir/link.txt").read_text()
        threads = re.search(r"threads: .*?>", output)[0]
        results.append((threads, "pthread" in link, "/libcuda.s" in nvrtc))
    assert results[0] == results[1]
