"""Finds the changes to a plan that only the person may make, such as a verdict or an answer, for the guard."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from workdoc_grammar.layout.sections import IGNORE
from workdoc_grammar.markdown.inline import comparable
from workdoc_grammar.markdown.text import shorten
from workdoc_grammar.markdown.wording import wording
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.terms import frees_steps
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.thread import Thread
from workdoc_grammar.work.approvals import Approval

_LEAST_WORDS_OF_A_QUOTE = 3
_NEGATIONS = ("not", "no", "never", "t")  # The last is what is left of "don't".


def was_said(text: str, messages: Sequence[str]) -> bool:
    """Whether the person said exactly these words. One or two match too easily, so must be in the last message."""
    words = comparable(text).split()
    if not words:
        return any(text.strip() == message.strip() for message in messages[-1:])
    is_article = words == ["a"]
    for message in messages if len(words) >= _LEAST_WORDS_OF_A_QUOTE else messages[-1:]:
        said = comparable(message).split()
        if is_article and "A" not in _capitals(message) and said[-1:] != words:
            continue
        starts = (at for at in range(len(said)) if said[at : at + len(words)] == words)
        if any(at == 0 or said[at - 1] not in _NEGATIONS for at in starts):
            return True
    return False


def _capitals(message: str) -> list[str]:
    return [word.strip(".,;:!()") for word in message.split()]


def reserved_changes(before: Plan, after: Plan, is_relayed: Callable[[str], bool], *, is_draft: bool) -> list[str]:
    """Describes each such change, as the end of the sentence "This edit…".

    A draft may drop its questions and restraints, since the person has yet to review it.
    """
    found = [*_in_verdicts(before, after, is_draft=is_draft), *_in_words(before, after, is_relayed)]
    found += [*_in_options(before, after), *_in_progress(before, after)]
    if len(IGNORE.findall(after.text)) > len(IGNORE.findall(before.text)):
        found.append("dismisses a finding")
    return found if is_draft else [*found, *_in_restraints(before, after)]


def _in_verdicts(before: Plan, after: Plan, *, is_draft: bool) -> Iterator[str]:
    def said(each: Approval) -> object:
        return (
            each.verdict,
            each.digest,
            wording(each.why + each.afterword),
            each.terms,
            each.start,
            each.skipped,
            each.left_open,
        )

    old, new = ([said(each) for each in plan.work.approvals] for plan in (before, after))
    if any(each not in old for each in new) or len(new) > len(old):
        yield "writes or changes a verdict"
    elif new != old and (not is_draft or _refusals(after) < _refusals(before)):
        yield "removes a verdict"


def _refusals(plan: Plan) -> int:
    return sum(each.verdict != "approved" for each in plan.work.approvals)


def _in_options(before: Plan, after: Plan) -> Iterator[str]:
    for fork in before.forks:
        now = after.fork_numbered(fork.number)
        old, new = ([(each.letter, wording(each.text)) for each in version.options] for version in (fork, now or fork))
        if fork.words and new[: len(old)] != old:
            yield f"changes the options of {fork.name}, which the user has answered"


def _in_words(before: Plan, after: Plan, is_relayed: Callable[[str], bool]) -> Iterator[str]:
    old_lines = {wording(line) for thread in before.threads for text in thread.words for line in text.splitlines()}
    had = Counter(_said(before))
    asked = {wording(thread.title) for thread in before.threads}
    for thread in after.threads:
        # In another tool's syntax, a question that comes with its answer is only a way to state a decision.
        if thread.kind not in ("fork", "comment") and wording(thread.title) not in asked:
            continue
        for text in thread.words:
            had[wording(text)] -= 1
            added = [line for line in text.splitlines() if wording(line) not in old_lines] or [text]
            is_copy = had[wording(text)] < 0
            if is_copy and not is_relayed(text) and not all(map(is_relayed, filter(str.strip, added))):
                yield f"writes “{shorten(text, 60)}” in {thread.name}, where only the user speaks"
    kept = wording(after.text)
    for thread in before.threads:
        for text in thread.words:
            if had[wording(text)] > 0 and not _survives(text, after, kept):
                yield f"removes the user's words “{shorten(text, 60)}”"


def _said(plan: Plan) -> list[str]:
    return [wording(text) for thread in plan.threads for text in thread.words]


def _survives(text: str, after: Plan, kept: str) -> bool:
    """A sentence may move into the plan's text. A letter or a word is lost once it leaves its thread."""
    is_in_thread = any(each.startswith(wording(text)) for each in _said(after))
    return is_in_thread or (len(text.split()) >= _LEAST_WORDS_OF_A_QUOTE and wording(text) in kept)


def _in_progress(before: Plan, after: Plan) -> Iterator[str]:
    def ticked(plan: Plan) -> set[str]:
        return {wording(item.text) for item in plan.work.checklist("human_checkpoint") if item.is_ticked}

    def runs(plan: Plan) -> set[str]:
        evidence = (each for step in [*plan.work.steps, *plan.work.checks] for each in step.evidence)
        return {wording(each.text) for each in evidence if each.record.source == "run" and not each.failed}

    if ticked(after) - ticked(before):
        yield "ticks a human checkpoint"
    if runs(after) - runs(before):
        yield "writes evidence that only `workdoc verify` may"
    if _failures(after) < _failures(before):
        yield "sets a failed check aside"
    if after.work.record.acceptance != before.work.record.acceptance:
        yield "writes or changes an acceptance of the work"
    if after.work.record.start != before.work.record.start:
        yield "changes the record of where the work began"


def _failures(plan: Plan) -> int:
    return sum(step.failures_in_a_row for step in [*plan.work.unskipped_steps, *plan.work.checks])


def _in_restraints(before: Plan, after: Plan) -> Iterator[str]:
    if _unanswered(after) < _unanswered(before) and _answered(after) <= _answered(before):
        yield "removes or closes a question that has no answer in the file (`workdoc answer` records one)"
    if _checkpoints(after) < _checkpoints(before):
        yield "removes a human checkpoint"
    if _protected(before) - _protected(after):
        yield "takes a file off the unchanged list"
    held = {wording(step.text) for step in before.work.steps if before.work.is_gated(step)}
    is_let_out = any(wording(step.text) in held and not after.work.is_gated(step) for step in after.work.steps)
    if is_let_out or (before.work.gates and not after.work.gates):
        yield "removes or moves an approval gate"
    elif after.work.waives_approval and not before.work.waives_approval:
        yield "says that the plan needs no approval"
    elif frees_steps(before, after):
        yield "lets work begin without approval"


def _holds(thread: Thread) -> bool:
    return thread.state != "settled" or (isinstance(thread, Fork) and thread.is_assumed)


def _unanswered(plan: Plan) -> int:
    return sum(_holds(thread) and not thread.words for thread in plan.threads)


def _answered(plan: Plan) -> int:
    return sum(bool(thread.words) for thread in plan.threads)


def _checkpoints(plan: Plan) -> int:
    return len(plan.work.checklist("human_checkpoint"))


def _protected(plan: Plan) -> set[str]:
    return {entry.names[0] for entry in plan.work.file_entries if not entry.changes and not entry.is_aside}
