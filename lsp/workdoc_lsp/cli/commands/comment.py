"""`workdoc comment`: starts, continues or closes a comment thread."""

from pathlib import Path

import click

from workdoc_lsp.agents.authors import AuthoredTarget
from workdoc_lsp.cli.plans import PATH, one_plan
from workdoc_lsp.cli.running import run_async
from workdoc_lsp.cli.terminal import safe, show
from workdoc_lsp.editing import commenting
from workdoc_lsp.memory.finding_plans import reread
from workdoc_lsp.review.code_comments import comment_on_code
from workdoc_lsp.review.rounds import note_round


@click.command("comment")
@click.argument("file", type=PATH)
@click.argument("text", required=False, default="")
@click.option("--line", type=click.IntRange(1), metavar="N", help="Comment on the block at this line.")
@click.option("--on", "quote", metavar="QUOTE", help="Comment on these words, which must occur once.")
@click.option("--at", "place", metavar="PATH:LINE", help="Comment on this line of the work.")
@click.option("--thread", metavar="REF", help="Go on with a thread, by its ref from `workdoc status --format json`.")
@click.option("--close", is_flag=True, help="With --thread: close it. TEXT is then optional.")
def comment(
    file: Path, text: str, line: int | None, quote: str | None, place: str | None, thread: str | None, close: bool
) -> None:
    """Add the human's comment to any plan.

    It waits for the next pass, which answers it and makes any change that it asks for. A comment on the work waits
    for the coding agent, and holds only `gate --done`.
    """
    if [line, quote, place, thread].count(None) != 3:
        raise click.UsageError("Say where, with one of --line, --on, --at and --thread.")
    if close and thread is None:
        raise click.UsageError("--close goes with --thread.")
    if not text.strip() and not close:
        raise click.UsageError("The comment is empty. Put TEXT in quotes.")
    target = AuthoredTarget(found := one_plan(file))
    if place is not None:
        path, _, number = place.rpartition(":")
        if not path or not number.isdecimal():
            raise click.UsageError("Give --at as PATH:LINE, such as src/app.py:12.")
        added = run_async(comment_on_code(target, found, Path(path), int(number), text))
    elif thread is None:
        added = run_async(commenting.comment(target, text, line=line and line - 1, on=quote))
    else:
        added = run_async(commenting.continue_thread(target, thread, text, close=close))
    note_round(reread(found).as_last_worked_on())
    state = "is closed" if close else "waits for the agent" if added.at else "waits for the agent, or `workdoc pass`"
    show(safe(f"Comment {added.ref}, on line {added.line + 1} of the plan, {state}."))
