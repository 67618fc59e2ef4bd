"""Turns a command's path arguments and standard input into plans."""

import sys
from pathlib import Path

import click

from workdoc_lsp.cli.terminal import complain
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.memory.finding_plans import Finder, Found, projects_from_here
from workdoc_lsp.store.files import MAX_FILE_BYTES, decode

PATH = click.Path(path_type=Path, readable=False, allow_dash=True)


def finder(*, spares_plans: bool = False) -> Finder:
    return Finder(projects_from_here(), complain, spares_plans=spares_plans)


def one_plan(path: Path) -> Found:
    return finder().one_plan(path)


def read_standard_input() -> str:
    try:
        return decode(Path("standard input"), sys.stdin.buffer.read(MAX_FILE_BYTES + 1))
    except OSError as error:
        raise WorkspaceError(f"standard input: closed, or not readable ({error.strerror})") from error
