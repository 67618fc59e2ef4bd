"""What the commands that run a backend share: choosing it, showing progress, and reporting."""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn, TypeVar

import click

from workdoc_lsp.agent.backend import Backend, PassError
from workdoc_lsp.agent.selection import choose_backend
from workdoc_lsp.cli.terminal import FAILED, complain, safe, show
from workdoc_lsp.passes.report import Report
from workdoc_lsp.workspace.processes import ending_signals
from workdoc_lsp.workspace.settings import BACKENDS, Settings, load_settings

T = TypeVar("T")

backend_option = click.option("--backend", type=click.Choice(BACKENDS), help="Use this in place of agent.backend.")


def settings_with(backend: str | None) -> Settings:
    settings = load_settings({"agent": {"backend": backend}}, "--backend")
    for warning in settings.warnings:
        complain(warning)
    return settings


def run_async(work: Callable[[], Awaitable[T]]) -> T:
    """Ctrl-C and a polite kill both cancel the work, which ends any program that it started."""

    async def cancellable() -> T:
        task = asyncio.ensure_future(work())
        with suppress(NotImplementedError):  # Windows
            for number in ending_signals():
                asyncio.get_running_loop().add_signal_handler(number, task.cancel)
        return await task

    try:
        return asyncio.run(cancellable())
    except (KeyboardInterrupt, asyncio.CancelledError):
        complain("cancelled.")
    except PassError as error:
        complain(str(error))
    raise click.exceptions.Exit(FAILED)


def run_with_backend(name: str | None, work: Callable[[Backend, Callable[[str], None]], Awaitable[Report]]) -> Report:
    settings = settings_with(name).agent

    async def run() -> Report:
        backend = choose_backend(settings)
        with _progress(backend) as on_progress:
            return await work(backend, on_progress)

    return run_async(run)


@contextmanager
def _progress(backend: Backend) -> Iterator[Callable[[str], None]]:
    if not backend.destination or not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status(Text(f"Sending to {backend.destination}")) as status:
        yield lambda message: status.update(Text(safe(f"{message}…")))


def finish(report: Report, *, err: bool = False) -> NoReturn:
    show(safe(report.summary), err=err)
    if report.advice:
        show(safe(report.advice), err=True)
    for refusal in report.refusals:
        complain(refusal)
    raise click.exceptions.Exit(FAILED if report.refusals else 0)
