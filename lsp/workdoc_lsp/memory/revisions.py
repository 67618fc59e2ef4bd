"""Picks the differences between two versions that count as revisions, leaving out answers and Resolutions."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.wording import wording
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.changes import Difference, differences
from workdoc_grammar.queries.contents import Content, contents
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.questions.question import Question

_Asked = Fork | Question
_MARKER = pattern(r"\[NEEDS CLARIFICATION[^\]]*\]", re.I)
_FILING = pattern(r"#+ (?:Clarifications|Session [\d-]+)")
"""The headings under which a marker's answer is recorded."""


def changes_between(earlier: Plan, plan: Plan) -> list[Difference]:
    return [each for each in differences(earlier, plan) if not _became_comment(each, plan)]


def revisions(earlier: Plan, plan: Plan) -> list[Difference]:
    """The changes, without answers and the Resolutions written for them."""
    old, new = _by_name(earlier), _by_name(plan)
    is_approved = bool(earlier.work.approvals) and earlier.work.approvals[-1].verdict == "approved"
    answered = [name for name in new if not _decision_counts(old.get(name), new[name], is_approved=is_approved)]
    # A marker has another name once its answer has taken its place.
    replaced = [each for name, each in old.items() if name not in new and each.state != "settled"]
    asked = [*(old[name] for name in answered if name in old), *replaced]
    was = _answer_lines(earlier, asked)
    now = _answer_lines(plan, [new[name] for name in answered])

    in_place = {each.line for each in asked if isinstance(each, Question) and (each.cells or each.marker)}

    def is_answer(change: Difference) -> bool:
        if change.old and change.new and not in_place.isdisjoint(range(change.old.line, change.old.end)):
            return _fills_in(change.old.text, change.new.text)
        if not change.old and _FILING.fullmatch(change.block.text):
            return True
        sides = [(block, lines) for block, lines in ((change.old, was), (change.new, now)) if block]
        is_inside = all(not lines.isdisjoint(range(block.line, block.end)) for block, lines in sides)
        return is_inside and any(block.is_in_thread for block, _ in sides)

    return [each for each in changes_between(earlier, plan) if not is_answer(each)]


def is_revision(before: Plan, after: Plan) -> bool:
    """Whether the change is a revision. Adding to a plan in which the person has said nothing is still drafting."""
    has_spoken = any(thread.words for thread in before.threads)
    return any(has_spoken or each.kind != "added" for each in revisions(before, after))


def is_same_plan(earlier: Plan, plan: Plan) -> bool:
    """Whether both are versions of one plan, since a file may be used again for another task."""
    old, new = ({block.key for block in contents(each) if not block.text.startswith("#")} for each in (earlier, plan))
    return earlier.title == plan.title or bool(old & new)


def text_without(changes: Sequence[Difference], earlier: Plan, plan: Plan) -> str:
    """The plan's text with those changes taken back, so that a diff by line shows them and nothing else."""
    gone, added = _lines_of(each.old for each in changes), _lines_of(each.new for each in changes)
    # A line of a change matches no other.
    old = [(at, "old") if at in gone else earlier.line(at) for at in range(earlier.line_count)]
    new = [(at, "new") if at in added else plan.line(at) for at in range(plan.line_count)]
    lines: list[str] = []
    for _, start, end, new_start, new_end in SequenceMatcher(None, old, new, len(old) > 2000).get_opcodes():
        place = next((at for at in range(new_start, new_end) if at in added), new_start)
        lines += map(plan.line, range(new_start, place))
        lines += (earlier.line(at) for at in range(start, end) if at in gone)
        lines += (plan.line(at) for at in range(place, new_end) if at not in added)
    return "".join(line if line.endswith(("\n", "\r")) else f"{line}\n" for line in lines)


def _fills_in(old: str, new: str) -> bool:
    """Whether the words around a marker, or a row's question, are as they were."""
    if old.startswith("|") and not _MARKER.search(old):
        return all(wording(cell) in wording(new) for cell in old.split("|") if "?" in cell)
    at = 0
    for words in map(wording, _MARKER.split(old)):
        if (at := wording(new).find(words, at)) < 0:
            return False
        at += len(words)
    return True


def _lines_of(blocks: Iterable[Content | None]) -> set[int]:
    return {line for block in blocks if block for line in range(block.line, block.end)}


def _by_name(plan: Plan) -> dict[tuple[str, int | str], _Asked]:
    asked: list[_Asked] = [*plan.forks, *plan.work.questions]
    return {(each.kind, each.number or wording(each.title)): each for each in asked}


def _decision_counts(was: _Asked | None, now: _Asked, *, is_approved: bool) -> bool:
    """Whether a changed decision is a revision: no word of the person's led to it, or they had approved another."""
    if isinstance(now, Fork) and now.is_assumed:
        return True
    if not was or was.state != "settled":
        return False
    return is_approved or list(map(wording, was.words)) == list(map(wording, now.words))


def _answer_lines(plan: Plan, threads: Iterable[_Asked]) -> set[int]:
    lines: set[int] = set()
    for thread in threads:
        if not isinstance(thread, Fork):
            lines.update(range(thread.line, thread.end))
        elif thread.slots:
            lines.update(range(plan.line_of(thread) + thread.slots[0].line, plan.line_of(thread) + thread.end))
    return lines


def _became_comment(difference: Difference, plan: Plan) -> bool:
    """Whether the difference only removes words that were moved into a comment."""
    said = {wording(words) for comment in plan.comments for words in comment.words}
    changed = [words for words in difference.words if words.kind != "same"]
    return bool(changed) and all(words.kind == "removed" and wording(words.text) in said for words in changed)
