"""Checks a mended merge against its two sides. Each function refuses if something was lost, moved or decided."""

from collections.abc import Sequence

from workdoc_grammar.errors import require
from workdoc_grammar.markdown.wording import wording
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import is_typed_yes
from workdoc_grammar.queries.asked import as_asked
from workdoc_grammar.queries.conflicts import Branches, Versions
from workdoc_grammar.threads.forks.fork import Fork


def require_nothing_lost(versions: Versions, sources: Sequence[Sequence[Fork]], joined: Plan) -> None:
    """`sources` has, for each fork of `joined`, those that it came from."""
    ours, theirs = versions.ours.plan, versions.theirs.plan
    is_open = any(part.unclosed for plan in (ours, theirs, joined) for part in plan.parts)
    require(not is_open, "an open code fence or comment hides part of the plan")
    require(len(joined.forks) == len(sources), "joining the two texts would change what is a fork")
    for fork, own in zip(joined.forks, sources, strict=True):
        kept = wording("\n".join(fork.words))
        is_whole = all(wording(words) in kept for each in own if each.answer.text for words in each.words)
        require(is_whole, f"an answer to {fork.name} would be lost")
    said = [wording(each.text) for each in joined.comments]
    answers = {(as_asked(each), each.answer.text) for each in joined.work.questions}
    for side, other in ((ours, theirs), (theirs, ours)):
        for comment in side.comments:
            require(any(wording(comment.text) in each for each in said), f"{comment.name} would be lost")
        for each in side.work.questions:
            is_kept = not each.answer.text or (as_asked(each), each.answer.text) in answers
            require(is_kept, f"the branches differ on {each.name}")
        unseen = {check for check, record in _failures(side).items() if record not in _records(other)}
        require(unseen <= _failures(joined).keys(), "a failed check would be hidden")
    starts = {ours.work.record.start, theirs.work.record.start} - {None}
    require(len(starts) < 2, "the branches differ on where the work began")
    # A save would sign it, for a text that its writer never saw.
    require(not is_typed_yes(joined), "an approval was typed, and is not signed")


def _failures(plan: Plan) -> dict[str, tuple[str | None, str]]:
    """The checks by hand that stand as failed. Runs have a time, so their order does not matter."""
    steps = [*plan.work.steps, *plan.work.checks]
    latest = ((step, verify, step.latest(verify)) for step in steps for verify in step.by_hand)
    return {step.mark_of(verify): (step.number, each.text) for step, verify, each in latest if each and each.failed}


def _records(plan: Plan) -> set[tuple[str | None, str]]:
    return {(step.number, each.text) for step in [*plan.work.steps, *plan.work.checks] for each in step.evidence}


def require_nothing_moved(branches: Branches, joined: Plan) -> None:
    """Git may put an answer or a comment into a fork that looks alike, outside any marker."""
    old, ours, theirs, now = map(_answers, (*branches[:3], joined))
    strays = {words for _, words in now - ours - theirs}
    titles = {fork.title for fork in joined.forks}
    for title, words in sorted((ours | theirs) - old - now):
        require(title not in titles or words not in strays, f"git moved what was said in “{title}” into another fork")


def _answers(plan: Plan) -> set[tuple[str, str]]:
    said = [(fork.title, words) for fork in plan.forks for words in fork.words]
    said += [(fork.title, each.text) for each in plan.comments if (fork := plan.fork_at(each.line))]
    return {(title, wording(line)) for title, words in said for line in words.split("\n") if wording(line)}
