"""Runs the actions that need more than the text: a verdict needs git, and a verification runs a command."""

import asyncio

from lsprotocol import types

from workdoc_grammar.errors import require
from workdoc_grammar.markdown.text import sentence_case
from workdoc_grammar.threads.thread import Cursor
from workdoc_grammar.work.approvals import Verdict
from workdoc_grammar.work.step import Step
from workdoc_lsp.editing.actions.requests import reason_in_comments
from workdoc_lsp.gate.verdicts import give_verdict
from workdoc_lsp.gate.verifying import Verification
from workdoc_lsp.server.editor.progress import progress
from workdoc_lsp.server.editor.target import EditorTarget
from workdoc_lsp.server.state.document import Document
from workdoc_lsp.server.state.session import Session, unlinked

RUN = "Run"
_LONGEST_QUESTION = 900  # Editors cut long messages, and the user must see all that would run.
_SHOWN_LINES = 5


async def judge(session: Session, document: Document, verdict: Verdict, why: str) -> bool:
    """Records a verdict. Returns False if it needs a reason that the editor can prompt for."""
    seen = document.plan
    is_behind = document.disk and document.disk.is_ahead_of(seen)
    require(not is_behind, "the plan has changed on disk; read it and try again")
    why = why or (reason_in_comments(seen) if verdict == "changes" else "")
    lacks_reason = verdict != "approved" and not why
    if lacks_reason and session.client.prompts:
        return False
    target = EditorTarget(session, document, may_save=not lacks_reason)
    if document.disk and session.client.notifications and not lacks_reason:
        require(await target.save(), "the plan could not be saved, and a verdict is on what the file says")
    plan = await give_verdict(target, document.project, verdict, why, seen=seen)
    if lacks_reason:
        # LSP cannot prompt for text, so the cursor goes where the reason belongs, and the person saves it.
        line = plan.work.approvals[-1].line
        session.point_to(document.uri, plan, Cursor(line, plan.line_span(line).end_column), reveal=True)
    elif verdict == "changes":
        # The save that we ask for starts no pass, but a request for changes must.
        for listener in session.on_request:
            listener(document)
    return True


async def verify_step(session: Session, document: Document, step: Step) -> bool:
    """False if the user declined a command."""
    root, task = document.project.root, asyncio.current_task()
    verification = Verification(EditorTarget(session, document), document.project, [step])
    for _, verify in verification.commands():
        asked = unlinked(f"Run this in {root}? $ {_in_full(str(verify.command))}")
        require(len(asked) <= _LONGEST_QUESTION, "the command is too long to show in full here; use `workdoc verify`")
        choices = [types.MessageActionItem(RUN), types.MessageActionItem("Cancel")]
        question = types.ShowMessageRequestParams(types.MessageType.Warning, asked, choices)
        choice = await session.window_show_message_request_async(question)
        if not choice or choice.title != RUN or not task:
            return False
        async with progress(session, f"Verifying {step.name}", task.cancel):
            result = await verification.run(step, verify)
        if result.passed:
            session.say(f"{sentence_case(step.name)} passed.")
        else:
            lines = [f"{sentence_case(step.name)} {result.how}.", *result.tail[-_SHOWN_LINES:]]
            output = "\n".join([f"$ {verify.command}", *result.tail])
            session.offer(lines[0] if session.client.prompts else "\n".join(lines), types.MessageType.Error, [], output)
    return True


def _in_full(command: str) -> str:
    """The command as it is shown for confirmation, such that no part of it is hidden."""
    return command if command.isprintable() else ascii(command)[1:-1]
