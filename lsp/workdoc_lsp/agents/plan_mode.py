"""Handles a plan that an agent presents to leave plan mode. The person may answer in the terminal or the file."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from workdoc_grammar.markdown.text import digest, shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import hidden_text, obstacle_to_approval, standing, was_given_on
from workdoc_lsp.agents.authors import AuthoredTarget
from workdoc_lsp.agents.briefing import SIGNATURE, briefing
from workdoc_lsp.agents.ties import Ties
from workdoc_lsp.agents.waiting import ReplacedError, Wake, wait_for_news
from workdoc_lsp.gate.turn import Task, whose_turn
from workdoc_lsp.gate.verdicts import give_verdict, terms_to_show
from workdoc_lsp.handover.holder import HolderRecord
from workdoc_lsp.handover.invitations import offer
from workdoc_lsp.handover.mailbox import Mailbox
from workdoc_lsp.handover.news import news_in
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.store.project import is_in_agents_folder
from workdoc_lsp.store.state import identity

_MOST_ERRORS = 5


class Response(NamedTuple):
    """The answer to a presented plan."""

    feedback: str | None
    """None where the plan is approved."""


async def present(ties: Ties, path: Path, is_on_screen: Callable[[], bool]) -> Response | None:
    """Waits for the person to answer in the file. Returns None to leave the answer to the terminal's dialog."""
    if not (found := ties.found_at(path)):
        return None
    ties.tie(path, found.plan, found.project)
    name, messages = ties.name_of(path), len(ties.conversation.messages)
    if response := _known_already(ties, found):
        Mailbox(identity(path)).hear(each.key for each in news_in(found.plan))
        return response
    offer(found, f"{ties.agent.name} presents")
    responses = []

    def deliver(wake: Wake) -> None:
        is_approved = _is_approved(wake.found.plan) and any(each.kind == "verdict" for each in wake.news)
        responses.append(Response(None if is_approved else wake.text(name, in_plan_mode=True)))

    # Nothing ends this hook when the person answers in the terminal.
    def is_wanted(_: Found) -> bool:
        return is_on_screen() and len(ties.conversation.messages) == messages

    ties.conversation.mark("presenting")
    try:
        await wait_for_news([found], ties.agent._replace(presents=True), deliver, is_wanted=is_wanted)
    except ReplacedError:
        return None
    return next(iter(responses), None)


def _is_approved(plan: Plan) -> bool:
    return standing(plan) == "approved" and not obstacle_to_approval(plan)


def _known_already(ties: Ties, found: Found) -> Response | None:
    """The response that needs no waiting: the plan has a verdict already, or the agent must mend it first."""
    plan, name = found.plan, ties.name_of(found.path)
    last = plan.work.approvals[-1] if plan.work.approvals else None
    if _is_approved(plan):
        return Response(None)
    if last and last.verdict == "rejected" and (not last.digest or was_given_on(last, plan)):
        why = f": {last.why.rstrip('.')}" if last.why else ""
        return Response(f"{SIGNATURE} The user rejected this plan{why}. Ask them what they want, and rewrite it.")
    turn = whose_turn(plan)
    errors = [finding for finding in found.findings if finding.severity == "error"]
    lines = [f"Line {error.span.line + 1}: {shorten(error.message, 300)}" for error in errors[:_MOST_ERRORS]]
    feedback = "\n".join([f"{SIGNATURE} Mend {name} first.", *lines]) if errors else ""
    if any(not duty.can_wait for duty in turn.of(Task.WRITE_UP, Task.REVISE)):
        is_asked = bool(turn.of(Task.REVISE))
        news = [each for each in news_in(plan) if each.needs_write_up or (is_asked and each.kind == "verdict")]
        feedback = "\n".join(filter(None, [feedback, briefing(plan, name, news, [], in_plan_mode=True)]))
    # Only once, or an agent that cannot mend it would keep the plan from the person for good.
    if not feedback or ties.store.recall().get("sent_back") == digest(feedback):
        return None
    ties.store.update(lambda _: {"sent_back": digest(feedback)})
    return Response(feedback)


def terms_for_dialog(ties: Ties, path: Path) -> str | None:
    """The terms of a plan that is about to be presented, since a yes in the agent's own dialog signs them."""
    found = ties.found_at(path)
    if not found or _is_approved(found.plan) or hidden_text(found.plan):
        return None
    return f"{SIGNATURE} {terms_to_show(identity(path), found.plan, found.workplace, as_it_is=True).text}"


def end_presentation(ties: Ties) -> bool:
    """Stops waiting once the terminal's dialog has been answered. Returns whether a plan was being presented."""
    if was_presenting := ties.conversation.has("presenting"):
        ties.conversation.mark("presenting", is_set=False)
        for path in ties.paths:
            HolderRecord(identity(path)).vacate(ties.agent.conversation, to_work=True)
    return was_presenting


async def record_yes(ties: Ties, path: Path, seen: Plan | None = None) -> Found | None:
    """Records an approval after plan mode has ended, which only the person's yes can bring about."""
    if not (found := ties.found_at(path)):
        return None
    ties.tie(path, found.plan, found.project)
    if _is_approved(found.plan):
        return found
    target = AuthoredTarget(found, by_agent=True)
    return found._replace(plan=await give_verdict(target, found.workplace, "approved", seen=seen, as_it_is=True))


async def record_earlier_yes(ties: Ties, approved_text: str) -> None:
    """For a yes that started a new conversation. It signs only the very text that it was given to."""
    for found in ties.plans():
        if found.plan.text.split() == approved_text.split():
            await record_yes(ties, found.path, seen=found.plan)


def after_plan_mode(found: Found, name: str) -> str:
    note = found.plan.work.approvals[-1].why
    said = f" The user's note: {note}" if note else ""
    steps = f" Run `workdoc next {name}` to start, and after each step." if found.plan.work.steps else ""
    keep = f" If the user wants the plan in the repository, `workdoc keep {name}` moves it there."
    recorded = "The approval is recorded in the plan. Any change to it but progress needs a new one."
    return f"{SIGNATURE} {recorded}{steps}{keep if is_in_agents_folder(found.path) else ''}{said}"
