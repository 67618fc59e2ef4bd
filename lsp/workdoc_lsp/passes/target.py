"""Where a pass reads a plan and where its edits go: a file here, an editor's buffer in the server."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from workdoc_grammar.dialects.tools import Dialect
from workdoc_grammar.plan import Plan
from workdoc_lsp.agent.rebase import Outcome
from workdoc_lsp.workspace.cache import edit_file, identity
from workdoc_lsp.workspace.files import read_plan

Change = Callable[[Plan], Outcome]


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
        return (await asyncio.to_thread(read_plan, self.path)).plan.in_dialect(self.dialect)

    async def commit(self, change: Change) -> tuple[Plan, Outcome]:
        attempts: list[tuple[Plan, Outcome]] = []

        def attempt(current: Plan) -> Plan:
            attempts.append((current, change(current)))
            return attempts[-1][1].plan

        await asyncio.to_thread(edit_file, self.path, self.dialect, attempt)
        return attempts[-1]
