"""code-server with the packaged extension, in Chromium, with a home and a PATH of its own."""

import json
import os
import re
import subprocess
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlencode

import psutil
from filelock import FileLock
from playwright.sync_api import sync_playwright

from support import ROOT, WORKDOC, program
from support.vscode import VSCode
from support.waiting import PATIENCE, until

# What reaches the editor from the real environment: only what installing packages needs.
_INHERITED = re.compile(r"(UV|PIP|SSL|LC)_.*|.*_(PROXY|CA_BUNDLE|CA_CERTS)|LANG|TMPDIR", re.IGNORECASE)
_CHROMIUM_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
_SETTINGS = {
    "chat.disableAIFeatures": True,
    "editor.minimap.enabled": False,
    "extensions.autoCheckUpdates": False,
    "files.autoSave": "off",
    "files.hotExit": "off",
    "git.enabled": False,
    "security.workspace.trust.startupPrompt": "never",
    "workbench.reduceMotion": "on",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}


def build_vsix(folder):
    program("npm")
    vsix = folder / "workdoc.vsix"
    with FileLock(ROOT / ".tools" / "vsix.lock"):
        _run([program("make"), "vsix", f"VSIX={vsix}"], cwd=ROOT)
    return vsix


@contextmanager
def open_vscode(folder, *, trusted=True, has_workdoc=True, settings=None, variables=None, size=(1280, 1000), scale=1):
    """A window on `folder/project`, with no file open. `folder/bin` is the whole PATH."""
    command, chromium = _code_server(folder), program("chromium")
    vsix = build_vsix(folder)
    for name in ("project/.git", "home", "bin", "data/User", "data/Machine"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    if has_workdoc:
        (folder / "bin" / "workdoc").symlink_to(WORKDOC)
    (folder / "data/User/settings.json").write_text(json.dumps(_SETTINGS | (settings or {})))
    (folder / "data/Machine/settings.json").write_text("{}")
    environment = _environment(folder) | (variables or {})
    _run([*command, "--install-extension", vsix], env=environment)
    command += ["--auth", "none", "--bind-addr", "127.0.0.1:0", *(["--disable-workspace-trust"] if trusted else [])]

    with ExitStack() as stack:
        log = folder / "code-server.log"
        output = stack.enter_context(log.open("w"))
        process = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        stack.callback(_end, process)
        browser = stack.enter_context(sync_playwright()).chromium.launch(executable_path=chromium, args=_CHROMIUM_FLAGS)
        stack.callback(browser.close)
        page = browser.new_page(viewport={"width": size[0], "height": size[1]}, device_scale_factor=scale)
        page.set_default_timeout(PATIENCE * 1000)
        address = until(lambda: re.search(r"listening on (http://127\.0\.0\.1:\d+)/", log.read_text()))[1]
        page.goto(f"{address}/?{urlencode({'folder': folder / 'project'})}")
        page.locator(".activitybar [aria-label^=Workdoc]").first.wait_for()
        yield VSCode(page, folder, process.pid)


def _code_server(folder):
    launcher = Path(program("code-server")).resolve()
    entry = launcher.parents[1] / "share/code-server/out/node/entry.js"
    # conda-forge's launcher splits its arguments, and takes whichever Node is on PATH.
    start = [launcher.with_name("node"), entry] if entry.exists() else [launcher]
    folders = ["--user-data-dir", folder / "data", "--extensions-dir", folder / "extensions"]
    return [*start, *folders, "--disable-telemetry", "--disable-update-check"]


def _environment(folder):
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    for name in ("sh", "dirname", "readlink"):
        (folder / "bin" / name).symlink_to(program(name))
    return {
        "UV_CACHE_DIR": str(caches / "uv"),
        "PIP_CACHE_DIR": str(caches / "pip"),
        **{name: value for name, value in os.environ.items() if _INHERITED.fullmatch(name)},
        "HOME": str(folder / "home"),
        "PATH": str(folder / "bin"),
        "UV_PYTHON_DOWNLOADS": "never",
        "ANTHROPIC_BASE_URL": "http://127.0.0.1:9",
        "EXTENSIONS_GALLERY": "{}",
        "VSCODE_CLI": "1",  # Or it takes PATH from a login shell.
    }


def _run(command, **options):
    result = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert result.returncode == 0, result.stdout + result.stderr


def _end(process):
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(process.pid)
        for member in [parent, *parent.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
    process.wait()
