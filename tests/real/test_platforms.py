"""Cross builds, Windows files, and Debian's toolkit where Debian puts it."""

import random

import pytest

from support import made_up
from support.machine import COMMAND, MODULES, SOURCE, write
from support.mirror import Mirror, serve
from support.real import CMAKES, TOOLKITS, assert_versions

QEMU = ("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu")


def toolchain(machine, system, processor, triplet, suffix=""):
    file = write(
        machine.folder / "toolchain.cmake",
        f"""
        set(CMAKE_SYSTEM_NAME {system})
        set(CMAKE_SYSTEM_PROCESSOR {processor})
        set(CMAKE_C_COMPILER {triplet}-gcc{suffix})
        set(CMAKE_CXX_COMPILER {triplet}-g++{suffix})
        """,
    )
    return f"--toolchain={file}"


@pytest.mark.parametrize(
    ("example", "cmake"), [("host_only", "system"), ("kernel", "3.24"), ("kernel", "newest")]
)
def test_aarch64_under_qemu(machine, example, cmake):
    project = machine.example(example, CMAKES[cmake])
    cross = toolchain(machine, "Linux", "aarch64", "aarch64-linux-gnu")
    assert "has no linux-sbsa, only linux-x86_64" in project.configure(
        cross, root=TOOLKITS / "wheels-13", status=1
    )
    project.configure(root=f"{TOOLKITS}/wheels-13;{TOOLKITS}/wheels-aarch64")
    project.build()
    assert_versions(
        machine.run(*QEMU, project.program(example)).stdout,
        "wheels-aarch64",
        compiled=example == "kernel",
    )


def test_a_plain_nvcc_under_run_builds_for_the_target(machine):
    roots = ("--root", TOOLKITS / "wheels-aarch64", "--root", TOOLKITS / "wheels-13")
    kernel = SOURCE / "examples/kernel/main.cu"
    machine.cudaredist("run", *roots, "--platform", "sbsa", "--", "nvcc", kernel)
    assert_versions(machine.run(*QEMU, "a.out").stdout, "wheels-aarch64", compiled=True)


def test_the_generated_aarch64_stub_links_and_loads(machine):
    write(machine.folder / "main.c", "#include <cuda.h>\nint main(void) { return cuInit(0); }")
    flags = machine.cudaredist(
        "flags",
        "--root",
        TOOLKITS / "wheels-aarch64",
        "--platform",
        "sbsa",
        "--components",
        "cuda_driver",
    )
    machine.run("aarch64-linux-gnu-gcc", "main.c", *flags.stdout.split())
    stubs = next(machine.cache.rglob("indirect"))
    machine.run(*QEMU, "-E", f"LD_LIBRARY_PATH={stubs}", "a.out", status=34)


def test_windows_wheels_pair_import_libraries_with_dlls(machine):
    project = machine.project(
        """
        find_package(CUDARedist 13.0 EXACT REQUIRED COMPONENTS cudart cudart_static cuda_driver)
        add_executable(app main.c)
        target_link_libraries(app PRIVATE CUDARedist::cudart)
        file(GENERATE OUTPUT dlls CONTENT "$<TARGET_RUNTIME_DLLS:app>|$<TARGET_LINKER_FILE:CUDARedist::cudart>")
        """,
        files={"main.c": "int main(void) { return 0; }"},
    )
    cross = toolchain(machine, "Windows", "AMD64", "x86_64-w64-mingw32", "-posix")
    assert 'found version "13.0.88"' in project.configure(cross, root=TOOLKITS / "wheels-windows")
    root = TOOLKITS / "wheels-windows/nvidia/cu13"
    assert (
        project.binary / "dlls"
    ).read_text() == f"{root}/bin/x86_64/cudart64_13.dll|{root}/lib/x64/cudart.lib"


def test_env_for_powershell(machine):
    root = made_up.toolkit(machine.folder / "it's $HOME `n \u2019 (x)")
    script = (
        f"& '{COMMAND}' env --shell powershell | Invoke-Expression; $env:CUDA_HOME; nvcc --version"
    )
    env = {
        "CUDARedist_ROOT": root,
        "POWERSHELL_TELEMETRY_OPTOUT": "1",
        "POWERSHELL_UPDATECHECK": "Off",
        "DOTNET_ROOT": TOOLKITS / "powershell/lib/dotnet",
    }
    env["PATH"] = f"{TOOLKITS}/powershell/bin:{TOOLKITS}/powershell/lib/dotnet:/usr/bin:/bin"
    result = machine.run(
        TOOLKITS / "powershell/bin/pwsh", "-NoProfile", "-Command", script, env=env
    )
    assert result.stdout == f"{root}\nCuda compilation tools, release 12.9, V12.9.86\n"


def in_own_mounts(machine, script, **options):
    """The mounts are private to the command, and end with it."""
    if machine.run("unshare", "--map-root-user", "--mount", "true", status=None).returncode:
        pytest.skip("mount namespaces are not allowed here")
    return machine.run("unshare", "--map-root-user", "--mount", "sh", "-ec", script, **options)


def test_debians_toolkit_in_usr(machine):
    debian = TOOLKITS / "debian-11.8"
    configure = f"cmake -GNinja -DCMAKE_MODULE_PATH={MODULES} -S {SOURCE}/examples"
    result = in_own_mounts(
        machine,
        f"""
        mount -t overlay overlay -o lowerdir={debian}/usr:/usr /usr
        mount -t overlay overlay -o lowerdir={debian}/etc:/etc /etc
        mount -t tmpfs none /usr/local
        {configure}/kernel -B kernel && ninja -v -C kernel && kernel/kernel
        CUDA_PATH=/usr/lib/cuda {configure}/cublas -B cublas && ninja -v -C cublas && cublas/cublas
        {COMMAND} doctor --build
        echo elsewhere
        {configure}/cublas -B other -DCUDARedist_ROOT={TOOLKITS}/conda-12.9 && ninja -C other && other/cublas && ldd other/cublas
        """,
    )
    in_usr, elsewhere = result.stdout.split("elsewhere")
    assert in_usr.count('Found CUDARedist: /usr (found version "11.8.89", debian)') == 2
    assert_versions(in_usr, "debian-11.8", compiled=True)
    assert "cuBLAS: 11.11" in in_usr
    assert "CUDA 11.8.89 is ready." in in_usr
    assert "/usr/include" not in in_usr
    assert machine.rpath("cublas/cublas") == machine.rpath("kernel/kernel") == ""
    assert_versions(elsewhere, "conda-12.9")
    assert all(str(TOOLKITS) in line for line in elsewhere.splitlines() if "libcu" in line)


@pytest.mark.parametrize("size", ["200k", "2m"])
def test_a_full_disk_while_downloading_or_unpacking(machine, size):
    def fill(top):
        made_up.add_cccl(top, "12.9.86")
        (top / "bulk").write_bytes(
            b"".join(random.Random(seed).randbytes(1000) * 10 for seed in range(500))
        )

    mirror = Mirror(machine.folder / "mirror").add_made_up_release()
    mirror.pack("12.9.1", "cuda_cccl", "12.9.86", fill)
    with serve(mirror.folder) as server:
        fetch = f"{COMMAND} fetch 12.9.1 --mirror {server.url} --cache-dir small"
        result = in_own_mounts(
            machine,
            f"""
            mkdir small && mount -t tmpfs -o size={size} none small
            if {fetch}; then exit 9; fi
            find small -name bulk
            mount -t tmpfs -o remount,size=50m none small
            {fetch} >/dev/null 2>&1
            cat small/v1/archives/*/files/*/bulk | wc -c
            """,
        )
    assert "disk" in result.stderr
    assert result.stdout == "5000000\n"
