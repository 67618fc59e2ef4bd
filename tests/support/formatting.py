"""The real formatters. `make test` installs those that need Node, if it is there."""

import subprocess
import sys
from pathlib import Path

from support import program

_NODE_BIN = Path(__file__).parents[1] / "formatters" / "node_modules" / ".bin"
FORMATTERS = {
    "prettier": ["prettier", "--write"],
    "prettier-wrapping": ["prettier", "--write", "--prose-wrap=always", "--print-width=60"],
    "prettier-unwrapping": ["prettier", "--write", "--prose-wrap=never"],
    "mdformat": ["mdformat"],
    "mdformat-wrapping": ["mdformat", "--wrap=72"],
    "mdformat-unwrapping": ["mdformat", "--wrap=no"],
    "markdownlint": ["markdownlint", "--fix"],
}


def formatted(name, texts, folder):
    """Each text as that formatter leaves it."""
    tool, *options = FORMATTERS[name]
    start = [sys.executable, "-m", tool] if tool == "mdformat" else [program("node"), program(str(_NODE_BIN / tool))]
    paths = [folder / f"{index}.md" for index in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text, "utf-8")
    done = subprocess.run([*start, *options, *(path.name for path in paths)], cwd=folder, capture_output=True)
    assert done.returncode in (0, tool == "markdownlint"), done.stderr  # It reports what it cannot fix.
    return [path.read_text("utf-8") for path in paths]
