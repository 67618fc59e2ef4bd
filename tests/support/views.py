"""Plans and agents for the tests of what the editors show."""

import json
import subprocess
from contextlib import contextmanager

from support import WORKDOC, claude_session, fork, workdoc
from workdoc_grammar.plan import parse

CHECKPOINT = (
    "# Work\n\n## Steps\n\nApproval gate: none\n\n- [ ] 1. Saw\n\n## Human checkpoint\n\n- [ ] It looks right\n"
)
PRESENTED = "# Cache\n\nKeep prices.\n\n## Steps\n\nApproval gate: none\n\n- [ ] 1. Saw\n"
DRAFT = f"# Cache\n\nKeep prices for a week.\n\nTell nobody.\n\n{fork(1)}"


def apply(path, *operations):
    done = workdoc("apply", path, stdin=json.dumps({"operations": operations}))
    assert done.returncode == 0, done.stderr


def comment(path, on, words):
    """Gives its ref."""
    workdoc("comment", path, words, "--on", on)
    return next(each.ref for each in parse(path.read_text("utf-8")).comments if each.text == words)


def revise_then_talk(path):
    """Takes DRAFT through one revision, and then an answer, its writing up and a reply."""
    ref = comment(path, "a week", "too long")
    revise = {"op": "revise", "for": ref, "old": "for a week", "new": "for a day"}
    apply(path, revise, {"op": "respond", "comment": ref, "text": "Shorter now.", "close": True})
    ref = comment(path, "nobody", "why")
    workdoc("answer", path, 1, "slowly")
    settle = {"op": "settle", "fork": 1, "resolution": "Take it slowly."}
    apply(path, settle, {"op": "respond", "comment": ref, "text": "It is internal.", "close": True})


@contextmanager
def presenting(path, env=None):
    """The hook that Claude Code runs while it presents that plan."""
    event = {
        "hook_event_name": "PermissionRequest",
        **claude_session(path.stem),
        "cwd": str(path.parent),
        "permission_mode": "plan",
        "tool_name": "ExitPlanMode",
        "tool_input": {"planFilePath": str(path)},
    }
    with subprocess.Popen([WORKDOC, "hook"], stdin=subprocess.PIPE, text=True, cwd=path.parent, env=env) as hook:
        hook.stdin.write(json.dumps(event))
        hook.stdin.close()
        try:
            yield
        finally:
            hook.kill()


def approved_in_plan_mode(home, root, text="# Cache the prices\n\n## Steps\n\n1. Create `cache.py`\n"):
    """The path of a plan in Claude Code's own folder, after a yes in its dialog."""
    (path := home / ".claude/plans/calm-otter.md").parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    event = {"hook_event_name": "PostToolUse", **claude_session(), "cwd": str(root), "tool_name": "ExitPlanMode"}
    assert "recorded" in workdoc("hook", stdin=json.dumps(event | {"tool_response": {"filePath": str(path)}})).stdout
    return path
