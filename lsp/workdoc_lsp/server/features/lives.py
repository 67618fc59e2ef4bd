"""Works out the life of each plan that an editor lists, off the event loop."""

import asyncio
import time
from pathlib import Path
from typing import NamedTuple

from workdoc_grammar.plan import Plan
from workdoc_lsp.gate.progress import Life
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.server.features.gate_views import new_viewer
from workdoc_lsp.server.state.document import document_key, path_of
from workdoc_lsp.server.state.session import Session
from workdoc_lsp.store.project import Projects

_KEPT_SECONDS = 30


class _Known(NamedTuple):
    plan: Plan
    life: Life
    until: float


class Lives:
    """Remembers each for a while, since the list is asked for at every pause in typing."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._known: dict[str, _Known] = {}

    async def of(self, plans: dict[str, Plan]) -> dict[str, Life]:
        """By URI."""
        now = time.monotonic()
        known = {uri: each for uri, each in self._known.items() if plans.get(uri) is each.plan and now < each.until}
        due = {uri: path for uri in plans if uri not in known and not self._is_in_use(uri) and (path := path_of(uri))}
        if due:
            lives = await asyncio.to_thread(self._look, [(path, plans[uri]) for uri, path in due.items()])
            known |= {uri: _Known(plans[uri], life, now + _KEPT_SECONDS) for uri, life in zip(due, lives, strict=True)}
        self._known = known
        return {uri: known[uri].life if uri in known else "live" for uri in plans}

    def _is_in_use(self, uri: str) -> bool:
        document = self._session.document(uri)
        is_unsaved = document and not document.is_clean_at(document.plan)
        return bool(is_unsaved) or document_key(uri) in self._session.presented

    def _look(self, plans: list[tuple[Path, Plan]]) -> list[Life]:
        from workdoc_lsp.handover.holder import holder_of  # Slow to load.

        folders, viewer = self._session.folders, new_viewer(self._session)
        projects = Projects(folders, folders[0] if folders else None)
        return [
            viewer.life(Found(path, plan, projects.of(path)), has_agent=bool(holder_of(path))) for path, plan in plans
        ]
