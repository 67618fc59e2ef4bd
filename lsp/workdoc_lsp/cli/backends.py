"""Helpers for the commands that run a backend: the `--backend` option, a spinner, and printing the report."""

import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import NoReturn

import click

from workdoc_lsp.cli.terminal import FAILED, complain, safe, show
from workdoc_lsp.passes.report import Report
from workdoc_lsp.store.settings import BACKENDS, Settings, load_settings

backend_option = click.option(
    "--backend", type=click.Choice(BACKENDS, case_sensitive=False), help="Use this in place of agent.backend."
)


def settings_with(backend: str | None) -> Settings:
    settings = load_settings({"agent": {"backend": backend}}, "--backend")
    for warning in settings.warnings:
        complain(warning)
    return settings


@asynccontextmanager
async def spinner(destination: str | None) -> AsyncIterator[Callable[[str], None]]:
    if not destination or not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status(Text(safe(f"Sending to {destination}"))) as status:
        yield lambda message: status.update(Text(safe(f"{message}…")))


def finish(report: Report, *, err: bool = False) -> NoReturn:
    show(safe(report.summary), err=err)
    for line in report.advice.splitlines():
        show(safe(line), err=True)
    for problem in (*report.warnings, *report.refusals):
        complain(problem)
    raise click.exceptions.Exit(FAILED if report.refusals else 0)
