"""Runs slow work so that it can be interrupted."""

import asyncio
from collections.abc import Awaitable
from typing import TypeVar

import click

from workdoc_lsp.cli.terminal import FAILED, complain
from workdoc_lsp.workspace.processes import on_ending_signals

T = TypeVar("T")


def run_async(work: Awaitable[T]) -> T:
    """Ctrl-C and a polite kill both cancel the work, which ends any program that it started."""

    async def cancellable() -> T:
        task = asyncio.ensure_future(work)
        on_ending_signals(task.cancel)
        return await task

    try:
        return asyncio.run(cancellable())
    except (KeyboardInterrupt, asyncio.CancelledError):
        complain("cancelled.")
    raise click.exceptions.Exit(FAILED)
