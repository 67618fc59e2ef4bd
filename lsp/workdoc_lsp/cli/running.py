"""Runs a command's async work, so that Ctrl-C cancels it cleanly."""

from collections.abc import Awaitable
from typing import TypeVar

import click

from workdoc_lsp.cli.terminal import FAILED, complain
from workdoc_lsp.store.processes import run_until_ended

T = TypeVar("T")


def run_async(work: Awaitable[T]) -> T:
    try:
        return run_until_ended(work)
    except KeyboardInterrupt:
        complain("cancelled.")
    raise click.exceptions.Exit(FAILED)
