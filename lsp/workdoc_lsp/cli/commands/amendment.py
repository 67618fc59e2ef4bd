"""`workdoc amendment`: shows what an agent asks to change in the terms, and accepts or declines it."""

import sys
from pathlib import Path

import click

from workdoc_grammar.errors import require
from workdoc_grammar.queries.amendments import proposed
from workdoc_grammar.queries.asked import asked_in
from workdoc_lsp.agents.authors import AuthoredTarget, is_agents_command
from workdoc_lsp.cli.plans import PATH, one_plan
from workdoc_lsp.cli.running import run_async
from workdoc_lsp.cli.terminal import FAILED, paint, safe, show
from workdoc_lsp.gate.verdicts import accept_amendment, decline_amendment


@click.command("amendment")
@click.argument("file", type=PATH)
@click.argument("ref", required=False)
@click.option("--accept", is_flag=True, help="Make the change, and sign it.")
@click.option("--decline", "is_declined", is_flag=True, help="Keep the terms as they are.")
@click.option("--why", default="", metavar="TEXT", help="With --decline: a word for the agent.")
@click.option("--yes", is_flag=True, help="Print the amendment, and accept it without asking.")
def amendment(file: Path, ref: str | None, why: str, *, accept: bool, is_declined: bool, yes: bool) -> None:
    """Show, accept or decline an agent's amendment.

    Accepting and declining are the human's: an agent must not do either. REF is needed where several wait.
    """
    if (accept and is_declined) or (why and not is_declined):
        raise click.UsageError("Give --accept, or --decline with or without --why.")
    found = one_plan(file)
    waiting = [each for each in proposed(found.plan) if ref in (None, each.ref)]
    for each in waiting:
        show(f"{paint(f'Amendment {each.ref}', bold=True)}{safe(f', on line {each.line + 1}: {each.said[0].text}')}")
        for change in each.changes:
            show(safe(f"- {change.as_item}"))
    if not (accept or is_declined):
        if not waiting:
            show("No amendment waits.")
        return
    require(waiting, f"no amendment {f'{ref} ' if ref else ''}waits")
    require(len(waiting) == 1, "several amendments wait; give the ref of one")
    target, asked = AuthoredTarget(found), asked_in(found.plan)[waiting[0]]
    if is_declined:
        run_async(decline_amendment(target, asked, why))
        show("Declined.")
        return
    if not yes and sys.stdin.isatty() and not click.confirm("Accept?", default=True):
        raise click.exceptions.Exit(FAILED)
    is_signed = run_async(accept_amendment(target, found.workplace, asked, was_shown=not is_agents_command()))
    show("Accepted and signed." if is_signed else "Accepted. The plan still needs your approval.")
