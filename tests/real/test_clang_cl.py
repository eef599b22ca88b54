"""A build in Microsoft's style on the real Windows wheels: clang-cl and lld-link, and then Wine."""

import pytest

from support.machine import write
from support.real import CMAKES, TOOLKITS

WHEELS = TOOLKITS / "wheels-windows/nvidia/cu13"
# Microsoft's C runtime cannot be had here, so MinGW's import libraries and these lines stand in.
MAIN = """
    #include <cuda_runtime_api.h>
    int printf(const char*, ...);
    void exit(int);
    int _fltused, _tls_index;
    int atexit(void (*function)(void)) { return 0; }
    unsigned long long __security_cookie;
    void __security_check_cookie(void) {}
    void __GSHandlerCheck(void) {}
    void start(void) {
      int version = 0;
      cudaRuntimeGetVersion(&version);
      printf("%d %d", CUDART_VERSION, version);
      exit(0);
    }
"""
BODY = """
    find_package(CUDARedist REQUIRED COMPONENTS cudart_static)
    add_executable(app main.c)
    target_link_libraries(app CUDARedist::cudart_static)
    foreach(name IN ITEMS msvcrt-os mingwex kernel32 advapi32 user32 shell32)
      target_link_libraries(app /usr/x86_64-w64-mingw32/lib/lib${name}.a)
    endforeach()
    target_link_libraries(app /usr/lib/gcc/x86_64-w64-mingw32/12-posix/libgcc.a)
    target_link_options(app PRIVATE /nodefaultlib /entry:start /manifest:no)
    add_library(mixed STATIC EXCLUDE_FROM_ALL mixed.c)
    target_include_directories(mixed PRIVATE ../other/include)
"""


@pytest.mark.parametrize(
    ("cmake", "generator"),
    [("system", "Ninja"), ("system", "Unix Makefiles"), ("newest", "Ninja")],
)
def test_the_static_runtime_links_and_each_compile_is_verified(machine, cmake, generator):
    write(machine.folder / "other/include/cuda_runtime_api.h", "#define CUDART_VERSION 12090\n")
    write(machine.folder / "other/lib/x64/cudart.lib", "")
    for header in ("crtdefs.h", "corecrt.h"):
        write(machine.folder / "sdk" / header, "#include <stddef.h>\n")
    files = {"main.c": MAIN, "mixed.c": "#include <cuda_runtime_api.h>\n"}
    project = machine.project(BODY, files=files, cmake=CMAKES[cmake])
    settings = {
        "SYSTEM_NAME": "Windows",
        "SYSTEM_PROCESSOR": "AMD64",
        "C_COMPILER": "clang-cl-14",
        "C_FLAGS": f"/GS- -imsvc{machine.folder}/sdk",
        "C_STANDARD_LIBRARIES": "",
        "LINKER": "/usr/bin/lld-link",
        "AR": "/usr/bin/llvm-lib",
        "BUILD_TYPE": "Release",
        "TRY_COMPILE_TARGET_TYPE": "STATIC_LIBRARY",
    }
    if generator != "Ninja":
        # This is how CMake has cl list its headers for Makefiles.
        settings |= {"C_DEPFILE_FORMAT": "msvc", "C_DEPENDS_USE_COMPILER": "ON"}
    options = [f"-DCMAKE_{name}={value}" for name, value in settings.items()]
    project.configure("-G", generator, *options, root=WHEELS)
    assert "including file" not in project.build()
    assert "Building C" not in project.build()
    (project.binary / "_cudaredist/toolkit.stamp").touch()
    assert "Building C" in project.build()
    said = project.stopped_build("--target", "mixed")
    assert "is from CUDA 12.9, but this build uses CUDA 13.0.88" in said

    if cmake == "newest":
        env = {"WINEPREFIX": machine.folder / "wine", "WINEDLLOVERRIDES": "mscoree,mshtml="}
        ran = machine.run("sh", "-c", f"wine {project.binary}/app.exe; wineserver -k", env=env)
        assert ran.stdout.startswith("13000 ")
