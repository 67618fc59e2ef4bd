"""Adds a new fork after the last one."""

import re
from collections.abc import Sequence
from string import ascii_uppercase
from textwrap import dedent, indent
from typing import NamedTuple

from workdoc_grammar.edits.forks import ROOM, slot_heading
from workdoc_grammar.edits.guard import added_fork
from workdoc_grammar.edits.settling import stands
from workdoc_grammar.edits.writing import as_line, as_text, bullet, insert_paragraphs
from workdoc_grammar.errors import require
from workdoc_grammar.layout.headings import SHORTCODES, Marker
from workdoc_grammar.markdown.inline import comparable
from workdoc_grammar.markdown.text import content_end
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.statements import Side
from workdoc_grammar.threads.forks.fork import GUEST_FORKS


class Draft(NamedTuple):
    """The content of a fork that is about to be added."""

    title: str
    description: str = ""
    options: Sequence[str] = ()
    recommended: str | None = None
    """An option's letter."""
    reason: str = ""
    sides: Sequence[Side] = ()


BLANK = Draft("What needs deciding?", "", ("One option.", "Another option."))


def contradiction_draft(first: Side, second: Side) -> Draft:
    """A fork that asks which side stands. It has no recommendation, since rules cannot tell which is right."""
    sides = [first, second]
    options = [stands(side, sides) for side in sides]
    one, other = (option.removesuffix(" stands.") for option in options)
    title = f"Which stands: {one[0].lower()}{one[1:]} or {other[0].lower()}{other[1:]}?"
    return Draft(title, "These two cannot both hold.", [*options, "Both stand."], sides=sides)


def option_lines(lead: str, text: str) -> str:
    """An option after its `lead` of bullet and letter. Any fenced code in it stays code, nested below its words."""
    words, fence, rest = re.split(r"(^[ \t]*(?:```|~~~)|\Z)", text.strip(), maxsplit=1, flags=re.M)
    if not fence:
        return lead + as_line(text)
    margin = " " * (len(lead) - len(lead.lstrip("-*+0123456789.) ")))
    code = indent(as_text(dedent(fence + rest)), margin)
    return f"{lead}{as_line(words) or 'As follows:'}\n\n{code}\n"


def fork_paragraphs(plan: Plan, draft: Draft) -> list[str]:
    """A new fork in the plan's own style, from its heading to its rule."""
    last = plan.forks[-1] if plan.forks else None
    uses_shortcodes = last and last.heading.marker and last.section.lines[0][last.heading.marker_columns[0]] == ":"
    marker = SHORTCODES[Marker.OPEN] if uses_shortcodes else Marker.OPEN.value
    mark = bullet(plan)
    options = [option_lines(f"{mark} **{a}.** ", text) for a, text in zip(ascii_uppercase, draft.options, strict=False)]
    advice = " ".join(filter(None, [draft.recommended and f"{draft.recommended}.", as_line(draft.reason)]))
    paragraphs = [
        f"{'#' * (last.heading.level if last else 3)} {marker} {plan.next_number}. {as_line(draft.title)}",
        as_text(draft.description),
        *(f"> **{as_line(side.label)}:** {as_line(side.quote)}" for side in draft.sides),
        "\n".join(options).rstrip(),
        advice and f"**Recommendation:** {advice}",
        (slot_heading(last, "Input") if last else "#### Input") + ROOM,
        "---",
    ]
    return [paragraph for paragraph in paragraphs if paragraph]


def add_fork(plan: Plan, draft: Draft) -> Plan:
    require(comparable(draft.title), "a fork needs a title")
    require(len(draft.options) <= len(ascii_uppercase), "a fork can have at most 26 options")
    letters = list(ascii_uppercase[: len(draft.options)])
    require(draft.recommended in (None, *letters), f"the recommendation, {draft.recommended}, is not an option")
    line, lead_in = _place(plan)
    after = insert_paragraphs(plan, line, *lead_in, *fork_paragraphs(plan, draft))
    fork = added_fork(plan, after)
    require(fork.state == "open" and fork.number == plan.next_number and len(fork.slots) == 1)
    if draft.options:
        read_back = [option.text for option in fork.options]
        recommended = fork.advice.option.letter if fork.advice and fork.advice.option else None
        as_meant = len(read_back) == len(draft.options) and fork.options[0].line > 0
        as_meant &= all(
            comparable(a) in comparable(option_lines("", b)) for a, b in zip(read_back, draft.options, strict=False)
        )
        require(as_meant and draft.recommended in (None, recommended), "the description reads as options; reword it")
    return after


def _place(plan: Plan) -> tuple[int, list[str]]:
    """The line for a new fork, and what must come before it there."""

    def end_of(index: int) -> int:
        lines = plan.parts[index].section.lines
        return plan.starts[index] + content_end(lines, 0, len(lines))

    if plan.forks:
        last = plan.forks[-1]
        return end_of(plan.index_at(plan.line_of(last))), ["---"] if last.rule is None else []
    titles = [comparable(part.section.headings[0].title) if part.section.headings else "" for part in plan.parts]
    if "forks" in titles:
        return end_of(titles.index("forks")), []
    if plan.dialect.is_foreign:
        ending = titles.index("approval", 1) if "approval" in titles[1:] else len(titles)
        return end_of(ending - 1), [f"## {GUEST_FORKS}"]
    steps = titles.index("steps", 1) if "steps" in titles[1:] else len(titles)
    return end_of(steps - 1), ["## Forks"]
