"""`workdoc pass` and `workdoc apply`."""

from collections.abc import Callable
from difflib import unified_diff
from pathlib import Path

import click

from workdoc_grammar.text import bare, split_lines
from workdoc_lsp.agent.backend import Backend, Request
from workdoc_lsp.agent.prompt import build_prompt
from workdoc_lsp.agent.schema import operations_in_text
from workdoc_lsp.cli.passing import backend_option, finish, run_with_backend
from workdoc_lsp.cli.plans import PATH, one_plan, read_standard_input
from workdoc_lsp.cli.running import run_async
from workdoc_lsp.cli.terminal import paint, safe_lines, show
from workdoc_lsp.passes.report import Report
from workdoc_lsp.passes.run import apply_given, pass_lock, preview_pass, require_sendable, run_pass
from workdoc_lsp.passes.target import FileTarget


@click.command("pass")
@click.argument("file", type=PATH)
@backend_option
@click.option(
    "--diff", is_flag=True, help="Show what the pass would change, and write nothing. A model is still called."
)
@click.option("--prompt", is_flag=True, help="Print what a model would be sent, and send nothing.")
@click.option("--again", is_flag=True, help="Call the model even if the plan is as its last pass left it.")
def agent_pass(file: Path, backend: str | None, diff: bool, prompt: bool, again: bool) -> None:
    """Run one agent pass: write up the answers, and ask what follows."""
    found = one_plan(file)
    target = FileTarget(file, found.plan.dialect)

    async def show_prompt() -> None:
        require_sendable(target, found.project)
        show(safe_lines(build_prompt(Request(found.plan, target.name, found.project)).as_one_text))

    if prompt:
        run_async(show_prompt)
        return

    async def run(chosen: Backend, on_progress: Callable[[str], None]) -> Report:
        if diff:
            return await preview_pass(target, chosen, Request(found.plan, target.name, found.project, on_progress))
        async with pass_lock(target, wait=False):
            request = Request(await target.read(), target.name, found.project, on_progress)
            return await run_pass(target, chosen, request, again=again)

    report = run_with_backend(backend, run)
    if diff and report.changed:
        _show_diff(file, report)
        report = report._replace(summary=f"Not written: {report.summary}")
    finish(report, err=diff)


def _show_diff(path: Path, report: Report) -> None:
    before, after = ([bare(line) for line in split_lines(plan.text)] for plan in (report.before, report.after))
    for line in unified_diff(before, after, str(path), str(path), lineterm=""):
        show(paint(line, fg={"+": "green", "-": "red", "@": "cyan"}.get(line[:1])))


@click.command("apply")
@click.argument("file", type=PATH)
def apply(file: Path) -> None:
    """Apply operations from standard input.

    The input is {"operations": [...]}, as a model replies to `workdoc pass --prompt`. An operation that is refused
    is reported, and the others still apply.
    """
    target = FileTarget(file, one_plan(file).plan.dialect)
    given = read_standard_input()
    finish(run_async(lambda: apply_given(target, operations_in_text(given, "Standard input"))))
