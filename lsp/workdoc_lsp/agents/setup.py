"""Works out the files that `workdoc init` writes: the skill and the hooks, for each coding agent."""

import hashlib
import json
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from workdoc_grammar.markdown.text import listed
from workdoc_lsp.agents.adapters import ADAPTERS
from workdoc_lsp.agents.adapters.adapter import Adapter, Hook
from workdoc_lsp.agents.hook_lines import HookLine, Source, program_run_by
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.store.files import is_there, read_text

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
    own_program: str | None = None
    """For hooks: the user's own way to run workdoc, such as a full path, which we keep."""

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
    readers: dict[Path, list[str]] = {}
    for each in ADAPTERS:
        readers.setdefault(each.skills_folder(root), []).append(each.name)
    skills = [_skill(listed(names), folder, read) for folder, names in readers.items()]
    return skills + [_hooks(each, each.hooks_file(root), read) for each in ADAPTERS]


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


def _hooks(agent: type[Adapter], path: Path, read: _Reader) -> SetupFile:
    present = read(path)
    source: Source = "user" if path == agent.hooks_file(None) else "project"
    text = present if present and present.strip() else "{}"
    try:
        original, bare, wanted = (json.loads(text) for _ in range(3))
        programs = _take_ours_out(bare)
        own = next((program for program in programs if program != "workdoc"), None)
        groups = [(hook.event, hook_group(agent, hook, HookLine(source, hook.arguments), own)) for hook in agent.hooks]
        if len(programs) != len(groups) or any(group not in wanted["hooks"].get(event, []) for event, group in groups):
            _take_ours_out(wanted)
            for event, group in groups:
                wanted.setdefault("hooks", {}).setdefault(event, []).append(group)
    except (ValueError, RecursionError) as error:
        raise WorkspaceError(f"{path}: not valid JSON ({error}); mend it and try again") from error
    except (AttributeError, TypeError) as error:
        raise WorkspaceError(f"{path}: hooks is not a table of lists of hook groups; mend it and try again") from error
    without = present if not programs else _formatted_like(text, bare) if bare else None
    written = text if wanted == original else _formatted_like(text, wanted)
    return SetupFile(f"the hooks for {agent.name}", path, present, written, without, own_program=own)


def hook_group(agent: type[Adapter], hook: Hook, line: HookLine, own_program: str | None = None) -> dict[str, object]:
    """One hook as it stands in a settings file, or in the plug-in."""
    if own_program:
        commands = {"command": f"{own_program} hook{hook.arguments}"}
    elif agent.windows_command_field:
        commands = {"command": line.posix, agent.windows_command_field: line.powershell}
    else:
        commands = {"command": line.either}
    matcher = {"matcher": hook.matcher} if hook.matcher else {}
    return {**matcher, "hooks": [{"type": "command", **commands, **hook.settings}]}


def _take_ours_out(settings: Any) -> list[str]:
    """Removes our hooks, and any group, event or table that this leaves empty. Returns what each one runs."""
    programs: list[str] = []
    events = settings.get("hooks", {})
    for event, groups in list(events.items()):
        for group in list(groups):
            for hook in list(group.get("hooks", [])):
                if program := program_run_by(str(hook.get("command"))):
                    programs.append(program)
                    group["hooks"].remove(hook)
                    if not group["hooks"]:
                        groups.remove(group)
                    if not groups:
                        del events[event]
    if programs and not events:
        del settings["hooks"]
    return programs


def _formatted_like(text: str, settings: object) -> str:
    indent = next((line[: len(line) - len(line.lstrip())] for line in text.splitlines() if line[:1].isspace()), "  ")
    written = json.dumps(settings, indent=indent, ensure_ascii=False) + "\n"
    return written.replace("\n", "\r\n") if "\r\n" in text else written
