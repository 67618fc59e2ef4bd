"""Puts a coding agent's tool call to the guard, as the files that it would edit and the commands that it would run."""

from collections.abc import Callable
from pathlib import Path

from workdoc_lsp.agents.adapters.adapter import Adapter
from workdoc_lsp.agents.events import Edits, Event, McpCall, Reply, ShellLine, ToolCall
from workdoc_lsp.agents.guard import Call, FileEdit, Guard
from workdoc_lsp.agents.quotes import Quotes
from workdoc_lsp.agents.ties import Ties
from workdoc_lsp.handover.holder import Agent
from workdoc_lsp.store.files import real_path


def ties_of(adapter: Adapter, event: Event) -> Ties:
    return Ties(Agent(adapter.name, event.conversation, adapter.pid()), real_path(Path(event.folder)))


def judge_tool(adapter: Adapter, event: Event, ties: Ties) -> Reply | None:
    quotes = Quotes(ties.conversation, event.transcript, adapter.typed_as)
    guard, edits = Guard(ties, quotes, in_plan_mode=event.in_plan_mode), edits_by(event.tool, ties.folder)
    if objection := guard.judge_edits(edits) if edits else guard.judge_calls(calls_by(event.tool, ties.folder)):
        return Reply("refuse" if objection.kind == "refuse" else "ask", objection.reason)
    if isinstance(event.tool, ShellLine):
        from workdoc_lsp.agents.allowing import needs_no_prompt  # It loads the shell's parser.

        return Reply("allow") if needs_no_prompt(event.tool, ties, in_plan_mode=event.in_plan_mode) else None
    return None


def with_context(reply: Reply | None, context: Callable[[], str]) -> Reply | None:
    """A tool that is refused reads and writes nothing, so the agent is told when it tries again."""
    if (reply and reply.kind == "refuse") or not (said := context()):
        return reply
    if reply and reply.kind != "context":
        return Reply(reply.kind, reply.text, said)
    return Reply("context", f"{reply.text}\n{said}" if reply else said)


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
