"""`workdoc pass`."""

import asyncio
from difflib import unified_diff
from pathlib import Path

import click

from workdoc_grammar.text import bare, split_lines
from workdoc_lsp.agent.backend import Backend, PassError
from workdoc_lsp.agent.selection import choose_backend
from workdoc_lsp.cli.plans import PATH, Found, one_plan
from workdoc_lsp.cli.terminal import FAILED, complain, paint, safe, show
from workdoc_lsp.passes.report import Report
from workdoc_lsp.passes.run import pass_lock, preview_pass, run_pass
from workdoc_lsp.passes.target import FileTarget
from workdoc_lsp.workspace.settings import BACKENDS, load_settings


@click.command("pass")
@click.argument("file", type=PATH)
@click.option("--backend", type=click.Choice(BACKENDS), help="Use this backend in place of agent.backend.")
@click.option("--diff", is_flag=True, help="Show what the pass would change, and write nothing.")
@click.pass_context
def agent_pass(context: click.Context, file: Path, backend: str | None, diff: bool) -> None:
    """Run one agent pass: write up the answers, and ask what follows."""
    found = one_plan(file)
    settings = load_settings({"agent": {"backend": backend}}, "--backend")
    for warning in settings.warnings:
        complain(warning)
    try:
        report = asyncio.run(_run(found, choose_backend(settings.agent), diff))
    except PassError as error:
        complain(str(error))
        context.exit(FAILED)
    if diff:
        _show_diff(file, report)
    show(safe(("Not written: " if diff and report.changed else "") + report.summary), err=diff)
    for refusal in report.refusals:
        complain(refusal)
    context.exit(FAILED if report.refusals else 0)


async def _run(found: Found, backend: Backend, diff: bool) -> Report:
    target = FileTarget(found.path)
    if diff:
        return await preview_pass(target, backend, found.project, lambda _: None)
    async with pass_lock(target, wait=False):
        return await run_pass(target, await target.read(), backend, found.project, lambda _: None)


def _show_diff(path: Path, report: Report) -> None:
    before, after = ([bare(line) for line in split_lines(plan.text)] for plan in (report.before, report.after))
    for line in unified_diff(before, after, str(path), str(path), lineterm=""):
        show(paint(line, fg={"+": "green", "-": "red", "@": "cyan"}.get(line[:1])))
