"""`workdoc gate` and `drift`: say whether work may go on, and where it has strayed from the plan."""

from pathlib import Path

import click

from workdoc_grammar.markdown.text import counted
from workdoc_lsp.agents.setup import only_installed
from workdoc_lsp.cli.plans import PATH, one_plan
from workdoc_lsp.cli.terminal import FAILED, VERDICTS, paint, safe, show
from workdoc_lsp.gate.asking import ask_gate, measure_drift


@click.command("gate")
@click.argument("file", type=PATH)
@click.option("--step", "number", metavar="N", help="Ask about this step, in place of the next one.")
@click.option("--done", is_flag=True, help="Ask whether the work may be called done.")
@click.pass_context
def gate(context: click.Context, file: Path, number: str | None, done: bool) -> None:
    """Say whether the work may go on.

    Prints continue (exit code 0), ask (1) or stop (3), and then the reasons.
    """
    if number and done:
        raise click.UsageError("Give --step or --done, not both.")
    found = one_plan(file)
    ruling = ask_gate(found, only_installed, number, done=done)
    code, colour = VERDICTS[ruling.verdict]
    show(paint(ruling.verdict, fg=colour, bold=True))
    for reason in ruling.reasons:
        show(safe(f"- {reason}"))
    if (last := found.as_last_worked_on().workplace.root) != found.workplace.root:
        show(safe(f"- This is about the code here. The work was last done in the worktree {last}: ask there."))
    context.exit(code)


@click.command("drift")
@click.argument("file", type=PATH)
@click.option("--base", metavar="REF", help="Compare with this commit, in place of where the work began.")
@click.pass_context
def drift(context: click.Context, file: Path, base: str | None) -> None:
    """Compare what git says changed with what the plan said would."""
    changes, drifted = measure_drift(one_plan(file), only_installed, base)
    groups = {
        "Changed though listed as unchanged": drifted.forbidden,
        "Changed but not planned": drifted.unplanned,
        "Done but not changed": drifted.untouched,
        "Changed the wrong way": drifted.contrary,
        "Could not be checked": drifted.doubts,
    }
    for title, names in groups.items():
        if names:
            show("\n  ".join([paint(f"{title}:", bold=True), *map(safe, names)]))
    lead = "" if any(drifted) else "No drift: "
    show(safe(f"{lead}{counted(len(changes.changed), 'file')} changed since {changes.since}."))
    context.exit(FAILED if any(drifted) else 0)
