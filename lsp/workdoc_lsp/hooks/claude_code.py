"""Claude Code's hook events."""

import json
from pathlib import Path

from workdoc_lsp.service.plan_mode import reason_to_stay


def reply_to(event_json: str) -> str | None:
    """What to print. None lets the agent go on."""
    event = json.loads(event_json)
    if event.get("hook_event_name") != "PreToolUse" or event["tool_name"] != "ExitPlanMode":
        return None
    given = event["tool_input"]
    reason = reason_to_stay(Path(event.get("cwd") or "."), given.get("planFilePath"), given.get("plan", ""))
    if not reason:
        return None
    decision = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason}
    return json.dumps({"hookSpecificOutput": decision})
