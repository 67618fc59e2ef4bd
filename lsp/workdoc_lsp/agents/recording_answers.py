"""Finds the plan that a dialog's answers belong in. Those given before there was a plan wait in the transcript."""

from collections.abc import Callable, Sequence
from functools import partial

from workdoc_grammar.errors import RefusedError
from workdoc_grammar.markdown.text import shorten
from workdoc_grammar.queries.terms import is_accepted
from workdoc_lsp.agents.authors import AuthoredTarget
from workdoc_lsp.agents.briefing import SIGNATURE
from workdoc_lsp.agents.dialog_answers import with_answer
from workdoc_lsp.agents.events import Question
from workdoc_lsp.agents.ties import Ties
from workdoc_lsp.errors import PassError, WorkspaceError
from workdoc_lsp.memory.deciders import naming_deciders
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.memory.history import History
from workdoc_lsp.passes.seen_answers import SeenAnswers
from workdoc_lsp.store.state import texts_in


async def record_answers(ties: Ties, questions: Sequence[Question]) -> str | None:
    """Returns what to tell the agent."""
    questions = [each for each in questions if each.answer.strip() or each.note.strip()]
    if found := _plan_in_hand(ties):
        return await _record(ties, found, questions)
    keys = [_key(ties, each) for each in questions]
    ties.store.update(lambda record: {"unrecorded": [*texts_in(record, "unrecorded"), *keys]})
    return None


async def record_earlier_answers(ties: Ties, transcribed: Callable[[], list[Question]]) -> str | None:
    """They go only into a plan that is still a draft. One that has had a verdict is about something older."""
    keys = texts_in(ties.store.recall(), "unrecorded")
    if not keys or not (found := _plan_in_hand(ties)) or found.plan.work.approvals:
        return None
    questions = [each for each in transcribed() if _key(ties, each) in keys]
    done = {_key(ties, each) for each in questions}
    ties.store.update(lambda record: {"unrecorded": [key for key in texts_in(record, "unrecorded") if key not in done]})
    return await _record(ties, found, questions)


def _key(ties: Ties, question: Question) -> str:
    return ties.conversation.digest(f"{question.text} {question.answer}")


def _plan_in_hand(ties: Ties) -> Found | None:
    """The last to change. A document that merely looks like another tool's plan takes no forks."""
    plans = [
        found
        for found in ties.plans()
        if not is_accepted(found.plan) and (found.plan.dialect.may_be_a_workdoc or ties.is_held_by(found))
    ]
    return max(plans, key=lambda found: found.path.stat().st_mtime_ns, default=None)


async def _record(ties: Ties, found: Found, questions: Sequence[Question]) -> str | None:
    target, name = AuthoredTarget(found, by_agent=True), ties.name_of(found.path)
    lines, is_changed = [], False
    for question in questions:
        try:
            change = naming_deciders(partial(with_answer, question=question), found.path)
            before, after = await target.commit(change, "Record an answer")
        except (RefusedError, PassError, WorkspaceError) as error:
            why = str(error).rstrip(".")
            lines.append(
                f"The answer to “{shorten(question.text, 100)}” could not be written in {name}: {why}. "
                "Record it with `workdoc answer`, in the user's words."
            )
            continue
        is_changed |= after is not before
        # The agent has heard it: no save starts a paid pass for it, and it is no edit of the person's to heed.
        SeenAnswers(target.key, by_model=True).see([fork for fork in after.forks if fork.state == "settled"])
        History(target.key, after).follow_own_edit(before, after)
    if is_changed:
        lines.insert(0, f"What the user answered is now in {name}. Keep it there, and do not record it again.")
    return f"{SIGNATURE} {' '.join(lines)}" if lines else None
