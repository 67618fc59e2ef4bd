"""The one event that an installation of format 1 sends, and no later one does. It needs none of the rest loaded."""

import json
from pathlib import Path
from typing import Any

from workdoc_lsp.service.plan_mode import reason_to_stay
from workdoc_lsp.workspace.files import real_path


def before_leaving_plan_mode(event: dict[str, Any]) -> int:
    folder, given = real_path(Path(event.get("cwd") or ".")), event.get("tool_input", {})
    if reason := reason_to_stay(folder, given.get("planFilePath"), given.get("plan", "")):
        denial = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason}
        print(json.dumps({"hookSpecificOutput": denial}))
    return 0
