"""`workdoc new`."""

from pathlib import Path

import click

from workdoc_lsp.cli.passing import backend_option, finish, run_with_backend
from workdoc_lsp.cli.plans import PATH, STDIN, announced, root_of
from workdoc_lsp.passes.drafting import draft_plan, name_for
from workdoc_lsp.workspace.project import load_project


@click.command("new")
@click.argument("file", type=PATH, required=False)
@click.option("--task", required=True, help="What the work is, in your own words.")
@backend_option
def new(file: Path | None, task: str, backend: str | None) -> None:
    """Start a workdoc for a task.

    A model explores the project and drafts the goal, invariants and forks. With no model you get a skeleton.
    Without FILE, the name comes from the task. No file is ever overwritten.
    """
    if not any(letter.isalnum() for letter in task):
        raise click.UsageError("--task is empty. Say what the work is.")
    if any("\ud800" <= letter <= "\udfff" for letter in task):
        raise click.UsageError("--task is not UTF-8 text.")
    if file == STDIN:
        raise click.UsageError("FILE must be the name of a file, not -.")
    project = announced(load_project(root_of(file.parent if file else Path())))
    path = file or name_for(task, project)
    if not file and not project.holds(path.parent):
        raise click.UsageError(f"{path} leads outside the project. Give FILE, or change new-name.")
    finish(run_with_backend(backend, lambda chosen, on_progress: draft_plan(path, task, chosen, project, on_progress)))
