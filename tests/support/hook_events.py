"""Sends the hooks the events that the agents send. `tests/coding_agents` has the agents themselves send them."""

import json
from pathlib import Path

from support import claude_session, workdoc

PLAN = "a.workdoc.md"
WORK = (
    "# Plan\n\n## Files\n\n- Change: `app.py`\n- Unchanged: `vendor/`\n\n"
    "## Human checkpoint\n\n- [ ] It looks right\n\n"
    "## Steps\n\nApproval gate: before step 1\n\n- [ ] 1. Edit `app.py`\n  - Verify: `test -s app.py`\n\n"
)


def transcribe(entry):
    (path := Path(claude_session()["transcript_path"])).parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        print(json.dumps(entry), file=file)


def say(prompt):
    hook("UserPromptSubmit", prompt=prompt)
    transcribe({"type": "user", "message": {"content": prompt}})


def hook(kind, session="one", **fields):
    event = {"hook_event_name": kind, "cwd": str(Path.cwd()), **claude_session(session), **fields}
    if "turn_id" in fields:
        event["transcript_path"] = "rollout-one.jsonl"  # As Codex names it.
    result = workdoc("hook", stdin=json.dumps(event))
    assert (result.returncode, result.stderr) == (0, ""), result
    return json.loads(result.stdout or "{}")


def use(tool, given, **fields):
    """The decision and its reason, as one text."""
    reply = hook("PreToolUse", tool_name=tool, tool_input=given, **fields)
    assert "systemMessage" not in reply
    output = reply.get("hookSpecificOutput", {})
    return " ".join([output.get("permissionDecision", "allow"), output.get("permissionDecisionReason", "")]).strip()


def write(name, text="pass\n", **fields):
    return use("Write", {"file_path": name, "content": text}, **fields)


def run(command, **fields):
    return use("Bash", {"command": command}, **fields)


def tied(text):
    Path(PLAN).write_text(text, "utf-8")
    assert run(f"workdoc gate {PLAN}") == "allow"


def stop():
    """As Codex sends it, for which it does not wait."""
    return hook("Stop", turn_id="1").get("reason")
