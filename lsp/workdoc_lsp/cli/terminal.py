"""Terminal output and exit codes. Colour goes only to a terminal, and control characters in text are replaced."""

import json
import os
import re
from typing import Any

import click

FAILED = 1
UNREADABLE = 2
INTERNAL = 4
VERDICTS = {"continue": (0, "green"), "ask": (1, "yellow"), "stop": (3, "red")}
"""The exit code and colour of each verdict of the gate."""

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def safe(text: str) -> str:
    """Text made safe to print on one line. A line end in a file name could forge a finding or a GitHub command."""
    return safe_lines(text).replace("\n", "\\n")


def safe_lines(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


def paint(text: str, **style: Any) -> str:
    return click.style(safe(text), **style)


def show(line: str = "", *, err: bool = False) -> None:
    """Prints text that came through `safe` or `paint`."""
    click.echo(line, err=err, color=False if os.environ.get("NO_COLOR") else None)


def show_paged(text: str) -> None:
    """Like `show`, through the user's pager where there is a terminal."""
    click.echo_via_pager(text, color=False if os.environ.get("NO_COLOR") else None)


def complain(message: str) -> None:
    show(f"{paint('workdoc:', fg='red', bold=True)} {safe(message)}", err=True)


def show_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2))
