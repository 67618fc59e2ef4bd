"""`workdoc answer`, `accept` and `reopen`: answer or reopen forks from the command line."""

from pathlib import Path

import click

from workdoc_grammar.markdown.text import listed, sentence_case
from workdoc_lsp.agents.authors import AuthoredTarget
from workdoc_lsp.cli.plans import PATH, one_plan
from workdoc_lsp.cli.running import run_async
from workdoc_lsp.cli.terminal import safe, show
from workdoc_lsp.editing import answering


@click.command("answer")
@click.argument("file", type=PATH)
@click.argument("words", nargs=-1, required=True, metavar="N TEXT")
@click.option("--resolution", metavar="TEXT", help="Also settle the fork, with this write-up.")
@click.option(
    "--choice", metavar="LETTER", help="The option that the resolution picks, where TEXT does not plainly say."
)
@click.option(
    "--new", "title", metavar="TITLE", help="In place of N: record a decision that had no fork, as a settled one."
)
def answer(file: Path, words: tuple[str, ...], resolution: str | None, choice: str | None, title: str | None) -> None:
    """Put the human's own words, as from chat, into fork N.

    TEXT is added below whatever the Input holds. N is a number, or a ref from `workdoc status --format json`,
    which also names a question in another tool's plan. Put -- before a TEXT that starts with a dash.
    """
    if len(words) != (2 if title is None else 1):
        raise click.UsageError("Give N and TEXT, or --new TITLE and TEXT. Put TEXT in quotes.")
    if choice and resolution is None:
        raise click.UsageError("--choice goes with --resolution.")
    write_up = None if resolution is None else answering.WriteUp(resolution, choice)
    target = AuthoredTarget(one_plan(file), by_agent=bool(write_up or title))
    if title is None:
        thread = run_async(answering.answer(target, words[0], words[1], write_up))
    else:
        thread = run_async(answering.record_decision(target, title, words[0], write_up))
    show(safe(f"{sentence_case(thread.name)} is {'settled' if write_up or title else 'answered'}."))


@click.command("accept")
@click.argument("file", type=PATH)
def accept(file: Path) -> None:
    """Accept all remaining recommendations.

    This is the human's command. It leaves alone any fork in which you have answered, commented or typed.
    """
    accepted, left = run_async(answering.accept_remaining(AuthoredTarget(one_plan(file))))
    rest = f" Still open: {left}." if left else ""
    show(safe(f"Accepted the recommendation in {listed([thread.name for thread in accepted])}.{rest}"))


@click.command("reopen")
@click.argument("file", type=PATH)
@click.argument("name", metavar="N")
def reopen(file: Path, name: str) -> None:
    """Reopen settled fork N.

    It gets a fresh Input. Its old Resolution stays as history, and binds no longer.
    """
    thread = run_async(answering.reopen(AuthoredTarget(one_plan(file)), name))
    show(safe(f"{sentence_case(thread.name)} is open again."))
