"""Handles each kind of hook event that a coding agent sends: session start, tool calls and the end of a turn."""

import json
import os
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

from workdoc_lsp.agents.adapters import adapter_for
from workdoc_lsp.agents.adapters.claude_code import Transcript
from workdoc_lsp.agents.conversations import forget_old
from workdoc_lsp.agents.guard import Guard
from workdoc_lsp.agents.plan_mode import after_plan_mode, end_presentation, present, record_yes, terms_for_dialog
from workdoc_lsp.agents.ties import Ties
from workdoc_lsp.agents.tool_calls import calls_by, edits_by
from workdoc_lsp.agents.turn_ends import reminder, unfinished_plans, wait_after_turn
from workdoc_lsp.handover.holder import Agent
from workdoc_lsp.store.files import real_path
from workdoc_lsp.store.processes import is_running, run_until_ended

_NO_PROMPT = "Ask them to do it, in their editor or their own terminal, or give their exact words."


class Event:
    """One hook event, with the adapter and the ties of the conversation that sent it."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self.fields, self.kind = fields, fields["hook_event_name"]
        self.tool, self.given = fields.get("tool_name", ""), fields.get("tool_input", {})
        self.folder = real_path(Path(fields.get("cwd") or "."))
        self.adapter = adapter = adapter_for(fields)
        self.in_plan_mode = adapter.is_in_plan_mode(fields)
        self._parent = os.getppid()
        self.ties = Ties(Agent(adapter.name, fields.get("session_id") or "unknown", adapter.pid()), self.folder)

    def is_agent_alive(self) -> bool:
        """A hook must check this itself, since an agent that is killed leaves its hooks running."""
        pid = self.ties.agent.pid
        return os.getppid() == self._parent and (not pid or is_running(pid))

    @property
    def is_one_run(self) -> bool:
        return self.adapter.is_one_run(self.fields)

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
        return _wait_in_background(event) if in_background else _end_turn(event)
    if handler := _HANDLERS.get(event.kind):
        handler(event)
    return 0


def _start(event: Event) -> None:
    forget_old()
    if lines := unfinished_plans(event.ties):
        event.reply(additionalContext=lines)


def _before_tool(event: Event) -> None:
    if event.tool == "ExitPlanMode":
        if (name := event.given.get("planFilePath")) and (
            terms := terms_for_dialog(event.ties, event.ties.located(name))
        ):
            # The dialog shows the reason, but only if the input comes with it.
            event.reply(permissionDecision="ask", permissionDecisionReason=terms, updatedInput=event.given)
        return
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
    elif not event.adapter.can_ask:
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
        event.reply(decision={"behavior": "allow", "updatedInput": event.given})  # Required, or the allow is ignored.


def _end_turn(event: Event) -> int:
    ties, codes = event.ties, [0]

    def tell(text: str) -> None:
        codes.append(event.adapter.tell(text))

    ties.conversation.mark("running", is_set=False)
    ties.untie_finished()
    if said := None if event.in_plan_mode else reminder(ties):
        tell(said)
    elif event.adapter.waits_in_stop_hook or event.is_one_run:
        event.wait(tell)
    return codes[-1]


def _wait_in_background(event: Event) -> int:
    if not event.is_one_run:
        event.wait(lambda text: event.adapter.wake(event.fields, text, event.folder))
    return 0


_HANDLERS: dict[str, Callable[[Event], None]] = {
    "SessionStart": _start,
    "PreToolUse": _before_tool,
    "PostToolUse": _after_tool,
    "PermissionRequest": _ask_permission,
    "SessionEnd": lambda event: event.ties.leave(),
}
