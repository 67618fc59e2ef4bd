"""The entry point of `workdoc hook`. Most events need nothing done, and end here before any slow import."""

import json
import sys
from contextlib import suppress
from functools import partial

from workdoc_lsp.agents.adapters import adapter_for
from workdoc_lsp.agents.adapters.adapter import Adapter
from workdoc_lsp.agents.conversations import Conversation, forget_old
from workdoc_lsp.agents.events import Edits, Event, PlanExit, Reads, Reply, Scheduling, ShellLine
from workdoc_lsp.agents.shaped_files import untold_files

_SIGNATURE = "[workdoc]"  # Our own wakes may arrive as prompts.


def serve(*, in_background: bool) -> int:
    """Handles one event and returns the exit code. An agent that we do not know is left alone."""
    try:
        fields = json.loads(sent := sys.stdin.buffer.read())
    except (ValueError, OSError, RecursionError, AttributeError):  # The last is for a closed input.
        return 0
    adapter = adapter_for(fields) if isinstance(fields, dict) else None
    if not adapter or not (event := adapter.read()) or not event.conversation:
        return 0
    conversation = Conversation(event.conversation)
    try:
        is_idle, shaped = _is_idle(event, conversation), _shaped(adapter, event, conversation)
        if is_idle and not shaped:
            return 0
        from workdoc_lsp.agents.twin_hooks import is_taken_by_a_twin

        if is_taken_by_a_twin(conversation, sent + b"in the background" * in_background):
            return 0
        tell = partial(_tell, event, conversation, shaped)
        if is_idle:
            return adapter.send(Reply("context", said)) if (said := tell()) else 0
        if _is_for_the_guard(event, conversation):  # It comes before each edit, and needs none of the waiting.
            from workdoc_lsp.agents.tool_calls import judge_tool, ties_of, with_context

            reply = with_context(judge_tool(adapter, event, ties_of(adapter, event)), tell)
            return adapter.send(reply) if reply else 0
        from workdoc_lsp.agents.hook_events import respond

        return respond(adapter, event, tell, in_background=in_background)
    except KeyboardInterrupt:
        return 0
    except Exception as error:
        with suppress(OSError):
            _report(adapter, event, conversation, str(error).rstrip(".") or type(error).__name__)
        return 0


def _shaped(adapter: Adapter, event: Event, conversation: Conversation) -> list[tuple[str, str]]:
    """Earlier decisions are a help, so no failure to find them stops a tool."""
    with suppress(Exception):
        return untold_files(event, conversation) if event.kind == adapter.hears_of_files else []
    return []


def _tell(event: Event, conversation: Conversation, shaped: list[tuple[str, str]]) -> str:
    with suppress(Exception):
        if shaped:
            from workdoc_lsp.agents.telling import earlier_decisions

            return earlier_decisions(event, conversation, shaped)
    return ""


def _is_for_the_guard(event: Event, conversation: Conversation) -> bool:
    is_about_plan_mode = (
        isinstance(event.tool, PlanExit) or conversation.has("presenting") or conversation.has("cleared")
    )
    return event.kind == "before-tool" and not is_about_plan_mode


def _is_idle(event: Event, conversation: Conversation) -> bool:
    if isinstance(event.tool, Reads):
        return True
    if event.kind == "prompt":
        if not event.subagent:
            conversation.note_turn(event.turn)
        conversation.mark("running", is_set=False)
        conversation.mark("cleared", is_set=False)  # After a yes, the agent goes on with no prompt.
        if event.prompt is not None and not event.prompt.lstrip().startswith(_SIGNATURE):
            conversation.note_prompt(event.prompt)
        forget_old()
        return True
    if isinstance(event.tool, Scheduling):
        conversation.note_scheduled(event.tool.prompt)
        return True
    if event.kind == "start" or conversation.has("presenting") or conversation.has("cleared"):
        return False
    if isinstance(event.tool, ShellLine):
        return "workdoc" not in event.tool.text.lower()
    if isinstance(event.tool, Edits):
        if event.kind == "before-tool":
            conversation.require_usable()
        is_markdown = any(".md" in name.lower() or ".markdown" in name.lower() for name, _ in event.tool.changes)
        return not is_markdown and (event.kind == "after-tool" or not conversation.has("tied"))
    return not event.tool and not conversation.has("tied") and not conversation.has("listening")


def _report(adapter: Adapter, event: Event, conversation: Conversation, why: str) -> None:
    """A failure blocks no agent that has no plan."""
    if is_call := event.kind == "before-tool" and not isinstance(event.tool, PlanExit):
        with suppress(Exception):
            from workdoc_lsp.agents.hook_failures import holding_back

            if reply := holding_back(event, conversation, why):
                adapter.send(reply)
                return
    if not conversation.has("failed"):
        with suppress(OSError):
            conversation.mark("failed")
        if conversation.has("failed") or not is_call:  # Otherwise every edit would say it again.
            adapter.send(Reply("warn", f"workdoc's hook failed, so the agent is not held or woken: {why}."))
