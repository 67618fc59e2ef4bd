"""A package index with uv, and uv's list of Pythons, on the loopback. Both are packed from this machine's own."""

import hashlib
import json
import platform
import re
import sys
import sysconfig
import tarfile
import threading
import zipfile
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from support import ROOT, program


@contextmanager
def downloads(folder):
    """Yields the environment that leads the extension and uv there. Libraries still come from uv's own index."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        address = f"http://127.0.0.1:{server.server_port}"
        _pack_uv(folder)
        _pack_python(folder, address)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield {
                "PIP_INDEX_URL": f"{address}/simple/",
                "UV_PYTHON_DOWNLOADS": "automatic",
                "UV_PYTHON_DOWNLOADS_JSON_URL": f"{address}/pythons.json",
            }
        finally:
            server.shutdown()


def _digest(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _pack_uv(folder):
    version = re.search(r'VERSION = "(.*)"', (ROOT / "editors/vscode/src/uvDownload.ts").read_text("utf-8"))[1]
    wheel = folder / f"uv-{version}-py3-none-musllinux_1_1_{platform.machine()}.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.write(program("uv"), f"uv-{version}.data/scripts/uv")
    (folder / "simple/uv").mkdir(parents=True)
    links = ["uv-0.1.0-py3-none-win_amd64.whl#sha256=0", f"{wheel.name}#sha256={_digest(wheel)}"]
    (folder / "simple/uv/index.html").write_text("".join(f'<a href="../../{link}">uv</a>' for link in links))


def _pack_python(folder, address):
    major, minor, patch = sys.version_info[:3]
    unneeded = {"test", "site-packages", "__pycache__", "idlelib", "ensurepip"}
    with tarfile.open(packed := folder / "python.tar.gz", "w:gz", compresslevel=1) as archive:
        archive.add(Path(sys.executable).resolve(), f"python/bin/python{major}.{minor}")
        archive.add(
            sysconfig.get_path("stdlib"),
            f"python/lib/python{major}.{minor}",
            filter=lambda member: None if Path(member.name).name in unneeded or member.name.endswith(".a") else member,
        )
    python = {
        "name": "cpython",
        "major": major,
        "minor": minor,
        "patch": patch,
        "prerelease": "",
        "variant": None,
        "os": "linux",
        "libc": "gnu",
        "arch": {"family": platform.machine(), "variant": None},
        "url": f"{address}/{packed.name}",
        "sha256": _digest(packed),
    }
    (folder / "pythons.json").write_text(json.dumps({"ours": python}))
