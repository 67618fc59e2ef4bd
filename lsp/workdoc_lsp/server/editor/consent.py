"""Asks in the editor whether a project may be sent to a model. The question stays open until it is answered."""

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from workdoc_lsp.server.features.plan_state import refresh_states
from workdoc_lsp.server.state.session import ConsentQuestion, Session, unlinked

SEND = "Send"
DO_NOT_SEND = "Use rules only"


async def put(session: Session, question: ConsentQuestion) -> None:
    question.askings.append(asking := object())
    refresh_states(session)
    choices = [types.MessageActionItem(SEND), types.MessageActionItem(DO_NOT_SEND)]
    params = types.ShowMessageRequestParams(types.MessageType.Info, unlinked(question.text), choices)
    try:
        choice = await session.window_show_message_request_async(params)
    except JsonRpcException:
        choice = None
        session.warn_once("This editor cannot ask before sending. Set agent.onSave to manual to allow it.")
    # An editor dismisses a message when the same one is shown again, and that is no answer.
    if not question.answer.done() and (choice or question.askings[-1] is asking):
        is_given = choice is not None and choice.title == SEND
        session.wants_advice = session.wants_advice and is_given
        question.answer.set_result(is_given)
        refresh_states(session)
