"""Says which of an agent's workdoc commands may run with no permission prompt."""

from contextlib import suppress
from pathlib import Path

from workdoc_lsp.agents.events import ShellLine
from workdoc_lsp.agents.guard import Call
from workdoc_lsp.agents.shell_lines import sole_call
from workdoc_lsp.agents.ties import Ties
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.gate.trusted_commands import cover_of
from workdoc_lsp.store.project import is_in_agents_folder, kept_as
from workdoc_lsp.store.settings import load_settings
from workdoc_lsp.store.worktrees import repository_of

_READING = ("status", "check", "show", "gate", "changes", "drift", "diff", "why", "wait")
_WRITING = ("step", "apply")
_RUNNING = ("next", "verify")


def needs_no_prompt(line: ShellLine, ties: Ties, *, in_plan_mode: bool) -> bool:
    """For a line that the guard has no objection to."""
    if line.shell != "bash" or not (call := sole_call(line.text, ties.folder)):
        return False
    is_prompt = call.name == "audit" and "--prompt" in call.options  # It sends nothing.
    is_reading = is_prompt or (call.name in _READING and "--fix" not in call.options)
    if load_settings().agent.guard != "on" or not _stays_in_project(call, ties) or (in_plan_mode and not is_reading):
        return False
    if call.name in _RUNNING and call.file:
        with suppress(WorkspaceError):
            found = ties.named_in_command(call.file)
            return bool(found and cover_of(found.plan, found.workplace) == "trusted")
    return is_prompt or call.name in (*_READING, *_WRITING)


def _stays_in_project(call: Call, ties: Ties) -> bool:
    """Any word may be a path. The project's other worktrees count, and so does the plan of plan mode."""
    own = repository_of(ties.projects.current)

    def is_inside(path: Path) -> bool:
        if is_in_agents_folder(path):
            return ties.holds(kept_as(path) or path)
        project = ties.projects.of(path)
        return ties.projects.current.holds(path) or (project.holds(path) and repository_of(project) == own)

    return not call.file or all(is_inside(ties.located(word)) for word in [str(call.file), *call.words])
