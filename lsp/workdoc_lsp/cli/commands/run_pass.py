"""`workdoc pass`, `review` and `apply`: run a backend on a plan, or apply an agent's operations."""

from difflib import unified_diff
from pathlib import Path

import click

from workdoc_grammar.markdown.text import bare, split_lines
from workdoc_lsp.agents.authors import agents_target
from workdoc_lsp.agents.setup import only_installed
from workdoc_lsp.cli.backends import backend_option, finish, settings_with, spinner
from workdoc_lsp.cli.plans import PATH, one_plan, read_standard_input
from workdoc_lsp.cli.running import run_async
from workdoc_lsp.cli.terminal import paint, safe_lines, show
from workdoc_lsp.passes.on_command import apply_reply, preview, prompt_for, run_once
from workdoc_lsp.passes.report import Report
from workdoc_lsp.review.auditing import Audit


@click.command("pass")
@click.argument("file", type=PATH)
@backend_option
@click.option(
    "--diff", is_flag=True, help="Show what the pass would change, and write nothing. A model is still called."
)
@click.option("--prompt", is_flag=True, help="Print what a model would be sent, and send nothing.")
@click.option("--again", is_flag=True, help="Call the model even if the plan is as its last pass left it.")
def agent_pass(file: Path, backend: str | None, diff: bool, prompt: bool, again: bool) -> None:
    """Run one agent pass: write up the answers, deal with the comments, and ask what follows."""
    found = one_plan(file)
    if prompt:
        show(safe_lines(prompt_for(found)))
        return
    settings = settings_with(backend).agent
    if diff:
        report = run_async(preview(found, settings, spinner))
    else:
        report = run_async(
            run_once(
                found, settings, spinner, again=again, is_backend_named=bool(backend), agents_own=agents_target(found)
            )
        )
    if diff and report.changed:
        _show_diff(file, report)
        report = report._replace(summary=f"Not written: {report.summary}")
    finish(report, err=diff)


@click.command("review")
@click.argument("file", type=PATH)
@backend_option
@click.option("--prompt", is_flag=True, help="Print what a model would be sent, and send nothing.")
@click.option("--again", is_flag=True, help="Call the model even if the plan is as its last review left it.")
def review(file: Path, backend: str | None, prompt: bool, again: bool) -> None:
    """Have a model find the decisions that a plan hides.

    It reads any plan beside the code. Choices that the plan makes silently become forks, the most costly first, and
    claims that the code belies become comments. The plan's own text stays as it is.
    """
    found = one_plan(file)
    if prompt:
        show(safe_lines(prompt_for(found, is_review=True)))
        return
    settings = settings_with(backend).agent
    finish(
        run_async(
            run_once(
                found,
                settings,
                spinner,
                again=again,
                is_review=True,
                is_backend_named=bool(backend),
                agents_own=agents_target(found),
            )
        )
    )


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
    found, reply = one_plan(file), read_standard_input()
    finish(run_async(apply_reply(found, reply, "Standard input", Audit(found, only_installed).diff_lines)))
