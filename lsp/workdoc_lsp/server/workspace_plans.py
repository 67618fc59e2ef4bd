"""Workspace symbols and `workdoc/plans`. The index behind them starts when it is first asked for."""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lsprotocol import types

from workdoc_grammar.plan import Plan
from workdoc_lsp.rules.overview import describe
from workdoc_lsp.server.document import Document
from workdoc_lsp.server.outline import fork_name
from workdoc_lsp.server.positions import Json
from workdoc_lsp.server.protocol import Raw, raw
from workdoc_lsp.server.session import Session
from workdoc_lsp.workspace.files import real_path

if TYPE_CHECKING:
    from workdoc_lsp.workspace.index import PlanIndex

_MOST_SYMBOLS = 500
_NOTICE_SECONDS = 0.5


class _Plans:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._indexes: dict[Path, PlanIndex] = {}
        self._starting = asyncio.Lock()
        self._notice: asyncio.TimerHandle | None = None

    async def all(self) -> dict[str, Plan]:
        """By URI. An open document counts as it is in the editor."""
        async with self._starting:
            await asyncio.to_thread(self._follow, self._session.folders, asyncio.get_running_loop())
        while not all(index.watcher.scanned.is_set() for index in self._indexes.values()):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        opened = self._session.documents.values()
        open_paths = {real_path(document.path) for document in opened if document.path}
        plans = {
            (folder / path.relative_to(index.top)).as_uri(): entry.plan
            for folder, index in self._indexes.items()
            for path, entry in index.plans.items()
            if path not in open_paths
        }
        return dict(sorted((plans | {document.uri: document.plan for document in opened if document.is_plan}).items()))

    def _follow(self, folders: list[Path], loop: asyncio.AbstractEventLoop) -> None:
        from workdoc_lsp.workspace.index import PlanIndex

        def on_change() -> None:
            loop.call_soon_threadsafe(self.changed)

        indexes = dict(self._indexes)
        for folder in indexes.keys() - folders:
            indexes.pop(folder).watcher.stop()
        for folder in folders - indexes.keys():
            indexes[folder] = PlanIndex(real_path(folder), on_change)
            indexes[folder].watcher.start()
        self._indexes = indexes

    def changed(self, _: Document | None = None) -> None:
        if self._notice:
            self._notice.cancel()
        loop = asyncio.get_running_loop()
        self._notice = loop.call_later(_NOTICE_SECONDS, self._session.tell, "workdoc/plansChanged", {})


def register(session: Session) -> None:
    plans = _Plans(session)
    session.on_change.append(plans.changed)

    @session.feature("workdoc/plans")
    async def list_plans(_: Any) -> Raw:
        def listing(found: dict[str, Plan]) -> Raw:
            described = [{"uri": uri, **describe(plan, uri.rpartition("/")[2], 0)} for uri, plan in found.items()]
            return raw(sorted(described, key=lambda plan: not plan["waiting"]))

        return await asyncio.to_thread(listing, await plans.all())

    @session.feature(types.WORKSPACE_SYMBOL)
    async def workspace_symbol(params: types.WorkspaceSymbolParams) -> Raw:
        return raw(await asyncio.to_thread(_symbols, await plans.all(), params.query.casefold().split()))


def _symbols(plans: dict[str, Plan], words: list[str]) -> list[Json]:
    symbols = []
    for uri, plan in plans.items():
        named = [(plan.title, 0, types.SymbolKind.File)] if plan.title else []
        named += [(fork_name(fork), plan.line_of(fork), types.SymbolKind.Enum) for fork in plan.forks]
        for name, line, kind in named:
            if all(word in name.casefold() for word in words):
                place = {"line": line, "character": 0}
                location = {"uri": uri, "range": {"start": place, "end": place}}
                symbols.append({"name": name, "kind": kind.value, "location": location, "containerName": plan.title})
    return symbols[:_MOST_SYMBOLS]
