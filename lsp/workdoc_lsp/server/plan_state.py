"""`workdoc/planState`: what an editor needs for its status bar, highlights and folds."""

from workdoc_grammar.navigation import answer_position
from workdoc_lsp.rules.overview import fork_counts
from workdoc_lsp.server.document import Document, document_key
from workdoc_lsp.server.session import Session


def send_plan_state(session: Session, document: Document) -> None:
    if not session.client.notifications:
        return
    plan = document.plan
    forks = plan.forks if document.is_plan else []
    state = {
        "uri": document.uri,
        "version": document.version,
        "isPlan": document.is_plan,
        "running": document_key(document.uri) in session.in_hand,
        "counts": fork_counts(plan),
        "emptySlots": [answer_position(plan, f, f.live_input)[0] for f in forks if f.live_input and f.state == "open"],
        "settledForks": [plan.line_of(fork) for fork in forks if fork.state == "settled"],
    }
    session.tell("workdoc/planState", state)
