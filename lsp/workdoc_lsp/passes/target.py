"""Where a pass reads a plan and where its edits go: a file here, an editor's buffer in the server."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from workdoc_grammar.dialects.tools import Dialect
from workdoc_grammar.plan import Plan
from workdoc_lsp.agent.rebase import Outcome
from workdoc_lsp.workspace.cache import edit_file, identity
from workdoc_lsp.workspace.files import read_plan

Change = Callable[[Plan], Outcome]

_LULL_SECONDS = 0.05
_LULL_TRIES = 40


class Target(Protocol):
    @property
    def key(self) -> str:
        """The same in every process that works on this plan."""

    @property
    def name(self) -> str: ...

    @property
    def path(self) -> Path | None: ...

    async def read(self) -> Plan: ...

    async def commit(self, change: Change) -> tuple[Plan, Outcome]:
        """Applies `change` to the current text, anew whenever the text moves first. Gives that text too."""


class FileTarget:
    def __init__(self, path: Path, dialect: Dialect) -> None:
        self.path, self.dialect = path, dialect
        self.key = identity(path)
        self.name = path.name

    async def read(self) -> Plan:
        await self._lull()
        return (await asyncio.to_thread(read_plan, self.path)).plan.in_dialect(self.dialect)

    async def commit(self, change: Change) -> tuple[Plan, Outcome]:
        attempts: list[tuple[Plan, Outcome]] = []

        def attempt(current: Plan) -> Plan:
            attempts.append((current, change(current)))
            return attempts[-1][1].plan

        await self._lull()
        await asyncio.to_thread(edit_file, self.path, self.dialect, attempt)
        return attempts[-1]

    async def _lull(self) -> None:
        """In the middle of a save, the file may be missing or half written."""
        for _ in range(_LULL_TRIES):
            with suppress(OSError):
                status = self.path.stat()
                if status.st_size and abs(time.time() - status.st_mtime) > _LULL_SECONDS:
                    return
            await asyncio.sleep(_LULL_SECONDS)
