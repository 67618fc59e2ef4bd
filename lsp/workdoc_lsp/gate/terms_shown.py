"""Words a plan's terms for the person who is to approve them, with what is missing, or with only what differs."""

from collections import Counter
from collections.abc import Iterator, Sequence

from workdoc_grammar.markdown.inline import plain
from workdoc_grammar.markdown.text import listed, one_line, sentence_case, shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.fork_notes import notes_below
from workdoc_grammar.queries.terms import Terms, terms_of
from workdoc_grammar.queries.unread import unread_in
from workdoc_grammar.work.approvals import said_in, says_something
from workdoc_grammar.work.start import Start
from workdoc_grammar.work.step import Step

Rows = dict[str, list[str]]
"""Lines of plain text, by the name of their row."""

MISSING = "missing"
_LISTS_OF_FILES = ("must change", "may change", "protected", "already changed")
_INDENT = "   "
_MOST_NAMED = 12
_LONGEST_QUOTE = 200


def terms_rows(plan: Plan, start: Start | None = None, more_missing: Sequence[str] = ()) -> Rows:
    """`start` is where the work will begin, if the plan has no record of that."""
    terms, start = terms_of(plan), start or plan.work.start
    targets = [target for step in terms.steps if step.state != "skipped" for target in step.targets]
    rows = {
        "steps": [line for place, step in enumerate(terms.steps, 1) for line in _step(step, place)],
        "checks": [f"{each.number}. {line}" for each in terms.checks for line in _checks(each)],
        "approval": [_approval(terms)],
        "must change": list(dict.fromkeys(targets)),
        "may change": [name for name in terms.scope if name not in targets],
        "protected": list(dict.fromkeys(entry.names[0] for entry in terms.protected if not entry.is_aside)),
        "already changed": [name for name, _ in start.changed] if start else [],
        "you check": [plain(item.text) for item in terms.checkpoints],
        "must be shown": [plain(item.text) for item in terms.evidence_needed],
        MISSING: [*missing_from(plan), *more_missing],
    }
    return {name: lines for name, lines in rows.items() if lines}


def _step(step: Step, place: int) -> Iterator[str]:
    state = " (skipped)" if step.state == "skipped" else " (optional)" if step.is_optional else ""
    title = one_line(f"{step.title} {plain(step.more)}")
    yield f"{step.number or place}. {title}{state}"
    yield from (_INDENT + line for line in _checks(step))


def _checks(step: Step) -> Iterator[str]:
    for verify in step.verifies:
        if not verify.command:
            yield f"By hand: {plain(verify.text)}"
        for line in (verify.command or "").splitlines():
            yield f"$ {line}" + ("   (must fail)" if verify.must_fail else "")


def _approval(terms: Terms) -> str:
    if terms.first_held is None:
        return "Not needed to start"
    if terms.first_held >= len(terms.steps) > 0:
        return "After the last step"
    return f"Before {terms.steps[terms.first_held].name}" if terms.first_held else "Before any work"


def missing_from(plan: Plan) -> Iterator[str]:
    """What the gate will not hold the work to, so that a misreading of the plan is in front of the person."""
    terms = terms_of(plan)
    if not terms.steps:
        yield "No steps were read."
    if not any(not entry.is_aside for entry in terms.protected):
        yield "No file is protected."
    if not terms.scope:
        yield "No file is named, so any may change."
    places = enumerate(terms.steps, 1)
    if bare := [step.number or str(place) for place, step in places if not step.verifies and step.state != "skipped"]:
        which = f"Step {bare[0]} has" if len(bare) == 1 else f"Steps {_some(bare)} have"
        yield f"{which} no check{' but the plan’s own' if terms.checks else ''}."
    if lines := [str(each.line + 1) for each in unread_in(plan)]:
        which = f"Line {lines[0]} looks" if len(lines) == 1 else f"Lines {_some(lines)} look"
        yield f"{which} like a step, a check or a question that is not read."
    for fork, note in list(notes_below(plan).items())[:_MOST_NAMED]:
        yield f"Below {fork.name}, “{shorten(note, _LONGEST_QUOTE)}” is a note, and changes no decision."
    if words := _said_under_approval(plan):
        yield f"Under Approval, “{shorten(words, _LONGEST_QUOTE)}” is not read as a verdict or a term."


def _said_under_approval(plan: Plan) -> str:
    """What follows the last verdict, such as a condition, which signing would pass over."""
    judged = max((line for each in plan.work.approvals for line in each.lines), default=-1)
    rows = (row for region in plan.work.regions if region.label == "approval" for row in said_in(region))
    return one_line(" ".join(plain(row.full_text) for row in rows if row.line > judged and says_something(row)))


def _some(names: Sequence[str]) -> str:
    return listed([*names[:_MOST_NAMED], f"{len(names) - _MOST_NAMED} more"] if len(names) > _MOST_NAMED else names)


def only_differences(approved: Rows, now: Rows) -> Rows:
    """Each line that is new has a +, and each that is gone a -. What is missing is always shown whole."""
    rows = {}
    for name in {**now, **approved}:
        old, new = (_with_their_steps(each.get(name, [])) for each in (approved, now))
        gone, added = Counter(old) - Counter(new), Counter(new) - Counter(old)
        lines = [*(f"- {line}" for line in gone.elements()), *(f"+ {line}" for line in added.elements())]
        rows[name] = now.get(name, []) if name == MISSING else lines
    return {name: lines for name, lines in rows.items() if lines}


def _with_their_steps(lines: Sequence[str]) -> list[str]:
    """A check's line starts with its step's number, since it may be shown without that step."""
    named, number = [], ""
    for line in lines:
        number = number if line.startswith(_INDENT) else line.partition(" ")[0]
        named.append(f"{number} {line.strip()}" if line.startswith(_INDENT) else line)
    return named


def on_one_line(name: str, lines: list[str]) -> list[str]:
    """A row of files is shown as one line."""
    return [", ".join(lines)] if name in _LISTS_OF_FILES else lines


def as_lines(rows: Rows) -> Iterator[str]:
    """For a dialog."""
    for name, lines in rows.items():
        first, *more = on_one_line(name, lines)
        label = f"{sentence_case(name)}:"
        yield from [label, *(f"  {each}" for each in lines)] if more else [f"{label} {first}"]
