"""What the commands that run a backend share: choosing it, showing progress, and reporting."""

import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

import click

from workdoc_lsp.agent.backend import Backend
from workdoc_lsp.agent.selection import choose_backend
from workdoc_lsp.cli.running import run_async
from workdoc_lsp.cli.terminal import FAILED, complain, safe, show
from workdoc_lsp.passes.report import Report
from workdoc_lsp.workspace.settings import BACKENDS, Settings, load_settings

backend_option = click.option("--backend", type=click.Choice(BACKENDS), help="Use this in place of agent.backend.")


def settings_with(backend: str | None) -> Settings:
    settings = load_settings({"agent": {"backend": backend}}, "--backend")
    for warning in settings.warnings:
        complain(warning)
    return settings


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

    with Console(stderr=True).status(Text(safe(f"Sending to {backend.destination}"))) as status:
        yield lambda message: status.update(Text(safe(f"{message}…")))


def finish(report: Report, *, err: bool = False) -> NoReturn:
    show(safe(report.summary), err=err)
    if report.advice:
        show(safe(report.advice), err=True)
    for refusal in report.refusals:
        complain(refusal)
    raise click.exceptions.Exit(FAILED if report.refusals else 0)
