"""Whether a coding agent may leave plan mode, for the one hook that format 1 installed."""

from contextlib import suppress
from pathlib import Path

from workdoc_grammar.dialects.tools import CLAUDE_CODE
from workdoc_grammar.markdown.text import counted, listed, shorten
from workdoc_grammar.plan import parse
from workdoc_grammar.queries.detection import Place, recognised
from workdoc_lsp.analysis.turn import Task, whose_turn
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.workspace.files import read_text
from workdoc_lsp.workspace.project import Projects

_MOST_ERRORS = 5


def reason_to_stay(folder: Path, path: str | None, text: str) -> str | None:
    """`text` is the agent's copy of the plan at `path`, and `folder` is where it works."""
    # With broken settings the defaults stand in, since a hook must not get between the user and their plan.
    project = Projects([], folder).current
    # The human answers in the file, so it is newer than the copy.
    if path and path.endswith(".md"):
        with suppress(WorkspaceError):
            text = read_text(folder / path)
    plan = recognised(parse(text), Place(tool=CLAUDE_CODE))
    if not plan:
        return None
    turn = whose_turn(plan)
    errors = [finding for finding in project.check(plan) if finding.severity == "error"]
    problems = [f"Line {error.span.line + 1}: {shorten(error.message, 300)}" for error in errors[:_MOST_ERRORS]]
    waiting_for_agent = [duty.thread for duty in turn.of(Task.WRITE_UP, Task.HELD) if duty.thread]
    if unheard := [thread for thread in waiting_for_agent if thread.kind != "fork"]:
        problems.append(
            f"The user has spoken in {listed([thread.name for thread in unheard[:_MOST_ERRORS]])}: re-read the file, "
            "make any change that they ask for, and answer there, in a paragraph that starts with `**Reply:**`. "
            "Put ✅ on a comment that leaves nothing to decide."
        )
    if unwritten := [thread for thread in waiting_for_agent if thread.kind == "fork"]:
        problems.append(
            f"{counted(len(unwritten), 'fork')} answered but not settled: re-read the file, and write up each decision "
            "under a `#### Resolution` heading, with ✅ in the fork's heading."
        )
    if waiting := turn.of(Task.ANSWER):
        problems.append(
            f"{counted(len(waiting), 'question')} for the user still open: tell them where the file is, and wait for "
            "their answers there. Do not answer for them, remove a question, or list the questions in chat."
        )
    return "\n".join([f"The plan{f' in {path}' if path else ''} is not settled yet.", *problems]) if problems else None
