"""`workdoc audit`: has a model compare the work with the plan."""

from pathlib import Path

import click

from workdoc_lsp.agents.authors import is_agents_command
from workdoc_lsp.agents.setup import only_installed
from workdoc_lsp.cli.backends import backend_option, settings_with, spinner
from workdoc_lsp.cli.plans import PATH, one_plan
from workdoc_lsp.cli.running import run_async
from workdoc_lsp.cli.terminal import FAILED, complain, safe, safe_lines, show
from workdoc_lsp.review.auditing import Audit, as_prompt, run_audit


@click.command("audit")
@click.argument("file", type=PATH)
@backend_option
@click.option("--prompt", is_flag=True, help="Print what a model would be sent, and send nothing.")
@click.option("--part", type=click.IntRange(1), metavar="N", help="Only this part of a diff too large for one prompt.")
@click.option("--yes", is_flag=True, help="Send every part, where the diff needs several calls.")
@click.pass_context
def audit(
    context: click.Context, file: Path, backend: str | None, part: int | None, *, prompt: bool, yes: bool
) -> None:
    """Have a model find where the work departs from the plan.

    Each departure becomes a thread, with the plan's words and the place in the code. With no model, give the output of
    --prompt to a fresh agent, and its reply to `workdoc apply`.
    """
    found, settings = one_plan(file), settings_with(backend).agent
    work = Audit(found, only_installed)
    requests = work.requests(settings)
    if part and part > len(requests):
        raise click.UsageError(f"There is no part {part}: the last is {len(requests)}.")
    if work.left_out:
        complain(work.left_out)
    if prompt:
        show(safe_lines(as_prompt(requests[(part or 1) - 1])))
        if len(requests) > 1:
            complain(f"That is part {part or 1} of {len(requests)}. Get each of the others with --part N.")
        return
    if is_agents_command() and not backend:
        raise click.UsageError("Give the output of --prompt to a fresh subagent, and its reply to `workdoc apply`.")
    if len(requests) > 1 and not (part or yes):
        raise click.UsageError(f"The diff needs {len(requests)} calls to the model. Add --yes to make them.")

    async def run() -> bool:
        is_refused = False
        async for report in run_audit(found, [requests[part - 1]] if part else requests, settings, spinner):
            show(safe(report.summary))
            for problem in (*report.warnings, *report.refusals):
                complain(problem)
            is_refused |= bool(report.refusals)
        return is_refused

    context.exit(FAILED if run_async(run()) else 0)
