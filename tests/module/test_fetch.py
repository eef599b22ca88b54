"""Downloads, from a folder or from a server of our own on loopback."""

import json
import shutil
from pathlib import Path

import pytest

from support import made_up
from support.machine import OVERRIDE, write
from support.mirror import Mirror, serve

APP = """
    find_package(CUDARedist REQUIRED COMPONENTS cudart)
    add_executable(app main.c)
    target_link_libraries(app PRIVATE CUDARedist::cudart)
"""


@pytest.fixture
def mirror(machine):
    mirror = Mirror(machine.folder / "mirror").add_made_up_release()
    machine.env["CUDARedist_MIRROR"] = str(mirror.folder)
    return mirror


@pytest.fixture
def server(machine, mirror):
    with serve(mirror.folder) as server:
        machine.env["CUDARedist_MIRROR"] = server.url
        yield server


def packages(server):
    return sorted(path.split("/")[3] for path in server.requests if path.endswith(".xz"))


def add_cudnn(mirror, *variants):
    for variant in variants:
        mirror.pack(
            "9.14.0",
            "cudnn",
            "9.14.0.64",
            lambda top: made_up.add_library(top, "cudnn", "9.14"),
            product="cudnn",
            variant=variant,
        )


def test_only_what_is_needed_and_then_nothing(machine, server):
    project = machine.project(APP, files={"main.c": made_up.PRINT_VERSIONS})
    output = project.configure("-DCUDARedist_FETCH=12.9")
    assert 'Licence "Made-up licence": cuda_' in output
    assert packages(server) == ["cuda_cccl", "cuda_cudart", "cuda_nvcc"]
    project.build()
    assert project.run("app") == "12090 12090\n"

    server.requests.clear()
    project.configure()
    project.configure("--fresh", "-DCUDARedist_FETCH=12.9.1")
    assert server.requests == []


def test_nothing_is_fetched_unasked(machine, server):
    machine.project("find_package(CUDARedist 99)", "NONE").configure()
    assert server.requests == []


def test_a_later_call_fetches_more_of_the_same_toolkit(machine, server):
    body = "find_package(CUDARedist REQUIRED)\nfind_package(CUDARedist REQUIRED COMPONENTS nvrtc OPTIONAL_COMPONENTS cufft)"
    for name, options, env in (
        ("variable", ["-DCUDARedist_FETCH=12.9.1"], {}),
        ("env", [], {"CUDARedist_FETCH": "12.9.1"}),
    ):
        project = machine.project(body, "NONE", name=name)
        project.configure(*options, env=env)
        project.configure(env=env)
    assert packages(server) == ["cuda_cccl", "cuda_cudart", "cuda_nvcc", "cuda_nvrtc"]


def test_with_the_override(machine, mirror):
    project = machine.project(
        "find_package(CUDAToolkit REQUIRED)\nget_target_property(file CUDA::nvrtc LOCATION)"
    )
    assert "Found CUDAToolkit" in project.configure(OVERRIDE, "-DCUDARedist_FETCH=12.9.1;nvrtc")


def test_a_product_comes_in_the_toolkits_variant(machine, mirror):
    add_cudnn(mirror, "cuda11", "cuda12")
    found = machine.json("fetch", "12.9.1", "cudnn=9.14.0", "--components", "nvcc")
    assert "_cuda12-archive/lib/libcudnn.so" in found["components"]["cudnn"]["path"]
    again = machine.json("find", "--components", "nvcc,cudnn", "--root", found["view_dir"])
    assert again["root_dirs"] == found["root_dirs"]

    mirror.add_made_up_release("13.0.2", "13.0.88")
    result = machine.cudaredist("fetch", "13.0.2", "cudnn=9.14.0", status=1)
    assert (
        "cudnn 9.14.0 lists no CUDA 13 build of cudnn for linux-x86_64, only for CUDA 11 and 12."
        in result.stderr
    )
    assert "cuda 13.0.2 lists no cuda_crt." in result.stderr


@pytest.mark.parametrize(
    "saved", [lambda text: text, lambda text: "\ufeff" + text.replace("\n", "\r\n")]
)
def test_with_a_lock_file_a_changed_manifest_changes_nothing(machine, mirror, saved):
    lock = machine.folder / "cuda.lock"
    before = machine.json("fetch", "12.9.1", "--lock-file", lock)
    lock.write_bytes(saved(lock.read_text()).encode())
    locked = lock.read_bytes()
    mirror.add_made_up_release("12.9.1", "12.9.99")
    machine.cudaredist("cache", "prune")
    assert machine.json("fetch", "12.9.1", "--lock-file", lock) == before
    assert lock.read_bytes() == locked
    assert machine.json("fetch", "12.9.1")["version"] == "12.9.99"

    machine.json("fetch", "12.9.1", "nvrtc", "--lock-file", lock)
    assert [entry["version"] for entry in json.loads(lock.read_text())["archives"]] == [
        "12.9.86"
    ] * 3 + ["12.9.99"]


def test_a_shared_lock_file_gives_each_minor_its_own_variant(machine, mirror):
    mirror.add_made_up_release("12.4.1", "12.4.131")
    add_cudnn(mirror, "cuda12.0", "cuda12.9")
    for release, variant in (("12.9.1", "12.9"), ("12.4.1", "12.0")):
        found = machine.json("fetch", release, "cudnn=9.14.0", "--lock-file", "lock")
        assert f"_cuda{variant}-archive/" in found["components"]["cudnn"]["path"]


def test_an_optional_package_that_was_absent_stays_so(machine, mirror):
    body = 'find_package(CUDARedist REQUIRED OPTIONAL_COMPONENTS cufft)\nmessage("<${CUDARedist_cufft_FOUND}>")'
    project = machine.project(body, "NONE")
    options = ("--fresh", "-DCUDARedist_FETCH=12.9.1", "-DCUDARedist_LOCK_FILE=lock")
    assert "<FALSE>" in project.configure(*options)
    mirror.pack(
        "12.9.1", "libcufft", "11.4.1", lambda top: made_up.add_library(top, "cufft", "11.4")
    )
    assert "<FALSE>" in project.configure(*options)
    assert "<TRUE>" in project.configure(*options[:2])


def test_a_product_is_never_dropped_in_silence(machine, mirror):
    add_cudnn(mirror, "cuda12")
    project = machine.project("find_package(CUDARedist REQUIRED)", "NONE")
    project.configure(env={"CUDARedist_FETCH": "12.9.1"})
    assert "now points" not in project.configure(
        env={"CUDARedist_FETCH": "12.9.1", "CUDA_HOME": "/"}
    )
    assert "now points at CUDARedist_FETCH=12.9.1;cudnn=9.14.0;" in project.configure(
        env={"CUDARedist_FETCH": "12.9.1;cudnn=9.14.0"}
    )
    assert "as in cudnn=RELEASE." in project.configure("-DCUDARedist_FETCH=12.9.1;cudnn", status=1)
    result = machine.cudaredist("fetch", "12.9.1", "--components", "cudnn", status=1)
    assert "Fix: add cudnn=RELEASE to what is fetched" in result.stderr


def test_an_order_as_people_type_it(machine, mirror):
    assert machine.json("fetch", "v12.9.1", "cuda_nvrtc") == machine.json(
        "fetch", "12.9.1", "nvrtc"
    )
    result = machine.cudaredist("fetch", "12.9.1", "--mirror", "nowhere", status=1)
    assert result.stderr == f"The mirror {machine.folder}/nowhere does not exist.\n"
    assert machine.json("fetch", "12.9", "--mirror", f"file://localhost{mirror.folder}")["found"]


def test_a_file_that_is_no_lock_file_is_left_alone(machine, mirror):
    lock = write(machine.folder / "package.json", '{"name": "mine"}')
    assert (
        "this is no CUDARedist lock file"
        in machine.cudaredist("fetch", "12.9.1", "--lock-file", lock, status=1).stderr
    )
    assert lock.read_text() == '{"name": "mine"}'


def test_format_1_of_the_lock_file_and_the_cache_still_opens(machine):
    for digit, package, fill in (
        ("a", "cccl", made_up.add_cccl),
        ("b", "cudart", made_up.add_runtime),
        ("c", "nvcc", made_up.add_compiler),
    ):
        entry = machine.cache / "v1/archives" / (digit * 64)
        fill(entry / f"files/cuda_{package}-linux-x86_64-12.9.86-archive", "12.9.86")
        write(entry / "entry.txt", f"cuda_{package}\n")
        for folder in (entry, entry / "files"):
            folder.chmod(0o755)
    lock = shutil.copy(Path(__file__).with_name("lock-format-1.json"), machine.folder)
    assert machine.json("fetch", "12.9", "--lock-file", lock)["version"] == "12.9.86"


def test_credentials_reach_the_server_and_nothing_else(machine, server):
    server.login = "user:s3;cr@t"
    url = server.url.replace("//", "//user:s3%3Bcr%40t@") + "?token=t0ken"
    env = {"CUDARedist_MIRROR": url, "CUDARedist_LOCK_FILE": machine.folder / "lock"}
    project = machine.project("find_package(CUDARedist REQUIRED)", "NONE")
    server.faults["cuda_cccl"] = [503, 403]
    said = project.configure("-DCUDARedist_FETCH=12.9.1", env=env, status=1) + project.configure(
        env=env
    )
    assert "was refused (HTTP 403)" in said
    assert all(path.endswith("?token=t0ken") for path in server.requests)
    stored = b"".join(path.read_bytes() for path in machine.folder.rglob("*") if path.is_file())
    for secret in ("s3%3Bcr", "s3;cr", "t0ken", "dXNlcjpzMztjckB0"):
        assert secret not in said
        assert secret.encode() not in stored


def test_tls_is_verified(machine, mirror):
    pem = machine.folder / "server.pem"
    subject = ["-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1"]
    machine.run(
        "openssl",
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-keyout",
        pem,
        "-out",
        pem,
        *subject,
    )
    with serve(mirror.folder, pem) as server:
        fetch = ("fetch", "12.9.1", "--mirror", server.url)
        assert (
            "certificate"
            in machine.cudaredist(*fetch, status=1, env={"CMAKE_TLS_VERIFY": "0"}).stderr
        )
        assert server.requests == []
        machine.cudaredist(*fetch, env={"SSL_CERT_FILE": pem})


def test_a_proxy_is_honoured(machine, mirror, server):
    with serve(mirror.folder) as proxy:
        machine.cudaredist("fetch", "12.9.1", env={"http_proxy": proxy.url})
    assert server.requests == []
    assert proxy.requests[0] == f"{server.url}/cuda/redist/redistrib_12.9.1.json"


def test_visual_studio_gets_its_rules_with_the_compiler(machine):
    def parts(*names):
        return lambda top: made_up.lay_out("windows", top, "12.9.86", *names)

    rules = "visual_studio_integration/MSBuildExtensions/CUDA 12.9.props"
    mirror = Mirror(machine.folder / "windows-mirror")
    for package, fill in {
        "cuda_cudart": parts("runtime"),
        "cuda_nvcc": parts("compiler", "crt"),
        "cuda_cccl": parts("cccl"),
        "visual_studio_integration": lambda top: write(top / rules, ""),
    }.items():
        mirror.pack("12.9.1", package, "12.9.86", fill, platform="windows-x86_64")
    # That generator does not exist on this host, so the project only takes its name.
    body = f"""
        set(CMAKE_GENERATOR "Visual Studio 17 2022")
        find_package(CUDARedist REQUIRED COMPONENTS nvcc)
        file(COPY_FILE "${{CUDARedist_VIEW_DIR}}/extras/{rules}" "${{CMAKE_BINARY_DIR}}/rules")
    """
    project = machine.project(body, "NONE")
    options = ("-DCUDARedist_FETCH=12.9.1", "-DCUDARedist_PLATFORM=windows-x86_64")
    project.configure(*options, env={"CUDARedist_MIRROR": mirror.folder})
    assert (project.binary / "rules").exists()
