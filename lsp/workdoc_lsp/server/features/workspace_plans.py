"""Workspace symbols and `workdoc/plans`. The index behind them starts when it is first asked for."""

import asyncio
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from lsprotocol import types

from workdoc_grammar.plan import Plan
from workdoc_lsp.editing.outline import fork_name
from workdoc_lsp.memory.saved_answers import SavedAnswers
from workdoc_lsp.memory.workspace_plans import WorkspacePlans
from workdoc_lsp.review.overview import describe, with_life
from workdoc_lsp.server.features.gate_views import gate_views
from workdoc_lsp.server.features.lives import Lives
from workdoc_lsp.server.state.document import Document, document_key, file_name, path_of
from workdoc_lsp.server.state.session import Session
from workdoc_lsp.server.wire.positions import Json
from workdoc_lsp.server.wire.protocol import Raw, raw

_MOST_SYMBOLS = 500
_NOTICE_SECONDS = 0.5


class _Plans:
    """The index of the plans in the workspace's folders."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._on_disk: WorkspacePlans | None = None
        self._notice: asyncio.TimerHandle | None = None
        self._last: dict[Path, Plan] = {}

    async def all(self) -> dict[str, Plan]:
        """Every plan, by URI. An open document counts as it is in the editor."""
        loop, opened = asyncio.get_running_loop(), self._session.documents.values()

        def on_change() -> None:
            loop.call_soon_threadsafe(self.changed)

        self._on_disk = self._on_disk or WorkspacePlans(on_change)
        on_disk = await self._on_disk.under(self._session.folders, (each.path for each in opened if each.path))
        last, self._last = self._last, dict(on_disk)
        for path in [path for path, plan in on_disk.items() if last.get(path, plan) is not plan]:
            await asyncio.to_thread(SavedAnswers.of_file(path).note_if_moved, last[path], on_disk[path])
        plans = {path.as_uri(): plan for path, plan in on_disk.items()}
        plans |= {each.uri: each.plan for each in opened if each.is_plan and not (each.disk and each.disk.is_gone)}
        return dict(sorted(plans.items()))

    def changed(self, _: Document | None = None) -> None:
        if self._notice:
            self._notice.cancel()
        loop = asyncio.get_running_loop()
        self._notice = loop.call_later(_NOTICE_SECONDS, self._session.tell, "workdoc/plansChanged", {})


_INDEXES: WeakKeyDictionary[Session, tuple[_Plans, Lives]] = WeakKeyDictionary()


async def live_plans(session: Session) -> dict[str, Plan]:
    """By URI."""
    plans, lives = _INDEXES[session]
    life = await lives.of(found := await plans.all())
    return {uri: plan for uri, plan in found.items() if life[uri] == "live"}


def register(session: Session) -> None:
    plans, lives = _INDEXES[session] = _Plans(session), Lives(session)
    session.on_change.append(plans.changed)

    @session.feature("workdoc/plans")
    async def list_plans(_: Any) -> Raw:
        def entry(uri: str, plan: Plan) -> Json:
            position, is_presented = partial(session.positions.to_client, plan), document_key(uri) in session.presented
            gate = session.gates.get(document_key(uri))
            described = describe(plan, file_name(uri), 0, position, gate=gate, is_presented=is_presented)
            return {"uri": uri, **with_life(described, life[uri], is_quiet=life[uri] != "live")}

        def listing(found: dict[str, Plan]) -> Raw:
            described = [entry(uri, plan) for uri, plan in found.items()]
            return raw(sorted(described, key=lambda plan: (plan["life"] != "live", not plan["waiting"])))

        found, views = await plans.all(), gate_views(session)
        life = await lives.of(found)
        live = (uri for uri in found if life[uri] == "live")
        unopened = {uri: path for uri in live if not session.document(uri) and (path := path_of(uri))}
        views.unopened = {document_key(uri): (path, found[uri]) for uri, path in unopened.items()}
        await views.complete()
        return await asyncio.to_thread(listing, found)

    @session.feature(types.WORKSPACE_SYMBOL)
    async def workspace_symbol(params: types.WorkspaceSymbolParams) -> Raw:
        return raw(await asyncio.to_thread(_symbols, await plans.all(), params.query.casefold().split()))


def _symbols(plans: dict[str, Plan], words: list[str]) -> list[Json]:
    symbols = []
    for uri, plan in plans.items():
        named = [(plan.title, 0, types.SymbolKind.File)] if plan.title else []
        named += [(fork_name(fork), plan.line_of(fork), types.SymbolKind.Enum) for fork in plan.forks]
        named += [(each.title, each.line, types.SymbolKind.Field) for each in plan.work.questions if each.title]
        for name, line, kind in named:
            if all(word in name.casefold() for word in words):
                place = {"line": line, "character": 0}
                location = {"uri": uri, "range": {"start": place, "end": place}}
                symbols.append({"name": name, "kind": kind.value, "location": location, "containerName": plan.title})
    return symbols[:_MOST_SYMBOLS]
