"""`workdoc diff`: prints a plan's work, by step."""

from collections.abc import Iterator
from pathlib import Path

import click

from workdoc_grammar.markdown.text import one_line, sentence_case
from workdoc_lsp.agents.setup import only_installed
from workdoc_lsp.cli.plans import PATH, one_plan
from workdoc_lsp.cli.terminal import paint, safe, show_json, show_paged
from workdoc_lsp.review.work_diff import FileDiffs, View, WorkDiff, describe_diff, work_diff

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


@click.command("diff")
@click.argument("file", type=PATH)
@click.option("--step", "number", metavar="N", help="Show only this step's part.")
@click.option("--by-file", "view", flag_value="files", help="Show each file whole, whichever steps changed it.")
@click.option(
    "--since-comments",
    "view",
    flag_value="comments",
    help="Show only what has changed since your last round of comments.",
)
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True)
def diff(file: Path, number: str | None, view: View | None, form: str) -> None:
    """Show the work that was done for a plan, by step.

    Whatever needs a look comes first: changes outside the plan, and steps that are skipped or not proved by a command.
    """
    if number and view == "files":
        raise click.UsageError("Give --step or --by-file, not both.")
    work = work_diff(one_plan(file), only_installed, number, view=view or "steps")
    if form == "json":
        show_json(describe_diff(work))
    else:
        show_paged("\n".join(_lines(work)))


def _lines(work: WorkDiff) -> Iterator[str]:
    yield safe(f"{work.summary}.")
    for each in (each for each in work.steps if each.remark):
        yield paint(f"{sentence_case(each.step.name)} {each.remark}.", fg="yellow")
    for comment, line in work.comments:
        where = f"{comment.at and comment.at.path}{f':{line}' if line else ' (its line is gone)'}"
        yield paint(f"{where}: {one_line(comment.text)} (ref {comment.ref})", fg="yellow")
    yield from _group("Protected, and changed", work.protected, "red")
    yield from _group("Not in the plan", work.unplanned, "yellow")
    for step, name, proof, _, files in work.steps if work.view != "files" else ():
        facts = [
            step.state.replace("_", " "),
            *(["proved"] if proof == "passed" else []),
            *([] if files else ["no change"]),
        ]
        yield "\n" + paint(f"Step {name}. {step.title} ({', '.join(facts)})", bold=True)
        yield from _files(files)
    yield from _group(work.rest_title, work.rest)


def _group(title: str, files: FileDiffs, colour: str | None = None) -> Iterator[str]:
    if files:
        yield "\n" + paint(title, fg=colour, bold=True)
        yield from _files(files)


def _files(files: FileDiffs) -> Iterator[str]:
    for each in files:
        status = f"renamed from {each.old_path}" if each.old_path else each.status
        size = f"+{each.count('+')} -{each.count('-')}" if each.patch else each.note
        yield "\n" + paint(each.path, underline=True) + safe(f" ({', '.join(filter(None, [status, size]))})")
        for line in each.patch.split("\n")[:-1]:
            yield paint(line.removesuffix("\r").expandtabs(4), fg=_COLOURS.get(line[:1]))
