"""Keeps track of what other programs wrote into a buffer, which an editor takes for steps of its own undo."""

import time
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from workdoc_grammar.markdown.text import bare
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.asked import swapped_in
from workdoc_grammar.queries.fingerprint import content_digest
from workdoc_lsp.editing.merging import merge_cleanly

_MOST_KEPT = 50
_REPORT_SECONDS = 2
"""An editor says within this time that a change was an undo."""
_LATEST_KEY_SECONDS = 60
"""A key's command reaches us within this time, however slow the machine."""
READING_SECONDS = 1.5
"""What is typed or pressed this soon after a write was meant for the text before it."""


def same_text(one: str, other: str) -> bool:
    """Editors add a final line end, and make all line ends alike."""
    return one.replace("\r\n", "\n").rstrip("\n") == other.replace("\r\n", "\n").rstrip("\n")


def is_same(one: Plan, other: Plan) -> bool:
    """The same as `same_text`, but quick to say no, since every keystroke asks."""
    if len(one.parts) != len(other.parts) or abs(one.line_count - other.line_count) > 1:
        return False
    pairs = zip(one.parts[:-1], other.parts, strict=False)
    return all(a is b or a.section.lines == b.section.lines for a, b in pairs) and same_text(one.text, other.text)


class Write(NamedTuple):
    before: Plan
    after: Plan
    """The buffer on either side of it."""
    base: Plan
    theirs: Plan
    """The change to make once more, if it is undone: of the file or, after a save, of the buffer."""


class OutsideWrites:
    def __init__(self) -> None:
        self.taken: list[Write] = []
        self.undone: list[Write] = []
        """Those that the buffer lacks, oldest last."""
        self.typed_over: tuple[Write, Plan] | None = None
        """A write, and the buffer after typing that came too soon for the person to have read it."""
        self.unchecked: list[Write] = []
        """Those that have yet to be checked for words of the person's that they dropped."""
        self.moved: set[tuple[str, str]] = set()
        """Each question that changed under a saved answer, with that answer. An undo must not bring the two back."""
        self.must_ask = False
        self.taken_at = 0.0
        self._recent: list[tuple[float, Write]] = []
        """Those that may be too new to have been read, each with the time when it no longer is."""
        self._unsaved = 0
        """How many of the last `taken` have come since the last save."""
        self._removed: list[Write] = []
        """Those that are gone from the buffer, by an undo or else on purpose."""
        self._removed_at = 0.0
        self._undone_to: list[Plan] = []
        """Where each undo since the last write has led."""
        self._stops: list[Plan] = []
        """Those of them that lack a write, and that the person had made."""
        self._redos: list[tuple[Plan, Plan]] = []

    def take(self, write: Write) -> None:
        """It has all that was undone in it. Putting that back has emptied the editor's own list of redos."""
        has_typed_on = not any(is_same(write.before, each) for each in self._undone_to)
        if self.undone and not has_typed_on and not is_same(write.after, self.undone[0].after):
            self._redos = [*self._redos[-_MOST_KEPT:], *pairwise(self._way_back(write))]
        self._undone_to, self._stops = [], []
        self.taken, self.undone, self._removed = [*self.taken[-_MOST_KEPT:], write], [], []
        self._unsaved += 1
        self.unchecked.append(write)
        self.typed_over, self.taken_at = None, time.monotonic()
        self._recent = [each for each in self._recent if each[0] > self.taken_at - _LATEST_KEY_SECONDS]
        self._recent.append((self.taken_at + READING_SECONDS, write))

    def retract(self, write: Write) -> None:
        """It was the person's own typing after all, which may have come too soon after the write before it."""
        self.taken = [each for each in self.taken if each is not write]
        self.unchecked = [each for each in self.unchecked if each is not write]
        self._recent = [each for each in self._recent if each[1] is not write]
        unread = self._unread_at(self.taken_at)
        self.typed_over = (unread[-1], write.after) if unread else None

    def _way_back(self, write: Write) -> list[Plan]:
        """The texts that one redo after another should give: each that an undo stopped at, with the write in it."""
        way, end = [write.after], self.undone[0].after
        for stop in reversed(self._stops):
            merged = merge_cleanly(write.before, stop, write.after)
            if merged and not any(same_text(merged.text, each.text) for each in (*way, end)):
                way.append(merged)
        return [*way, end]

    def unread(self, pressed_at: float) -> set[str]:
        """The questions that took another's place too lately for the person to have read them before a key."""
        return {name for write in self._unread_at(pressed_at) for name in swapped_in(write.before, write.after)}

    def has_unread_content(self) -> bool:
        """Whether what an approval signs has changed too lately for the person to have read it."""
        unread = self._unread_at(time.monotonic())
        return any(content_digest(write.before) != content_digest(write.after) for write in unread)

    def _unread_at(self, moment: float) -> list[Write]:
        return [write for until, write in self._recent if moment < until]

    def follow(self, plan: Plan) -> None:
        """For each single change of the buffer."""
        if self._removed and time.monotonic() > self._removed_at + _REPORT_SECONDS:
            self._removed = []
        gone = self._removed or self.undone
        if gone and is_same(plan, gone[-1].after):
            self.taken.append(gone.pop())
        elif self.taken and is_same(plan, self.taken[-1].before):
            self._removed.append(self.taken.pop())
            self._removed_at, self._unsaved = time.monotonic(), max(self._unsaved - 1, 0)
        elif self.taken and time.monotonic() < self.taken_at + READING_SECONDS:
            self.typed_over = self.taken[-1], plan

    def ask_again(self, moved: set[tuple[str, str]]) -> None:
        self.moved |= moved
        self.must_ask |= bool(moved)

    @property
    def may_ask_again(self) -> bool:
        return bool(self.typed_over or self.must_ask)

    @property
    def needs_edit(self) -> bool:
        """Whether the buffer may need a change although the file has had none."""
        return bool(self.undone) or self.may_ask_again

    def was_undo(self, plan: Plan, *, is_one_step: bool = False, is_stop: bool = True) -> bool:
        """The editor says so of its last change. True if that took back an outside write, and nothing else.

        Where it reports each step by itself, whatever else has changed since is typing.
        """
        is_only_write = bool(self._removed) and (is_one_step or is_same(plan, self._removed[-1].before))
        self._undone_to = [*self._undone_to[-_MOST_KEPT:], plan]
        self.undone, self._removed = self.undone + self._removed, []
        if self.undone and is_stop:
            self._stops = [*self._stops[-_MOST_KEPT:], plan]
        return is_only_write

    def redo_from(self, plan: Plan) -> Plan | None:
        return next((target for at, target in reversed(self._redos) if is_same(plan, at)), None)

    def saved(self) -> None:
        self.taken = [Write(each.before, each.after, each.before, each.after) for each in self.taken]
        self._unsaved = 0

    def taken_back_by(self, theirs: Plan, base: Plan) -> list[Write]:
        """The last writes, newest first, where the file has gone back towards what it held before them.

        `git stash pop` does that, and would otherwise bring again a line that the person has since changed.
        """
        writes = self.taken[len(self.taken) - min(self._unsaved, len(self.taken)) :][::-1]
        distances = [_distance(theirs, each) for each in (base, *(write.base for write in writes))] if writes else [0]
        return writes[: distances.index(min(distances))]


def _distance(one: Plan, other: Plan) -> int:
    mine, others = (Counter(bare(line) for part in plan.parts for line in part.section.lines) for plan in (one, other))
    return (mine - others).total() + (others - mine).total()
