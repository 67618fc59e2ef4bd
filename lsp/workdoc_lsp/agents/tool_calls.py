"""Parses a coding agent's tool call into the files that it would edit and the workdoc commands that it would run."""

from pathlib import Path

from workdoc_lsp.agents.events import Edits, McpCall, ShellLine, ToolCall
from workdoc_lsp.agents.guard import Call, FileEdit


def edits_by(tool: ToolCall | None, folder: Path) -> list[FileEdit]:
    return [FileEdit(folder / name, change) for name, change in tool.changes if name] if isinstance(tool, Edits) else []


def calls_by(tool: ToolCall | None, folder: Path) -> list[Call]:
    if isinstance(tool, ShellLine):
        from workdoc_lsp.agents.shell_lines import calls_in  # An edit need not load the parser.

        return calls_in(tool.text, folder)
    if not isinstance(tool, McpCall) or not isinstance((given := tool.arguments).get("file"), str):
        return []
    words = [str(given[key]) for key in ("step", "state", "text") if key in given]
    return [Call(tool.name, folder / given["file"], words, {"--done": ""} if given.get("done") else {})]
