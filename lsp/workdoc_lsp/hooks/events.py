"""The events of Claude Code and Codex, which are nearly alike, and the reply to each."""

import json
import os
import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from workdoc_lsp.hooks.claude_code import Transcript
from workdoc_lsp.hooks.codex import is_exec, queue_message
from workdoc_lsp.hooks.tools import calls_by, edits_by
from workdoc_lsp.service.guard import Guard
from workdoc_lsp.service.presenting import after_plan_mode, end_presentation, present, record_yes
from workdoc_lsp.service.ties import Ties
from workdoc_lsp.service.turn_ends import reminder, unfinished_plans, wait_after_turn
from workdoc_lsp.workspace.conversations import forget_old
from workdoc_lsp.workspace.files import real_path
from workdoc_lsp.workspace.holder import CLAUDE_CODE, CODEX, Agent
from workdoc_lsp.workspace.processes import is_running, run_until_ended

_WAKES_CLAUDE = 2
_NO_PROMPT = "Ask them to do it, in their editor or their own terminal, or give their exact words."


class Event:
    def __init__(self, fields: dict[str, Any]) -> None:
        self.fields, self.kind = fields, fields["hook_event_name"]
        self.tool, self.given = fields.get("tool_name", ""), fields.get("tool_input", {})
        self.folder = real_path(Path(fields.get("cwd") or "."))
        self.is_codex = "turn_id" in fields
        self.in_plan_mode = fields.get("permission_mode") == "plan" and not self.is_codex
        self._parent = os.getppid()
        pid = "" if self.is_codex else os.environ.get("CLAUDE_PID", "")
        name, conversation = CODEX if self.is_codex else CLAUDE_CODE, fields.get("session_id") or "unknown"
        self.ties = Ties(Agent(name, conversation, int(pid) if pid.isdecimal() else None), self.folder)

    def is_agent_alive(self) -> bool:
        """A killed agent cannot end its hooks."""
        pid = self.ties.agent.pid
        return os.getppid() == self._parent and (not pid or is_running(pid))

    @property
    def is_one_run(self) -> bool:
        """`claude -p` and `codex exec` have no chat, and do not end while we wait."""
        if self.is_codex:
            return is_exec(self.fields.get("transcript_path"))
        return os.environ.get("CLAUDE_CODE_ENTRYPOINT") == "sdk-cli"

    def wait(self, wake: Callable[[str], object]) -> bool:
        flags = {"in_plan_mode": self.in_plan_mode, "is_one_run": self.is_one_run}
        return run_until_ended(wait_after_turn(self.ties, wake, self.is_agent_alive, **flags))

    def reply(self, **values: object) -> None:
        print(json.dumps({"hookSpecificOutput": {"hookEventName": self.kind, **values}}))


def respond(fields: dict[str, Any], *, in_background: bool) -> int:
    event = Event(fields)
    conversation = event.ties.conversation
    if end_presentation(event.ties):
        for words in Transcript(fields.get("transcript_path")).typed_in_dialogs():
            if [conversation.digest(words)] not in conversation.messages:
                conversation.note_said(words)
    if event.kind == "Stop":
        return _wait_for_codex(event) if in_background else _end_turn(event)
    if handler := _HANDLERS.get(event.kind):
        handler(event)
    return 0


def _start(event: Event) -> None:
    forget_old()
    if lines := unfinished_plans(event.ties):
        event.reply(additionalContext=lines)


def _before_tool(event: Event) -> None:
    transcript = event.fields.get("transcript_path")
    guard = Guard(event.ties, Path(transcript) if transcript else None, in_plan_mode=event.in_plan_mode)
    edits = edits_by(event.tool, event.given, event.folder)
    objection = (
        guard.judge_edits(edits) if edits else guard.judge_calls(calls_by(event.tool, event.given, event.folder))
    )
    if not objection:
        return
    if objection.kind == "refuse":
        event.reply(permissionDecision="deny", permissionDecisionReason=objection.reason)
    elif event.is_codex:  # It takes "ask" for a fault of the hook's, and goes ahead.
        event.reply(permissionDecision="deny", permissionDecisionReason=f"{objection.reason} {_NO_PROMPT}")
    else:
        event.reply(permissionDecision="ask", permissionDecisionReason=objection.reason)


def _after_tool(event: Event) -> None:
    ties, result = event.ties, event.fields.get("tool_response")
    result = result if isinstance(result, dict) else {}
    if event.tool == "AskUserQuestion":
        ties.conversation.note_said(*map(str, (result.get("answers") or {}).values()))
    elif event.tool == "ExitPlanMode":
        path = result.get("filePath")
        if path and not result.get("isAgent") and (found := run_until_ended(record_yes(ties, ties.located(path)))):
            event.reply(additionalContext=after_plan_mode(found, shlex.quote(ties.name_of(found.path))))
    else:
        guard, calls = Guard(ties), calls_by(event.tool, event.given, event.folder)
        ties.conversation.mark("running", is_set=False)
        guard.note_written([edit.path for edit in edits_by(event.tool, event.given, event.folder)])
        guard.note_calls([call for call in calls if call.name == "new"])
        if any(call.name == "untie" or "--done" in call.options for call in calls):
            ties.untie_finished()


def _ask_permission(event: Event) -> None:
    if event.tool != "ExitPlanMode" or not (name := event.given.get("planFilePath")):
        return
    transcript = Transcript(event.fields.get("transcript_path"))

    def is_on_screen() -> bool:
        return event.is_agent_alive() and not transcript.has_new_refusal()

    response = run_until_ended(present(event.ties, event.ties.located(name), is_on_screen))
    if response and response.feedback:
        event.reply(decision={"behavior": "deny", "message": response.feedback})
    elif response:
        event.reply(decision={"behavior": "allow", "updatedInput": event.given})  # It ignores an allow without that.


def _end_turn(event: Event) -> int:
    """Claude Code runs this in the background, and Codex waits for it."""
    ties, tell = event.ties, _tell_codex if event.is_codex else _tell_claude
    ties.conversation.mark("running", is_set=False)
    ties.untie_finished()
    if said := None if event.in_plan_mode else reminder(ties):
        tell(said)
    has_told = bool(said) or ((event.is_one_run or not event.is_codex) and event.wait(tell))
    return _WAKES_CLAUDE if has_told and not event.is_codex else 0


def _tell_codex(text: str) -> None:
    print(json.dumps({"decision": "block", "reason": text}))


def _tell_claude(text: str) -> None:
    sys.stderr.buffer.write(text.encode(errors="replace"))
    sys.stderr.flush()


def _wait_for_codex(event: Event) -> int:
    if not event.is_one_run:
        event.wait(lambda text: queue_message(event.fields["session_id"], text, event.folder))
    return 0


_HANDLERS: dict[str, Callable[[Event], None]] = {
    "SessionStart": _start,
    "PreToolUse": _before_tool,
    "PostToolUse": _after_tool,
    "PermissionRequest": _ask_permission,
    "SessionEnd": lambda event: event.ties.leave(),
}
