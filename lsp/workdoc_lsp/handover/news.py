"""Extracts news for a coding agent from a plan: the person's answers, comments, checkpoints and verdict."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from workdoc_grammar.markdown.text import digest
from workdoc_grammar.markdown.wording import wording
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import is_revised, is_typed_yes
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.thread import Thread
from workdoc_grammar.work.approvals import VERDICT_WORDS

NewsKind = Literal["answer", "comment", "verdict", "checkpoint", "pass", "review", "turn"]
SEE_COMMENTS = "see the comments"
"""The reason for a request for changes that was given none."""


class News(NamedTuple):
    """One thing that the person has said or done in a plan."""

    kind: NewsKind
    key: str
    """A hash that is the same until the person says something else, whatever an agent or a formatter does."""
    line: int = 0
    text: str = ""
    thread: Thread | None = None
    is_signed: bool = False
    """Whether it is a verdict written by a command or a button, and so is not still being typed."""

    @property
    def needs_write_up(self) -> bool:
        return bool(self.thread and self.thread.state == "answered")


def news_in(plan: Plan) -> list[News]:
    return [*_in_threads(plan), *_in_checkpoints(plan), *_in_verdicts(plan)]


def touched_by(before: Plan, after: Plan) -> set[str]:
    """The keys of the news that an edit wrote, or dealt with."""
    old, new = ({(each.key, each.thread and each.thread.state) for each in news_in(plan)} for plan in (before, after))
    return {key for key, _ in new - old}


def said_key(thread: Thread) -> str:
    """A hash of what the person has said in a thread. No Reply, Resolution or formatter alters it.

    It counts changes of mind, so that going back to an earlier answer is new again.
    """
    fork = thread if isinstance(thread, Fork) else None
    name = thread.ref if thread.kind == "comment" else (thread.number, wording(thread.title))
    return digest(repr((name, list(map(wording, _said(thread))), fork and fork.changes_of_mind)))


def _said(thread: Thread) -> list[str]:
    """The person's words in a thread, including a Resolution that they reworded."""
    if isinstance(thread, Fork) and thread.outdated and thread.is_reworded:
        return [*thread.words, thread.outdated.source]
    return thread.words


def _in_threads(plan: Plan) -> Iterator[News]:
    for thread in plan.threads:
        fork = thread if isinstance(thread, Fork) else None
        is_closed_by_person = thread.state == "settled" and thread.kind != "comment" and not (fork and fork.is_assumed)
        if not thread.words and not is_closed_by_person:
            continue
        said = _said(thread)
        kind: NewsKind = "comment" if thread.kind == "comment" else "answer"
        yield News(kind, said_key(thread), plan.line_of(thread), said[-1] if said else "", thread)


def _in_checkpoints(plan: Plan) -> Iterator[News]:
    for item in plan.work.checklist("human_checkpoint"):
        if item.is_ticked:
            yield News("checkpoint", digest(f"checkpoint {wording(item.text)}"), item.line, item.text)


def _in_verdicts(plan: Plan) -> Iterator[News]:
    approvals = plan.work.approvals
    # An editor writes a request for changes first, and the person then types its reason.
    if approvals and ((last := approvals[-1]).why or last.verdict != "changes"):
        # The agent heard the comments before this verdict, and may have dealt with them already.
        if last.why == SEE_COMMENTS and is_revised(plan):
            return
        words = " ".join(filter(None, [last.why, last.afterword]))
        key = digest(repr((len(approvals), last.verdict, last.digest, wording(words))))
        text = f"{VERDICT_WORDS[last.verdict]}: {words}".removesuffix(": ")
        text = "A typed “Approved” that is not signed, and so approves nothing" if is_typed_yes(plan) else text
        yield News("verdict", key, last.line, text, is_signed=bool(last.digest) and not last.afterword)
