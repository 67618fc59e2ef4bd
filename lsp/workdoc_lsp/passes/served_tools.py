"""Adapts a pass's read tools for `mcp/project_files.py`, which serves them to Claude Code or Codex."""

import threading
from pathlib import Path

from workdoc_lsp.errors import RequestError
from workdoc_lsp.passes.backends.tools import DEFINITIONS, RESULT_LEAD, ToolError, Tools


class ProjectFiles:
    """The read tools of one pass, safe to call from several threads."""

    def __init__(self, root: Path) -> None:
        self._tools, self._turn = Tools(root), threading.Lock()
        self.descriptions: dict[str, str] = {each["name"]: each["description"] for each in DEFINITIONS}

    def run(self, name: str, **arguments: object) -> str:
        try:
            with self._turn:  # Calls that come together share one budget.
                return RESULT_LEAD + self._tools.run(name, arguments)
        except ToolError as error:
            raise RequestError(str(error)) from error
