"""Makes each fault, types the fix that is printed, and sees the finding go.

A finding needs a fault here, or a line in WITHOUT_A_COMMAND that says why it has none.
"""

import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from support import made_up, real
from support.machine import COMMAND, MODULES, SOURCE, write
from support.real import TOOLKITS, UV

WITHOUT_A_COMMAND = {
    "no-driver": "How a driver is installed depends on the system.",
    "driver-too-old": "How a driver is installed depends on the system.",
    "ptx-newer-than-driver": "The user chooses between an architecture, a driver and a release.",
    "gpu-unsupported": "The user chooses where to get the other release.",
    "glibc-too-new": "The user chooses between another release and another sysroot.",
    "sysroot-unsuitable": "The user chooses between another compiler and another toolkit.",
    "clang-unsupported": "The user chooses between another Clang and nvcc.",
    "product-cuda-unknown": "Nothing is known to be wrong.",
    "build-failed": "Its cause is not known, so its command only shows more.",
    "rpath-unusable": "The project has to be edited.",
    "other-toolkit-compiled": "The project's own command has to be edited.",
    "binary-mixes-toolkits": "The binary has to be built again, by means that we do not know.",
    "binary-loads-stub": "The binary has to be built again, by means that we do not know.",
    "binary-library-missing": "The binary has to be built again, by means that we do not know.",
    "binary-library-too-old": "The binary has to be built again, by means that we do not know.",
    "wheel-requirement-missing": "Its fix is a line for a file, which test_binaries.py checks.",
}
DOCTOR = ["cudaredist", "doctor"]
RUNTIME = ["nvidia-cuda-runtime==13.0.*", "nvidia-cuda-crt==13.0.*", "nvidia-cuda-cccl==13.0.*"]
COMPILER = ["nvidia-cuda-nvcc==13.0.*", "nvidia-nvvm==13.0.*"]
CONDA_RUNTIME = ["cuda-version=12.9", "cuda-cudart-dev", "cuda-crt-dev_linux-64", "cuda-cccl"]
FAULTS = []


def fault(finding, *variants):
    """Registers a function that makes a fault, and returns the command that shows it."""

    def register(make):
        for variant in variants or [None]:
            arguments = [] if variant is None else [variant]
            name = "-".join([finding, make.__name__, *arguments])
            FAULTS.append(pytest.param(finding, make, arguments, id=name))
        return make

    return register


def environment(machine, manager, *packages):
    """Makes and names an environment with the real manager. Returns its folder."""
    folder = machine.folder / "my env"
    if manager == "pip":
        machine.run(sys.executable, "-m", "venv", folder)
        machine.run(folder / "bin/python", "-m", "pip", "install", *packages)
    elif manager == "uv":
        machine.run("uv", "venv", "--python", sys.executable, folder)
        machine.run("uv", "pip", "install", "--python", folder, *packages)
    elif manager == "micromamba":
        machine.run("micromamba", "create", "--prefix", folder, *packages)
    else:
        machine.run("pixi", "init", folder)
        machine.run("pixi", "add", *packages, cwd=folder)
        folder /= ".pixi/envs/default"
    machine.env["CUDARedist_ROOT"] = str(folder)
    return folder


def wheels_in(folder):
    return next(folder.glob("lib/python*/site-packages/nvidia/cu13"))


def build(machine, body, *options):
    project = machine.project(
        f"find_package(CUDARedist REQUIRED)\nadd_executable(app main.c)\n{body}",
        files={"main.c": made_up.PRINT_VERSIONS},
    )
    project.locate = [f"-DCUDARedist_DIR={MODULES}"]
    project.configure(*options)
    return project, ["cmake", "--build", project.binary]


@fault("no-toolkit", "pip", "uv", "micromamba", "pixi")
def a_component_is_missing(machine, manager):
    environment(machine, manager, *(RUNTIME if manager in ("pip", "uv") else CONDA_RUNTIME))
    return [*DOCTOR, "--components", "nvtx3,nvrtc"]


@fault("no-toolkit")
def pixi_has_an_environment_for_each_major(machine):
    machine.run("pixi", "init", "project")
    project = machine.folder / "project"
    machine.run("pixi", "add", "--feature", "twelve", *CONDA_RUNTIME, cwd=project)
    machine.run("pixi", "add", "--feature", "thirteen", "cuda-version=13.2", cwd=project)
    with (project / "pixi.toml").open("a") as manifest:
        manifest.write('\n[environments]\ncu13 = ["thirteen"]\ncu12 = { features = ["twelve"] }\n')
    machine.run("pixi", "install", "-e", "cu12", cwd=project)
    return [*DOCTOR, "--root", project / ".pixi/envs/cu12", "--components", "nvtx3"]


@fault("no-toolkit")
def the_wheels_are_in_a_target_folder(machine):
    machine.run(sys.executable, "-m", "pip", "install", "--target", "target", *RUNTIME)
    return [*DOCTOR, "--root", "target", "--components", "nvtx3"]


@fault("no-toolkit", "pip", "uv")
def a_wheel_has_lost_a_file(machine, manager):
    (wheels_in(environment(machine, manager, *RUNTIME)) / "lib/libcudart_static.a").unlink()
    return [*DOCTOR, "--components", "cudart_static"]


@fault("no-toolkit")
def a_library_pulls_in_another(machine):
    environment(machine, "pip", *RUNTIME)
    return [*DOCTOR, "--components", "cublas"]


@fault("no-toolkit")
def a_library_must_fit_its_linker(machine):
    environment(machine, "pip", *RUNTIME, *COMPILER)
    return [*DOCTOR, "--build", "--components", "cusparse"]


@fault("no-toolkit")
def an_installers_toolkit_has_no_compiler(machine):
    machine.env["CUDARedist_ROOT"] = str(machine.folder / "cuda")
    made_up.add(machine.folder / "cuda", "13.0", "runtime", "crt", "cccl", lib="lib64")
    return [*DOCTOR, "--components", "nvcc"]


@fault("no-nvcc", "pip", "micromamba")
def only_the_runtime_is_installed(machine, manager):
    environment(machine, manager, *(RUNTIME if manager == "pip" else CONDA_RUNTIME))
    return DOCTOR


@fault("nvcc-unusable")
def a_part_of_the_compiler_is_gone(machine):
    (wheels_in(environment(machine, "pip", *RUNTIME, *COMPILER)) / "nvvm/bin/cicc").unlink()
    return DOCTOR


@fault("version-drift", "pip", "uv")
def the_compiler_is_newer(machine, manager):
    environment(machine, manager, RUNTIME[0], RUNTIME[2], "nvidia-cuda-nvcc==13.2.*")
    return DOCTOR


@fault("dependency-missing")
def cusparse_has_no_linker(machine):
    made_up.add_library(wheels_in(environment(machine, "pip", *RUNTIME)), "cusparse", "12.6")
    return DOCTOR


@fault("product-mismatch")
def a_product_is_for_another_major(machine):
    environment(machine, "pip", *RUNTIME, "nvidia-libnvcomp-cu12")
    return DOCTOR


def pytorch_environment(machine, *packages):
    folder = environment(machine, "pip", *packages)
    write(wheels_in(folder).parents[1] / "torch/version.py", "\ncuda = '13.0'\n")
    machine.env["VIRTUAL_ENV"] = machine.env.pop("CUDARedist_ROOT")


@fault("framework-without-nvcc")
def a_frameworks_wheels_have_no_compiler(machine):
    pytorch_environment(machine, *RUNTIME)
    machine.env["CUDA_HOME"] = str(TOOLKITS / "conda-13.2")
    return ["cudaredist", "run", "--", "true"]


@fault("framework-mismatch")
def a_root_is_not_the_frameworks_major(machine):
    pytorch_environment(machine, *RUNTIME, *COMPILER)
    machine.env["CUDARedist_ROOT"] = str(TOOLKITS / "conda-12.9")
    return DOCTOR


@fault("host-compiler-missing", "g++-99")
@fault("host-compiler-unsupported", "clang++-19")
def cudahostcxx_names_another(machine, compiler):
    machine.env |= {"CUDAHOSTCXX": compiler, "CUDA_HOME": str(TOOLKITS / "conda-12.0")}
    return [*DOCTOR, "--build"]


@fault("host-compiler-unsupported")
def a_flag_names_another(machine):
    machine.env["NVCC_PREPEND_FLAGS"] = "-ccbin clang++-19 -O1"
    return [*DOCTOR, "--build", "--root", TOOLKITS / "conda-12.0"]


@fault("architecture-unsupported")
def an_architecture_was_dropped(machine):
    machine.env["CONDA_PREFIX"] = str(TOOLKITS / "conda-13.2")
    machine.env["CUDA_HOME"] = str(TOOLKITS / "conda-12.9")
    return [*DOCTOR, "--build", "--arch", "70"]


@fault("native-without-gpu")
def there_is_no_gpu_to_ask(machine):
    machine.env |= {"CUDAARCHS": "native", "CUDA_VISIBLE_DEVICES": ""}
    return [*DOCTOR, "--root", TOOLKITS / "conda-13.2"]


@fault("environment-disagrees")
def the_shell_has_another_toolkit(machine):
    machine.env["CONDA_PREFIX"] = str(TOOLKITS / "conda-13.2")
    machine.env["CUDA_HOME"] = str(TOOLKITS / "conda-12.9")
    return DOCTOR


@fault("stubs-on-loader-path", "LD_LIBRARY_PATH=lib/stubs")
@fault("other-toolkit-on-loader-path", "LD_LIBRARY_PATH=lib")
@fault("other-toolkit-on-link-path", "LIBRARY_PATH=lib")
@fault("no-toolkit", "CPATH=include")
def a_search_path_has_another_toolkit(machine, setting):
    name, folder = setting.split("=")
    other = TOOLKITS / "conda-13.2/targets/x86_64-linux"
    machine.env[name] = f"/an other:{other / folder}"
    return [*DOCTOR, "--root", TOOLKITS / "wheels-13"]


@fault("compat-driver-too-old")
def a_container_has_an_old_driver(machine):
    compat = machine.folder / "compat"
    made_up.library(compat / "libcuda.so.570.1", "cuInit", 0, "libcuda.so.1")
    (compat / "libcuda.so.1").symlink_to("libcuda.so.570.1")
    write(compat / "nvidia-smi", "#!/bin/sh\necho 595.1, 9.0, GPU\n", executable=True)
    machine.env |= {"LD_LIBRARY_PATH": str(compat), "PATH": f"{compat}:{machine.env['PATH']}"}
    return [*DOCTOR, "--root", TOOLKITS / "wheels-13"]


@fault("other-toolkit-on-include-path")
def the_build_has_another_cpath(machine):
    machine.env["CUDARedist_ROOT"] = str(made_up.toolkit(machine.folder / "cuda"))
    _, command = build(machine, "target_link_libraries(app CUDARedist::cudart)")
    machine.env["CPATH"] = str(made_up.toolkit(machine.folder / "other", "13.0.88") / "include")
    return command


@fault("other-toolkit-linked")
def a_finder_has_cached_another_library(machine):
    machine.env["CUDARedist_ROOT"] = str(made_up.toolkit(machine.folder / "cuda"))
    other = made_up.toolkit(machine.folder / "other", "13.0.88")
    body = "find_library(RUNTIME cudart)\ntarget_link_libraries(app CUDARedist::toolkit ${RUNTIME})"
    return build(machine, body, f"-DRUNTIME={other}/lib64/libcudart.so")[1]


@fault("toolkit-changed")
def the_toolkit_is_upgraded_in_place(machine):
    root = made_up.toolkit(machine.folder / "cuda")
    machine.env["CUDARedist_ROOT"] = str(root)
    body = "target_link_libraries(app CUDARedist::cudart)"
    _, command = build(machine, body, "-DCMAKE_SUPPRESS_REGENERATION=ON")
    made_up.toolkit(root, "12.8.93")
    return command


@fault("component-missing")
def a_source_includes_what_the_toolkit_lacks(machine):
    environment(machine, "pip", *RUNTIME)
    # A toolkit in /usr/local must not supply the header, so that the fault is the same anywhere.
    folders = [machine.run("cc", "-print-file-name=include").stdout.strip(), "/usr/include"]
    folders += ["/usr/include/" + machine.run("cc", "-print-multiarch").stdout.strip()]
    options = " ".join(f"-isystem{folder}" for folder in folders)
    body = "target_link_libraries(app CUDARedist::toolkit)\n"
    body += f"target_compile_options(app PRIVATE -nostdinc {options})"
    project, command = build(machine, body)
    write(project.source / "main.c", "#include <cuda_profiler_api.h>\nint main(void) {}")
    return command


def printed_fix(output, finding):
    """What follows "Fix:" for that finding, from where there is something to type."""
    fix = re.search(rf"\b{finding}\b.*?Fix: ([^\n]*)", output, re.S)[1]
    start = r"export |unset |eval |cmake |uv |pixi |micromamba |'?/\S.*?/python'? |--(?=[a-z]+ )"
    return re.search(rf"(?:^|(?<=: )|(?<=with )|(?<=such as ))(?:{start}).*", fix)[0]


@pytest.mark.parametrize(("finding", "make", "arguments"), FAULTS)
def test_the_fix_works_as_typed(machine, repacked, finding, make, arguments):
    tools = machine.folder / "tools"
    tools.mkdir()
    for tool in (COMMAND, UV, Path(shutil.which("micromamba")), TOOLKITS / "pixi/bin/pixi"):
        (tools / tool.name).symlink_to(tool)
    machine.env |= real.PIP_ENVIRONMENT | {
        "PATH": f"{tools}:{machine.env['PATH']}",
        "CMAKE_PREFIX_PATH": str(COMMAND.parents[1]),
        "CUDARedist_MIRROR": str(repacked.folder),
        "MAMBA_ALWAYS_YES": "true",
    }
    command = shlex.join(map(str, make(machine, *arguments)))
    fix = printed_fix(machine.run("sh", "-c", f"{command} 2>&1", status=None).stdout, finding)
    script = f"{command} {fix}" if fix.startswith("--") else f"{fix}\necho AGAIN\n{command}"
    said = machine.run("sh", "-ec", f"exec 2>&1\n{script}").stdout.split("AGAIN\n")[-1]
    assert finding not in said
    assert not re.search(r"^(error|warning) +(?!environment-disagrees)", said, re.M)


def test_each_finding_has_a_fault_or_a_reason():
    findings = re.findall(r"^\| `([a-z-]+)` \|", (SOURCE / "docs/findings.md").read_text(), re.M)
    covered = {case.values[0] for case in FAULTS}
    assert sorted(findings) == sorted([*covered, *WITHOUT_A_COMMAND])
