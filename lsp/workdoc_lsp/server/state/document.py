"""The server's state for each open document."""

import asyncio
import os
import time
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from lsprotocol import types
from pygls.uris import to_fs_path

from workdoc_grammar.markdown.text import Span, TextEdit
from workdoc_grammar.plan import Plan, parse
from workdoc_grammar.work.start import Start
from workdoc_lsp.lint.action import Action
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.server.state.analysis import Analysis
from workdoc_lsp.server.state.disk import Disk
from workdoc_lsp.server.state.outside_writes import is_same, same_text
from workdoc_lsp.server.state.oversized import Oversized, size_of
from workdoc_lsp.server.wire.positions import Positions
from workdoc_lsp.store.files import MAX_FILE_BYTES
from workdoc_lsp.store.project import Project

_GLIMPSE = 20_000
_OUR_SAVE_SECONDS = 3
"""A save that we ask for is reported within this time."""


def path_of(uri: str) -> Path | None:
    name = to_fs_path(uri) if uri.startswith("file:") else None
    return Path(name) if name and "\0" not in name else None


def file_name(uri: str) -> str:
    return unquote(uri.rpartition("/")[2])


@lru_cache(maxsize=256)  # Every message asks, several times.
def document_key(uri: str) -> str:
    """The same for every spelling of one URI, such as `c%3A` and `C:`."""
    return os.path.normcase(path) if (path := path_of(uri)) else uri


class Expected(NamedTuple):
    """An edit that the editor has been sent, or offered."""

    before: Plan
    after: Plan
    action: Action


class OwedSave(NamedTuple):
    """The last save that we asked for, while the file has yet to hold its text."""

    plan: Plan
    counts: bool
    version: int


class Document:
    """A document that is open in the editor. Its Plan is also its text buffer."""

    def __init__(self, item: types.TextDocumentItem, project: Project) -> None:
        self.uri = item.uri
        self.path = path_of(item.uri)
        self.version = item.version
        self.plan = self.opened = parse("")
        self.oversized: Oversized | None = None
        """While this holds the text, `plan` is empty."""
        self.needs_refusal = False
        self._most_bytes = 0
        """Never below the true size. Deletions are not counted, so that a keystroke need not measure the text."""
        self.saves_asked: list[tuple[Plan, bool]] = []
        """The texts that the editor has yet to save for us, each with whether that counts as the person's save."""
        self.save_asked_at = 0.0
        self.owed: OwedSave | None = None
        self._answered: Plan | None = None
        """The last of those that it has saved."""
        self.overtaken: tuple[Plan, Plan] | None = None
        """A text that we asked to have saved, and what the editor wrote, having taken in some typing."""
        self.with_room: Plan | None = None
        """A saved text plus an empty place to type that we added. It is saved only along with the next edit."""
        self.waivers_shown: tuple[str | None, list[str]] | None = None
        """The code's tree, and the gate's reasons against accepting it, as the person was last told them."""
        self.start_shown: tuple[Plan, Start | None] | None = None
        """Where the work would begin, as it was shown among the terms of that text."""
        self.expected: list[Expected] = []
        self.acting = asyncio.Lock()
        """Makes the person's actions take effect in the order in which they were asked for."""
        self._analysis: Analysis | None = None
        self.last_edited_line = 0
        self.save_is_explicit = True
        self.watchers: list[Callable[[Plan], None]] = []
        """Called after each single change, before the next."""
        self.is_plan = False
        self.user_name: str | None = None
        self.disk: Disk | None = None
        """For a plan that has a file."""
        self.join(project)
        self._set_text(item.text)
        self._recognise()
        self.opened = self.plan

    def join(self, project: Project) -> None:
        self.project = project
        self._recogniser = project.recogniser(self.path or Path(self.uri.rpartition(":")[2]))
        self.forget_findings()
        self._recognise()

    def change(self, params: types.DidChangeTextDocumentParams, positions: Positions) -> None:
        self.forget_findings()
        before = self.plan
        for change in params.content_changes:
            if isinstance(change, types.TextDocumentContentChangePartial):
                buffer = self.oversized or self.plan
                ends = sorted(positions.from_client(buffer, end) for end in (change.range.start, change.range.end))
                self._edit(TextEdit(Span(*ends[0], *ends[1]), change.text))
                self.last_edited_line = ends[0][0]
            else:
                self._set_text(change.text)
            for watcher in self.watchers:
                watcher(self.plan)
            if self.disk:
                self.disk.changed(before, self.plan)
        self.version = params.text_document.version
        self._recognise()

    def _edit(self, edit: TextEdit) -> None:
        self._most_bytes += size_of(edit.text)
        if self.oversized or self._most_bytes > MAX_FILE_BYTES:
            self._set_text((self.oversized or Oversized(self.plan.text)).text_after(edit))
        else:
            self.plan = self.plan.edited(edit)

    def _set_text(self, text: str) -> None:
        self._most_bytes = size_of(text)
        if self._most_bytes <= MAX_FILE_BYTES:
            self.plan, self.oversized = self.plan.with_text(text) if self.plan.line_count else parse(text), None
            return
        if not self.oversized:
            # Only a plan is refused for its size. Other Markdown is ignored.
            self.needs_refusal = self.is_plan or self._recogniser(parse(text[:_GLIMPSE])) is not None
        self.plan, self.oversized = parse(""), Oversized(text)

    def _recognise(self) -> None:
        found = None if self.oversized else self._recogniser(self.plan, was_plan=self.is_plan)
        self.plan, self.is_plan = found or self.plan, found is not None
        if found and found.line_count and self.path and not self.disk:
            self.disk = Disk(self.path, found)

    @property
    def workplace(self) -> Project:
        """The checkout in which the plan's work was last done."""
        return Found(self.path, self.plan, self.project).as_last_worked_on().workplace if self.path else self.project

    def is_clean_at(self, plan: Plan) -> bool:
        """Whether it holds nothing of the person's that is not on disk, or on its way there."""
        is_asked = any(asked is plan for asked, _ in self.saves_asked)
        is_saved = self.disk and (self.disk.has_held(plan) or self.disk.is_about_to_hold(plan))
        # By their text, since an early letter may have come and gone.
        is_ours = any(each and is_same(each, plan) for each in (self.owed and self.owed.plan, self.with_room))
        return is_asked or is_ours or bool(is_saved)

    def saved(self) -> tuple[Plan, bool] | None:
        """Notes a save, and returns the request of ours that it answers, if any. The person may have typed on since."""
        self.overtaken = None
        if self.disk:
            self.disk.saved(self.plan)
            if self.save_is_explicit or (self.owed and self.disk.has_held(self.owed.plan)):
                self.owed = None
        for index, (plan, _) in reversed(list(enumerate(self.saves_asked))):
            if self.disk and same_text(plan.text, self.disk.base.text):
                answered, self.saves_asked = self.saves_asked[index], self.saves_asked[index + 1 :]
                self._answered = plan
                return answered
        # Of two saves that overlap, both may find the later text on disk. The requests after it still stand.
        is_repeated = self._answered and self.disk and same_text(self._answered.text, self.disk.base.text)
        if is_repeated and self.saves_asked and not self.save_is_explicit:
            return None
        asked, self.saves_asked = self.saves_asked, []
        is_ours = not self.save_is_explicit and time.monotonic() < self.save_asked_at + _OUR_SAVE_SECONDS
        # The text that we asked for lacks any outside write that was merged in since.
        if asked and is_ours and self.disk and self.disk.writes.taken_at <= self.save_asked_at:
            self.overtaken = asked[-1][0], self.disk.base
        # A formatter may have changed the text, so a request that counts as the person's save still matches.
        return None if self.save_is_explicit else next((each for each in reversed(asked) if each[1]), None)

    def forget_findings(self) -> None:
        """Drops the cached findings, after a change to the text or to anything else that they depend on."""
        if self._analysis:
            self._analysis.is_outdated = True
        self._analysis = None

    @property
    def analysis(self) -> Analysis:
        self._analysis = self._analysis or Analysis(self.plan, self.project, self.path)
        return self._analysis
