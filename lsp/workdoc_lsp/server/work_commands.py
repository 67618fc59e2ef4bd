"""The actions that need more than the text: a verdict needs git, and a verification runs a command."""

import asyncio
from collections.abc import Callable

from lsprotocol import types

from workdoc_grammar.edits.approvals import record_verdict
from workdoc_grammar.edits.guard import require
from workdoc_grammar.plan import Plan
from workdoc_grammar.text import sentence_case
from workdoc_grammar.work.gates import Verdict
from workdoc_grammar.work.step import Step
from workdoc_lsp.agent.rebase import Outcome
from workdoc_lsp.server.document import Document
from workdoc_lsp.server.editor_target import EditorTarget
from workdoc_lsp.server.progress import progress
from workdoc_lsp.server.session import Session, unlinked
from workdoc_lsp.workspace.git import signature
from workdoc_lsp.workspace.verifying import DEFAULT_SECONDS, record, run_verify

RUN = "Run"
_LONGEST_QUESTION = 900  # Editors cut long messages, and the user must see all that would run.
_SHOWN_LINES = 5


async def _change(session: Session, document: Document, change: Callable[[Plan], Plan]) -> Plan:
    """Like a pass's edit, it is saved if the buffer was clean, so that an agent at the gate sees it."""
    _, outcome = await EditorTarget(session, document).commit(lambda plan: Outcome(change(plan)))
    return outcome.plan


async def give_verdict(session: Session, document: Document, verdict: Verdict, why: str) -> None:
    seen = document.plan
    signed = await asyncio.to_thread(signature, document.project.root)

    def sign(plan: Plan) -> Plan:
        require(plan.text == seen.text, "the plan changed meanwhile; read it and try again")
        return record_verdict(plan, verdict, signed, why)

    plan = await _change(session, document, sign)
    if verdict != "approved" and not why and session.client.show_document:
        # LSP cannot prompt for text, so the cursor goes where the reason belongs.
        line = plan.work.approvals[-1].line
        cursor = types.Position(**session.positions.to_client(plan, line, plan.line_span(line).end_column))
        session.move_cursor(document.uri, cursor)


async def verify_step(session: Session, document: Document, step: Step) -> bool:
    """False if the user declined a command."""
    root, task = document.project.root, asyncio.current_task()
    for verify in step.runnable:
        asked = unlinked(f"Run this in {root}? $ {_in_full(str(verify.command))}")
        require(len(asked) <= _LONGEST_QUESTION, "the command is too long to show in full here; use `workdoc verify`")
        choices = [types.MessageActionItem(RUN), types.MessageActionItem("Cancel")]
        question = types.ShowMessageRequestParams(types.MessageType.Warning, asked, choices)
        choice = await session.window_show_message_request_async(question)
        if not choice or choice.title != RUN or not task:
            return False
        async with progress(session, f"Verifying {step.name}", task.cancel):
            result = await run_verify(verify, root, DEFAULT_SECONDS)
        await _change(session, document, lambda plan: record(plan, step, verify, result))  # noqa: B023
        if not result.passed:
            lines = [f"{sentence_case(step.name)} {result.how}.", *result.tail[-_SHOWN_LINES:]]
            session.say("\n".join(lines), types.MessageType.Error)
            break
        session.say(f"{sentence_case(step.name)} passed.")
    return True


def _in_full(command: str) -> str:
    """Nothing in it can hide."""
    return command if command.isprintable() else ascii(command)[1:-1]
