"""`workdoc new`: creates a plan for a task."""

from pathlib import Path

import click

from workdoc_lsp.cli.backends import backend_option, finish, settings_with, spinner
from workdoc_lsp.cli.plans import PATH, finder
from workdoc_lsp.cli.running import run_async
from workdoc_lsp.cli.terminal import safe, safe_lines, show
from workdoc_lsp.memory.finding_plans import STDIN
from workdoc_lsp.passes.new_plan import drafting_prompt, new_plan


@click.command("new")
@click.argument("file", type=PATH, required=False)
@click.option("--task", required=True, help="What the work is, in your own words.")
@backend_option
@click.option(
    "--prompt", is_flag=True, help="Write only the task, and print the drafting prompt. Its reply is for `apply`."
)
def new(file: Path | None, task: str, backend: str | None, prompt: bool) -> None:
    """Start a workdoc for a task.

    A model explores the project and drafts the goal, invariants and forks. With no model you get a skeleton.
    Without FILE, the name comes from the task. No file is ever overwritten.
    """
    if file == STDIN:
        raise click.UsageError("FILE must be the name of a file, not -.")
    project = finder().project_of(file) if file else finder().project_in(Path())
    if prompt:
        path, text = drafting_prompt(task, project, file)
        show(safe_lines(text))
        show(safe(f"Started {path}. Give the model's reply to `workdoc apply`."), err=True)
        return
    _, report = run_async(new_plan(task, project, settings_with(backend).agent, spinner, file))
    finish(report)
