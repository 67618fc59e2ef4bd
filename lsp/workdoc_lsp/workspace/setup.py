"""Installs the skill for Claude Code and Codex, and the hook for Claude Code."""

import json
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.workspace.files import is_there, read_text

SKILLS = {"Claude Code": ".claude/skills/workdoc/SKILL.md", "Codex": ".agents/skills/workdoc/SKILL.md"}
CLAUDE_SETTINGS = ".claude/settings.json"
HOOK_COMMAND = "workdoc hook"


class Piece(NamedTuple):
    what: str
    path: Path
    content: str | None
    """What the file should become. None if it is right already."""
    replaces_edits: bool = False


def pieces(base: Path) -> list[Piece]:
    """What an installation under `base` needs. Nothing is written."""
    skill = files("workdoc_lsp.workspace").joinpath("SKILL.md").read_text(encoding="utf-8")
    found = []
    for agent, name in SKILLS.items():
        present = read_text(base / name).replace("\r\n", "\n") if is_there(base / name) else None
        content = None if present == skill else skill
        found.append(Piece(f"the skill for {agent}", base / name, content, present not in (None, skill)))
    return [*found, Piece("the hook for Claude Code", base / CLAUDE_SETTINGS, _with_hook(base / CLAUDE_SETTINGS))]


def _with_hook(path: Path) -> str | None:
    text = read_text(path) if is_there(path) else ""
    try:
        settings: Any = json.loads(text) if text.strip() else {}
        groups = settings.setdefault("hooks", {}).setdefault("PreToolUse", [])
        if any(HOOK_COMMAND in str(hook.get("command")) for group in groups for hook in group.get("hooks", [])):
            return None
        groups.append({"matcher": "ExitPlanMode", "hooks": [{"type": "command", "command": HOOK_COMMAND}]})
    except ValueError as error:
        raise WorkspaceError(f"{path}: not valid JSON ({error}); mend it and try again") from error
    except (AttributeError, TypeError) as error:
        raise WorkspaceError(f"{path}: hooks.PreToolUse is not a list of hook groups; mend it and try again") from error
    indent = next((line[: len(line) - len(line.lstrip())] for line in text.splitlines() if line[:1].isspace()), "  ")
    written = json.dumps(settings, indent=indent, ensure_ascii=False) + "\n"
    return written.replace("\n", "\r\n") if "\r\n" in text else written
