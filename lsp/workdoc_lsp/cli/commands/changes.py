"""`workdoc changes`: prints what has changed in a plan since a verdict, a pass or a commit."""

from pathlib import Path

import click

from workdoc_grammar.markdown.text import counted, sentence_case, shorten
from workdoc_grammar.queries.changes import Asker, Difference, Words
from workdoc_lsp.cli.plans import PATH, one_plan
from workdoc_lsp.cli.terminal import paint, safe, show, show_json
from workdoc_lsp.review.changes import describe_change, find_changes

_AROUND = 8
_MARKS = {"removed": ("[-", "-]", "red"), "added": ("{+", "+}", "green")}
_ASKED = {"comment": "your comment", "fork": "your answer", "question": "your answer", "remark": "your remark"}


@click.command("changes")
@click.argument("file", type=PATH)
@click.option("--since", metavar="verdict|pass|GIT-REF", help="The default is the last verdict, else the draft.")
@click.option("--format", "style", type=click.Choice(["text", "json"]), default="text", help="How to print.")
def changes(file: Path, since: str | None, style: str) -> None:
    """Show what has changed since you last judged the plan.

    It goes by block and by word, whoever made the change, and leaves out comments, progress, and your answers with
    their writing up. `--since pass` counts from the start of the last pass that changed the plan, and shows all that
    it did.
    """
    start, found = find_changes(one_plan(file), since)
    if style == "json":
        show_json({"path": str(file), "since": start, "changes": [describe_change(*each) for each in found]})
    elif start is None:
        show("There is no earlier text to compare with, in .workdoc/ or in git.")
    else:
        show(safe(f"{counted(len(found), 'change') if found else 'No changes'} since {start}."))
        for difference, asker in found:
            _show_change(difference, asker)


def _show_change(difference: Difference, asker: Asker | None) -> None:
    heading = difference.block.heading
    place = f"{sentence_case(difference.kind)}, line {difference.line + 1}"
    show(f"\n{paint(place, bold=True)}{paint(f'  {shorten(heading)}', dim=True) if heading else ''}")
    show(f"  {' '.join(map(_shown, difference.words))}")
    if asker:
        said = f" “{shorten(asker.text, 80)}”" if asker.text else ""
        show(paint(f"  for {_ASKED.get(asker.kind, 'your request')}{said}", fg="cyan"))


def _shown(words: Words) -> str:
    if words.kind in _MARKS:
        opening, closing, colour = _MARKS[words.kind]
        return paint(f"{opening}{words.text}{closing}", fg=colour)
    each = words.text.split()
    return safe(" ".join([*each[:_AROUND], "…", *each[-_AROUND:]]) if len(each) > 3 * _AROUND else words.text)
