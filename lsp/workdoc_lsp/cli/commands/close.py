"""`workdoc close`: accepts the work of plans, and ends them."""

from pathlib import Path

import click

from workdoc_lsp.agents.authors import AuthoredTarget
from workdoc_lsp.agents.setup import only_installed
from workdoc_lsp.cli.plans import PATH, one_plan
from workdoc_lsp.cli.running import run_async
from workdoc_lsp.cli.terminal import FAILED, safe, show
from workdoc_lsp.gate.closing import close
from workdoc_lsp.memory.indexing import remember


@click.command("close")
@click.argument("files", nargs=-1, required=True, type=PATH, metavar="FILE...")
@click.option(
    "--anyway", metavar="WHY", help="Accept it though the gate would not continue, and record what is waived."
)
@click.pass_context
def close_plans(context: click.Context, files: tuple[Path, ...], anyway: str | None) -> None:
    """Accept the work, and end the plan.

    This is the human's command: an agent must not run it. It is refused, with exit code 1, unless `gate --done` would
    continue. The work of a dormant plan is accepted as it was finished.
    """
    if anyway is not None and not anyway.strip():
        raise click.UsageError("Say why, for whoever reads the plan later.")
    is_refused = False
    for found in [one_plan(file).as_last_worked_on() for file in files]:
        objections = run_async(close(found, AuthoredTarget(found), only_installed, anyway or ""))
        if objections and not anyway:
            is_refused = True
            show(safe(f"{found.path} is not closed, because the gate says:"))
        else:
            show(safe(f"{found.path} is closed{', with this waived:' if objections else '.'}"))
        for reason in objections:
            show(safe(f"- {reason}"))
        if objections and not anyway:
            show("Have the agent finish that, or accept the work as it is with `--anyway WHY`.")
        remember(found.project)
    context.exit(FAILED if is_refused else 0)
