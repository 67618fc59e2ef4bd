"""`workdoc hook`."""

import json
from contextlib import suppress
from pathlib import Path

import click

from workdoc_grammar.dialects.detection import Place, recognised
from workdoc_grammar.dialects.tools import CLAUDE_CODE
from workdoc_grammar.plan import parse
from workdoc_grammar.text import counted, shorten
from workdoc_lsp.cli.plans import read_standard_input
from workdoc_lsp.workspace.errors import WorkspaceError
from workdoc_lsp.workspace.files import read_text
from workdoc_lsp.workspace.project import Project, find_root, load_project

_MOST_ERRORS = 5


@click.command("hook")
def hook() -> None:
    """Serve Claude Code's PreToolUse hook.

    It keeps Claude Code in plan mode while its plan has an unsettled fork or an error. It never approves a plan,
    and lets pass whatever it does not understand. `workdoc init` installs it.
    """
    # A hook that fails must not stand between the user and their plan.
    with suppress(Exception):
        event = json.loads(read_standard_input())
        is_ours = event.get("hook_event_name") == "PreToolUse" and event["tool_name"] == "ExitPlanMode"
        if is_ours and (reason := _reason_to_stay(event["tool_input"], Path(event.get("cwd") or "."))):
            decision = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason}
            click.echo(json.dumps({"hookSpecificOutput": decision}))


def _reason_to_stay(given: dict[str, str], folder: Path) -> str | None:
    path, text = given.get("planFilePath"), given.get("plan", "")
    project = Project(folder)
    with suppress(WorkspaceError):
        project = load_project(find_root(folder))
    # The human answers in the file, so it is newer than the copy in the event.
    with suppress(WorkspaceError):
        text = read_text(folder / path) if path and path.endswith(".md") else text
    plan = recognised(parse(text), Place(tool=CLAUDE_CODE))
    if not plan:
        return None
    states = [fork.state for fork in plan.forks] + [question.state for question in plan.work.questions]
    errors = [finding for finding in project.check(plan) if finding.severity == "error"]
    problems = [f"Line {error.span.line + 1}: {shorten(error.message, 300)}" for error in errors[:_MOST_ERRORS]]
    if unwritten := len(states) - states.count("open") - states.count("settled"):
        problems.append(
            f"{counted(unwritten, 'fork')} answered but not settled: re-read the file, and write up each decision "
            "under a `#### Resolution` heading, with ✅ in the fork's heading."
        )
    if waiting := states.count("open"):
        problems.append(
            f"{counted(waiting, 'question')} for the user still open: tell them where the file is, and wait for "
            "their answers there. Do not answer for them, remove a question, or list the questions in chat."
        )
    return "\n".join([f"The plan{f' in {path}' if path else ''} is not settled yet.", *problems]) if problems else None
