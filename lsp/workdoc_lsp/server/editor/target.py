"""Edits a plan through the editor's buffer, and waits until the editor shows that the edit arrived."""

import asyncio
import time
from contextlib import suppress

from workdoc_grammar.markdown.text import content_end
from workdoc_grammar.plan import Plan
from workdoc_lsp.errors import PassError, WorkspaceError
from workdoc_lsp.server.state.document import Document, document_key
from workdoc_lsp.server.state.outside_writes import same_text
from workdoc_lsp.server.state.session import TAKES_NO_EDITS, TYPING_PAUSE_SECONDS, Session
from workdoc_lsp.store.files import TOO_LARGE
from workdoc_lsp.store.target import Change, Committed, FileTarget

_REFUSALS_OF_ONE_VERSION = 3
_CONFIRMATION_SECONDS = 2.0
_SAVE_SECONDS = 2.0
_SAVE_POLL_SECONDS = 0.02


class EditorTarget:
    """The `Target` for an open document. It follows the plan if the document is closed or reopened meanwhile."""

    def __init__(self, session: Session, document: Document, *, may_save: bool = True) -> None:
        self._may_save = may_save
        self._session = session
        self._uri, self._dialect = document.uri, document.plan.dialect
        self.path = document.path
        self.key = self._file().key if document.path else document_key(document.uri)
        self.name = document.path.name if document.path else document.uri

    def _file(self) -> FileTarget:
        if not self.path:
            raise PassError(f"{self.name} was closed before the edit could be made.")
        return FileTarget(self.path, self._dialect)

    def _document(self) -> Document | None:
        document = self._session.document(self._uri)
        if document and document.oversized:
            raise PassError(f"{self.name}: {TOO_LARGE}.")
        if document:
            self._dialect = document.plan.dialect
        return document

    def require_writable(self) -> None:
        self._require_edits()
        if self.path:
            self._file().require_writable()

    def _require_edits(self) -> None:
        if not self._session.client.applies_edits:
            raise PassError(f"{self.name} was not changed: {TAKES_NO_EDITS}.")

    async def read(self) -> Plan:
        document = self._document()
        return document.plan if document else await self._file().read()

    async def commit(self, change: Change, label: str) -> Committed:
        refusals = 0
        while document := self._document():
            before = document.plan
            after = await asyncio.to_thread(change, before)
            can_save = self._may_save and after is not before and self._session.client.notifications
            was_clean = can_save and (document.is_clean_at(before) or await self._is_on_disk(before))
            if document.plan is not before or self._session.document(self._uri) is not document:
                await asyncio.sleep(TYPING_PAUSE_SECONDS)
                continue
            if after is before:
                return Committed(before, after)
            if await self._deliver(document, after, label):
                if was_clean and same_text(document.plan.text, after.text):
                    self._session.ask_to_save(document)
                return Committed(before, after)
            refusals = refusals + 1 if document.plan is before else 0
            if refusals == _REFUSALS_OF_ONE_VERSION:
                raise PassError(f"The editor did not accept the edit. Is {self.name} read-only?")
        return await self._file().commit(change, label)

    async def is_saved(self) -> bool:
        deadline = time.monotonic() + (_SAVE_SECONDS if self._session.client.notifications else 0)
        while (document := self._document()) and not await self._is_on_disk(document.plan):
            if time.monotonic() >= deadline:
                return False
            await asyncio.sleep(_SAVE_POLL_SECONDS)
        return True

    async def save(self) -> bool:
        if (document := self._document()) and not await self._is_on_disk(document.plan):
            self._session.ask_to_save(document)
        return await self.is_saved()

    async def _is_on_disk(self, plan: Plan) -> bool:
        try:
            return same_text((await self._file().read()).text, plan.text)
        except (PassError, WorkspaceError):
            return False

    async def _deliver(self, document: Document, after: Plan, label: str) -> bool:
        """Sends an edit, and waits to see its text in a change, since Neovim reports a stale edit as applied."""
        self._require_edits()
        before = document.plan
        written = _texts(after) - _texts(before)
        changed, arrived = asyncio.Event(), asyncio.Event()

        def watch(plan: Plan) -> None:
            changed.set()
            if written & _texts(plan):
                arrived.set()

        document.watchers.append(watch)
        try:
            if is_applied := await self._session.apply_edit(document, after, label):
                await _wait(changed, _CONFIRMATION_SECONDS)
                if not changed.is_set() and not self._session.client.versioned_edits:
                    # With no version to check, the editor would apply a second try on top of the first.
                    raise PassError(f"The editor did not confirm the edit. Check {self.name} before another.")
            await _wait(arrived, TYPING_PAUSE_SECONDS)
        finally:
            document.watchers.remove(watch)
        return is_applied and arrived.is_set()  # An undo may bring some of the same text.


def _texts(plan: Plan) -> set[tuple[str, ...]]:
    """Without blank lines at the end, which Neovim adds to an edit at the end of a file."""
    return {part.section.lines[: content_end(part.section.lines, 0, part.size)] for part in plan.parts}


async def _wait(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), seconds)
