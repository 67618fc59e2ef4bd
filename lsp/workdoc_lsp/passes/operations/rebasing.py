"""Finds what operations refer to in the current text, which may have changed since their snapshot."""

from collections.abc import Callable, Collection, Mapping
from functools import cached_property

from workdoc_grammar.edits.steps import find_step
from workdoc_grammar.errors import RefusedError, require
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import Span, shorten
from workdoc_grammar.markdown.wording import wording
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import open_request
from workdoc_grammar.queries.changes import Asker, added_spans, unread_edits
from workdoc_grammar.queries.lookup import ThreadName, find_fork, find_thread, names_thread
from workdoc_grammar.queries.quotes import find_quote
from workdoc_grammar.queries.search import find_all, text_in
from workdoc_grammar.queries.statements import Side, Statement
from workdoc_grammar.threads.comments import Comment
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.questions.question import Question
from workdoc_grammar.threads.thread import Thread
from workdoc_grammar.work.step import Step

DiffLines = Callable[[], Mapping[tuple[str, int], str]]
"""Gives the text at each place of the work's diff, by file and line. It is asked only if an operation needs it."""
FindEarlier = Callable[[str, str | None], Side | None]
"""Given a quote, and perhaps another plan's name, the standing decision of an earlier plan that has those words."""
REQUEST = "changes"
"""The name by which operations refer to a request for changes."""


_PLAN_NAME = pattern(r"(?i)(?:\./)?(.+\.(?:md|markdown))(?::\d+)?")


class OvertakenError(Exception):
    """The person changed the thread after the snapshot. It is not refused, but waits for the next pass."""

    def __init__(self, thread: Thread) -> None:
        self.thread = thread


class Rebase:
    """Maps the forks, comments, steps and quotes of a snapshot to those of the current text."""

    def __init__(
        self,
        snapshot: Plan,
        start: Plan,
        off_limits: Collection[Thread],
        read: Plan | None,
        diff_lines: DiffLines,
        find_earlier: FindEarlier,
    ) -> None:
        self.diff_lines, self.find_earlier = diff_lines, find_earlier
        self.snapshot, self._off_limits, self._read = snapshot, off_limits, read
        self.start = start
        """The current text, before the first operation."""
        self.unmet: set[Asker] = set()
        """The askers whose change was refused."""
        self.postponed: set[Asker] = set()
        """The askers whose change was to text that the person has edited meanwhile."""
        self._step_names: dict[str, str] = {}
        # Operations only ever add forks at the end, so a fork keeps its index throughout.
        places = {_identity(start, fork): index for index, fork in enumerate(start.forks)}
        matches = {fork: places.get(_identity(snapshot, fork)) for fork in snapshot.forks}
        self._places = {fork: index for fork, index in matches.items() if index is not None and fork not in off_limits}

    def fork(self, plan: Plan, name: ThreadName) -> Fork:
        """The fork that had that name in the snapshot, as it is in `plan`."""
        return self._now(plan, find_fork(self.snapshot, name))

    def comment(self, plan: Plan, original: Comment) -> Comment:
        """The snapshot's comment as it is in `plan`. Twins are told apart by the text above them, then by order."""
        if original in self._off_limits:
            raise OvertakenError(original)
        alike = [each for each in plan.comments if each.opening == original.opening]
        if len(alike) > 1:
            placed = [each for each in alike if _about(plan, each) == _about(self.snapshot, original)]
            alike = placed if len(placed) == 1 else [each for each in alike if each.ref == original.ref]
        if not alike or alike[0].words != original.words:
            raise OvertakenError(original)
        return alike[0]

    def question(self, plan: Plan, original: Question) -> Question:
        for each in plan.work.questions:
            if (each.title, each.answer.text) == (
                original.title,
                original.answer.text,
            ) and original not in self._off_limits:
                return each
        raise OvertakenError(original)

    def step(self, plan: Plan, name: int | str) -> Step:
        """The step that had that number in the snapshot, wherever it has moved since."""
        asked = str(name).casefold().removeprefix("step ").strip(" .")
        require(_wording(self.snapshot, asked) == _wording(self.start, asked), f"step {asked} changed meanwhile")
        return find_step(plan, self._step_names.get(asked, asked))

    def renumbered(self, renames: dict[str, str]) -> None:
        kept = {first: renames.get(now, now) for first, now in self._step_names.items()}
        self._step_names = {old: new for old, new in renames.items() if old not in self._step_names.values()} | kept

    def quoted(self, plan: Plan, quote: str, within: ThreadName | None = None) -> Statement:
        original = None if within is None else find_fork(self.snapshot, within)
        try:
            original = original or find_quote(self.snapshot, quote).fork
        except RefusedError:
            # It may quote a Resolution that this very pass wrote.
            return find_quote(plan, quote)
        return find_quote(plan, quote, original and self._now(plan, original))

    def side(self, plan: Plan, quote: str, within: ThreadName | None) -> Side:
        """One side of a contradiction. Words of an option that lost here may be what an earlier plan decided."""
        if isinstance(within, str) and (named := _PLAN_NAME.fullmatch(within)):
            if not (earlier := self.find_earlier(quote, named[1])):
                raise RefusedError(f"the quote “{shorten(quote)}” is in no standing decision of {shorten(within)}")
            return earlier
        try:
            statement = self.quoted(plan, quote, within)
        except RefusedError:
            if earlier := self.find_earlier(quote, None):
                return earlier
            raise
        is_loose = statement.kind == "text" and statement.fork and within is None
        return (self.find_earlier(quote, None) if is_loose else None) or Side(statement.label, quote)

    def asker(self, name: ThreadName) -> Asker:
        """The thread, remark or request that a `for` names. Refused unless the person really said something there."""
        if str(name).casefold() == REQUEST:
            request = open_request(self.snapshot)
            if not request:
                raise RefusedError("nobody asked for that: no request for changes is waiting")
            return Asker(REQUEST, "", request.why)
        if not names_thread(self.snapshot, name):
            return Asker("remark", "", text_in(self.snapshot, self.remark(self.snapshot, str(name))))
        thread = find_thread(self.snapshot, name)
        require(thread.answer.text, f"nobody asked for that: the human has said nothing new in {thread.name}")
        require(
            thread.kind != "comment" or thread.state == "answered", f"nobody asked for that: {thread.name} is closed"
        )
        if thread in self._off_limits or not any(_says_the_same(thread, each) for each in self.start.threads):
            raise OvertakenError(thread)
        return Asker(thread.kind if thread.kind in ("fork", "comment") else "question", thread.ref, thread.answer.text)

    def remark(self, plan: Plan, quote: str) -> Span:
        """All that the person typed at the place of `quote`, with no label, since the last pass."""
        places = find_all(plan, quote)
        found = [run for run in self.typed_runs(plan) if any(run.overlaps(place) for place in places)]
        require(
            found,
            f"nobody asked for that: “{shorten(quote, 40)}” is no thread's ref, and nothing typed since the last pass",
        )
        require(
            len({plan.piece_at(run.line) for run in found}) == 1,
            f"“{shorten(quote, 40)}” is in several places; quote more",
        )
        return Span(*found[0][:2], *found[-1][2:])

    def typed_runs(self, plan: Plan) -> list[Span]:
        """Where the words are that were added since the last pass, other than by these operations."""
        if not self._read or not self._typed:
            return []
        added = added_spans(plan, unread_edits(self._read, plan))
        places = {place for words in self._typed for place in find_all(plan, words, exactly=True)}
        return sorted(place for place in places if any(place.overlaps(span) for span in added))

    @cached_property
    def _typed(self) -> list[str]:
        spans = added_spans(self.snapshot, unread_edits(self._read, self.snapshot)) if self._read else []
        return [text_in(self.snapshot, span) for span in spans]

    def _now(self, plan: Plan, original: Fork) -> Fork:
        if original not in self._places:
            raise OvertakenError(original)
        return plan.forks[self._places[original]]


def _identity(plan: Plan, fork: Fork) -> tuple[str, bool]:
    """What must match for a fork to count as unchanged. A heading typed into an answer counts, though outside it."""
    return fork.ref, plan.heading_cutting(fork) is None


def _says_the_same(one: Thread, other: Thread) -> bool:
    return (one.ref, one.answer.text) == (other.ref, other.answer.text)


def _about(plan: Plan, comment: Comment) -> str:
    piece = plan.piece_at(comment.line)
    return wording(plan.own_text(piece)).lstrip("[]x/-0123456789.") if piece else ""


def _wording(plan: Plan, name: str) -> object:
    found = plan.work.step_named(name)
    return [(step.text, step.state, step.details, [verify.text for verify in step.verifies]) for step in found]
