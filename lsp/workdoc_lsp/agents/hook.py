"""The entry point of `workdoc hook`. Most events need nothing done, and end here before any slow import."""

import json
import sys

from workdoc_lsp.agents.conversations import SHELLS, Conversation, forget_old

# Our wake-up messages arrive as prompts too: in a tag from Claude Code, or with our signature from Codex.
_NOT_THE_PERSONS = ("<", "[workdoc]")
_ALWAYS_LOOKED_AT = ("ExitPlanMode", "AskUserQuestion", "mcp__")


def serve(*, in_background: bool) -> int:
    """Handles one event and returns the exit code. A failure blocks no agent that has no plan."""
    try:
        event = json.loads(sys.stdin.buffer.read())
        conversation = Conversation(event.get("session_id") or "unknown")
    except (ValueError, AttributeError, TypeError, OSError, RecursionError):
        return 0
    try:
        if _is_idle(event, conversation):
            return 0
        from workdoc_lsp.agents.hook_events import respond

        return respond(event, in_background=in_background)
    except KeyboardInterrupt:
        return 0
    except Exception as error:
        if "session_id" in event:
            _report(event, conversation, str(error).rstrip(".") or type(error).__name__)
        return 0


def _is_idle(event: dict[str, object], conversation: Conversation) -> bool:
    kind, tool, given = event.get("hook_event_name"), str(event.get("tool_name")), event.get("tool_input")
    if kind == "UserPromptSubmit":
        conversation.mark("running", is_set=False)
        if not (prompt := str(event.get("prompt", ""))).lstrip().startswith(_NOT_THE_PERSONS):
            conversation.note_said(prompt)
        forget_old()
        return True
    if kind == "SessionStart" or tool.startswith(_ALWAYS_LOOKED_AT) or conversation.has("presenting"):
        return False
    fields = given if isinstance(given, dict) else {}
    subject = str(fields.get("command") or fields.get("file_path") or "").lower()
    if tool in SHELLS:
        return "workdoc" not in subject
    if kind == "PreToolUse":
        conversation.require_usable()
    is_markdown = ".md" in subject or ".markdown" in subject
    return not is_markdown and (kind == "PostToolUse" or not conversation.has("tied"))


def _report(event: dict[str, object], conversation: Conversation, why: str) -> None:
    from contextlib import suppress

    if is_call := event.get("hook_event_name") == "PreToolUse" and event.get("tool_name") != "ExitPlanMode":
        with suppress(Exception):
            from workdoc_lsp.agents.hook_failures import hold_back

            if hold_back(event, conversation, why):
                return
    if not conversation.has("failed"):
        with suppress(OSError):
            conversation.mark("failed")
        if conversation.has("failed") or not is_call:  # Otherwise every edit would say it again.
            print(json.dumps({"systemMessage": f"workdoc's hook failed, so the agent is not held or woken: {why}."}))
