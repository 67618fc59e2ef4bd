"""Records the work as it stood when a round of comments began, so that the person can see what changed since."""

from contextlib import suppress

from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.on_work import is_on_work
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.gate.measuring import measure
from workdoc_lsp.gate.step_marks import Changed, as_changed, keep_changed, record_of_work, start_key
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.store.state import Store, identity, plan_store, texts_in
from workdoc_lsp.vcs.checkout import Checkout


def waiting_comments(plan: Plan) -> set[str]:
    """A key for each comment on the work that waits for the agent. A reply in an old thread gets a new one."""
    waiting = (each for each in plan.comments if each.state == "answered" and is_on_work(each, plan))
    return {f"{each.ref} {len(each.said)}" for each in waiting}


def note_round(found: Found, *, runs_filters: bool = True) -> None:
    """A round lasts until the agent has answered all of it. Without the record there is only the whole diff."""
    if not (waiting := waiting_comments(found.plan)):
        return
    with suppress(WorkspaceError, OSError):
        store, checkout = _store(found), Checkout(found.workplace, runs_filters=runs_filters)
        known = set(texts_in(store.recall(), "comments"))
        if waiting & known:
            if waiting - known:
                store.update(lambda _: {"comments": sorted(known | waiting)})
        elif checkout.is_repository:
            files = keep_changed(checkout, measure(found, checkout, lambda *_: []))
            store.update(lambda _: {"start": start_key(found), "comments": sorted(waiting), "files": files})


def last_round(found: Found) -> Changed | None:
    with suppress(TypeError, ValueError, KeyError):
        return as_changed(record_of_work(found, _store(found))["files"])
    return None


def _store(found: Found) -> Store:
    return plan_store(identity(found.path), "round")
