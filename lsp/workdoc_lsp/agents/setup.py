"""Works out the files that `workdoc init` writes: the skill and the hooks, for each coding agent."""

import hashlib
import json
import re
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from workdoc_lsp.agents.adapters import ADAPTERS
from workdoc_lsp.agents.adapters.adapter import Hook
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.store.files import is_there, read_text

HOOK_COMMAND = "workdoc hook"
_OUR_COMMAND = re.compile(r"(.*\bworkdoc(?:\.exe)?[\"']? hook)(?: --background)?")
# Digests of the skills of earlier versions, which we may replace. Add one whenever the skill changes.
_EARLIER_SKILLS = ("35372bde099271be", "a968e116adafb6b6", "21ea940feeafd397")
_Reader = Callable[[Path], str | None]


class SetupFile(NamedTuple):
    """One file that `workdoc init` manages, as it is and as it should be."""

    what: str
    path: Path
    present: str | None
    """What the file holds, if it is there."""
    wanted: str
    without: str | None
    """Its text with our part removed, or None if nothing would be left."""
    is_edited: bool = False
    """Whether it is a skill that matches no released version."""

    @property
    def is_current(self) -> bool:
        return self.present == self.wanted

    @property
    def is_installed(self) -> bool:
        return self.present not in (None, self.without)


def _on_disk(path: Path) -> str | None:
    return read_text(path) if is_there(path) else None


def setup_files(root: Path | None, read: _Reader = _on_disk) -> list[SetupFile]:
    """The files of an installation in a project, or for the user if `root` is None. Nothing is written."""
    skills = [_skill(each.name, each.skills_folder(root), read) for each in ADAPTERS]
    return skills + [_hooks(each.name, each.hooks_file(root), each.hooks, read) for each in ADAPTERS]


def only_installed(root: Path, read_earlier: _Reader) -> list[Path]:
    """The project's files whose only change from their earlier text is what `workdoc init` adds."""
    try:
        return [
            piece.path
            for piece in setup_files(root, read_earlier)
            if (_on_disk(piece.path) or "").splitlines() == piece.wanted.splitlines()
        ]
    except WorkspaceError:  # `workdoc init` would have failed too, and written nothing.
        return []


def _skill(agent: str, folder: Path, read: _Reader) -> SetupFile:
    path, skill = folder / "workdoc/SKILL.md", files(__package__).joinpath("SKILL.md").read_text("utf-8")
    present = (text := read(path)) and text.replace("\r\n", "\n")
    is_ours = present in (None, skill) or hashlib.sha256(str(present).encode()).hexdigest()[:16] in _EARLIER_SKILLS
    return SetupFile(f"the skill for {agent}", path, present, skill, None, not is_ours)


def _hooks(agent: str, path: Path, hooks: tuple[Hook, ...], read: _Reader) -> SetupFile:
    present = read(path)
    text = present if present and present.strip() else "{}"
    try:
        original, bare, wanted = (json.loads(text) for _ in range(3))
        commands = _take_ours_out(bare)
        # Keep the user's own way to run the program, such as a full path.
        groups = [(hook.event, _group(hook, next(iter(commands), HOOK_COMMAND))) for hook in hooks]
        if len(commands) != len(groups) or any(group not in wanted["hooks"].get(event, []) for event, group in groups):
            _take_ours_out(wanted)
            for event, group in groups:
                wanted.setdefault("hooks", {}).setdefault(event, []).append(group)
    except (ValueError, RecursionError) as error:
        raise WorkspaceError(f"{path}: not valid JSON ({error}); mend it and try again") from error
    except (AttributeError, TypeError) as error:
        raise WorkspaceError(f"{path}: hooks is not a table of lists of hook groups; mend it and try again") from error
    without = present if not commands else _formatted_like(text, bare) if bare else None
    return SetupFile(
        f"the hooks for {agent}", path, present, text if wanted == original else _formatted_like(text, wanted), without
    )


def _group(hook: Hook, command: str) -> dict[str, object]:
    matcher = {"matcher": hook.matcher} if hook.matcher else {}
    return {**matcher, "hooks": [{"type": "command", "command": command + hook.arguments, **hook.settings}]}


def _take_ours_out(settings: Any) -> list[str]:
    """Removes our hooks, and any group, event or table that this leaves empty. Returns their commands."""
    commands: list[str] = []
    events = settings.get("hooks", {})
    for event, groups in list(events.items()):
        for group in list(groups):
            for hook in list(group.get("hooks", [])):
                if ours := _OUR_COMMAND.fullmatch(str(hook.get("command"))):
                    commands.append(ours[1])
                    group["hooks"].remove(hook)
                    if not group["hooks"]:
                        groups.remove(group)
                    if not groups:
                        del events[event]
    if commands and not events:
        del settings["hooks"]
    return commands


def _formatted_like(text: str, settings: object) -> str:
    indent = next((line[: len(line) - len(line.lstrip())] for line in text.splitlines() if line[:1].isspace()), "  ")
    written = json.dumps(settings, indent=indent, ensure_ascii=False) + "\n"
    return written.replace("\n", "\r\n") if "\r\n" in text else written
