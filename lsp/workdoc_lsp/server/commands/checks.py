"""Runs a step's commands from the editor, or asks the person how a check by hand went."""

import asyncio

from lsprotocol import types

from workdoc_grammar.errors import require
from workdoc_grammar.markdown.inline import plain
from workdoc_grammar.markdown.text import listed, sentence_case
from workdoc_grammar.work.step import Step
from workdoc_lsp.editing.actions.requests import reporting
from workdoc_lsp.gate.verifying import Verification
from workdoc_lsp.server.editor.progress import progress
from workdoc_lsp.server.editor.target import EditorTarget
from workdoc_lsp.server.state.document import Document, path_of
from workdoc_lsp.server.state.session import Session, unlinked
from workdoc_lsp.server.wire.positions import Json

RUN = "Run"
_OUTCOMES = {"Passed": True, "Failed": False}
_LONGEST_QUESTION = 900  # Editors cut long messages, and the user must see all that would run.
_SHOWN_LINES = 5
_MOST_NAMED = 3


async def check_by_hand(session: Session, document: Document, step: Step, values: Json) -> bool:
    """False if the person did not say."""
    passed = values.get("passed")
    if not isinstance(passed, bool):
        what = "; ".join(plain(each.text) for each in step.by_hand) or step.title
        answer = await session.ask(f"{sentence_case(step.name)}: {what.rstrip('.')}. How did it go?", list(_OUTCOMES))
        if (passed := _OUTCOMES.get(answer or "")) is None:
            return False
    text, outcome = str(values.get("text") or ""), passed
    await EditorTarget(session, document).commit(lambda plan: reporting(plan, step, text, passed=outcome), "Check")
    return True


async def verify_step(session: Session, document: Document, step: Step, values: Json) -> bool:
    """False if the user declined a command."""
    root, task = document.workplace.root, asyncio.current_task()
    verification = Verification(EditorTarget(session, document), document.workplace, [step])
    require(any(verification.commands()), f"{step.name} has failed as it had to, so it is not run again")
    for _, verify in verification.commands():
        asked = unlinked(f"{_unsaved(document, values)}Run this in {root}? $ {_in_full(str(verify.command))}")
        require(len(asked) <= _LONGEST_QUESTION, "the command is too long to show in full here; use `workdoc verify`")
        choices = [types.MessageActionItem(RUN), types.MessageActionItem("Cancel")]
        question = types.ShowMessageRequestParams(types.MessageType.Warning, asked, choices)
        choice = await session.window_show_message_request_async(question)
        if not choice or choice.title != RUN or not task:
            return False
        async with progress(session, f"Verifying {step.name}", task.cancel):
            result = await verification.run(step, verify)
        session.has_code_changed = True
        if result.passed:
            session.say(f"{sentence_case(step.name)} {result.how}.")
        else:
            lines = [f"{sentence_case(step.name)} {result.how}.", *result.tail[-_SHOWN_LINES:]]
            output = "\n".join([f"$ {verify.command}", *result.tail])
            session.offer(lines[0] if session.client.prompts else "\n".join(lines), types.MessageType.Error, [], output)
    return True


def _unsaved(document: Document, values: Json) -> str:
    """A sentence on the project's files that the editor says have unsaved changes."""
    uris = given if isinstance(given := values.get("unsaved"), list) else []
    paths = [path for uri in uris if (path := path_of(str(uri))) and path != document.path]
    if not (names := [path.name for path in paths if document.workplace.holds(path)]):
        return ""
    has = "has" if len(names) == 1 else "have"
    return f"{listed(names[:_MOST_NAMED])} {has} unsaved changes, which the check will not see. "


def _in_full(command: str) -> str:
    """The command as it is shown for confirmation, such that no part of it is hidden."""
    return command if command.isprintable() else ascii(command)[1:-1]
