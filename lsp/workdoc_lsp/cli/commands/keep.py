"""`workdoc keep`: moves a plan of plan mode into its project."""

from pathlib import Path

import click

from workdoc_lsp.agents.keeping import is_ignored, keep_in_project
from workdoc_lsp.cli.plans import PATH, one_plan
from workdoc_lsp.cli.terminal import complain, safe, show


@click.command("keep")
@click.argument("file", type=PATH)
@click.argument("destination", type=PATH, required=False)
def keep(file: Path, destination: Path | None) -> None:
    """Move an approved plan of plan mode into the project.

    It can then be committed with its work. Its approval, its records and its agent's tie go with it. With no
    DESTINATION it is named after its title.
    """
    found = one_plan(file)
    new = keep_in_project(found, destination)
    show(safe(f"The plan is now {new}."))
    if is_ignored(new, found.workplace):
        complain("git ignores it there. `git add --force` commits it all the same.")
