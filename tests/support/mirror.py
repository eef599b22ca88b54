"""A mirror of NVIDIA's layout in a folder, and a server for it on loopback that can misbehave."""

import base64
import collections
import contextlib
import hashlib
import http.server
import json
import re
import shutil
import ssl
import subprocess
import threading
import time
from urllib.parse import unquote, urlsplit

from . import made_up
from .machine import write


class Mirror:
    def __init__(self, folder):
        self.folder = folder

    def manifest_path(self, label, product="cuda"):
        return self.folder / product / "redist" / f"redistrib_{label}.json"

    def publish(
        self,
        label,
        package,
        version,
        file,
        product="cuda",
        platform="linux-x86_64",
        variant=None,
    ):
        """Lists the archive `file` in a manifest, and returns where it now lies."""
        manifest = self.manifest_path(label, product)
        relative = f"{package}/{platform}/{file.name}"
        target = manifest.parent / relative
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(file, target)
        record = {
            "relative_path": relative,
            "sha256": hashlib.sha256(target.read_bytes()).hexdigest(),
            "size": str(target.stat().st_size),
        }
        document = (
            json.loads(manifest.read_text()) if manifest.exists() else {"release_label": label}
        )
        entry = document.setdefault(package, {"license": "Made-up licence"})
        entry["version"] = version
        entry[platform] = entry.get(platform, {}) | {variant: record} if variant else record
        manifest.write_text(json.dumps(document, indent=1))
        return target

    def pack(self, label, package, version, fill, **where):
        """Makes an archive of what `fill` puts into its top folder."""
        suffix = f"_{where['variant']}" if where.get("variant") else ""
        name = f"{package}-{where.get('platform', 'linux-x86_64')}-{version}{suffix}-archive"
        top = self.folder / "unpacked" / name
        write(top / "LICENSE", "Made up.")
        fill(top)
        file = top.with_name(name + ".tar.xz")
        subprocess.run(["tar", "-C", top.parent, "-I", "xz -0 -T0", "-cf", file, name], check=True)
        shutil.rmtree(top)
        return self.publish(label, package, version, file, **where)

    def add_made_up_release(self, label="12.9.1", version="12.9.86"):
        for package, fill in {
            "cuda_cudart": lambda top: made_up.add_runtime(top, version),
            "cuda_nvcc": lambda top: made_up.add_compiler(top, version),
            "cuda_cccl": lambda top: made_up.add_cccl(top, version),
            "cuda_nvrtc": lambda top: made_up.add_library(top, "nvrtc", version),
        }.items():
            self.pack(label, package, version, fill)
        return self

    def archive(self, package):
        return next(self.folder.glob(f"*/redist/{package}/*/*"))


class _Handler(http.server.BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        server = self.server
        path = unquote(urlsplit(self.path).path)
        server.requests.append(self.path)
        file = server.folder / path.lstrip("/")
        fault = next(
            (faults.pop(0) for key, faults in server.faults.items() if key in path and faults),
            None,
        )
        if (
            server.login
            and self.headers["Authorization"]
            != "Basic " + base64.b64encode(server.login.encode()).decode()
        ):
            fault = 401
        if isinstance(fault, int) or not file.is_file():
            self.send_error(fault or 404)
            return

        first, last = 0, file.stat().st_size - 1
        wanted = server.ranges and re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers["Range"] or "")
        self.send_response(206 if wanted else 200)
        if wanted:
            first, last = int(wanted[1]), min(int(wanted[2]), last)
            self.send_header("Content-Range", f"bytes {first}-{last}/{file.stat().st_size}")
        self.send_header("Content-Length", str(last - first + 1))
        self.end_headers()
        with file.open("rb") as stream, contextlib.suppress(OSError):
            stream.seek(first)
            self.send(stream, (last - first + 1) // (2 if fault else 1))
            if fault == "stall":
                server.closing.wait(60)

    def send(self, stream, count):
        start, sent = time.monotonic(), 0
        while sent < count:
            written = self.wfile.write(stream.read(min(count - sent, 65536)))
            sent += written
            self.server.sent += written
            if self.server.rate:
                time.sleep(max(0, start + sent / self.server.rate - time.monotonic()))


class _Server(http.server.ThreadingHTTPServer):
    request_queue_size = 128


@contextlib.contextmanager
def serve(folder, certificate=None):
    """`faults` maps a part of a path to what its next requests get: a status, "cut" or "stall"."""
    server = _Server(("127.0.0.1", 0), _Handler)
    server.folder, server.requests, server.faults = (
        folder,
        [],
        collections.defaultdict(list),
    )
    server.login, server.rate, server.ranges, server.closing = (
        None,
        None,
        True,
        threading.Event(),
    )
    server.sent = 0
    if certificate:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate)
        server.socket = context.wrap_socket(server.socket, server_side=True)
    server.url = f"{'https' if certificate else 'http'}://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield server
    finally:
        server.closing.set()
        server.shutdown()
        server.server_close()
