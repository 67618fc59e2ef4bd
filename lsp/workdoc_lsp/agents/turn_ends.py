"""Reminds an agent or waits for the person when a turn ends, and lists unfinished plans when a session starts."""

import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

from workdoc_grammar.markdown.text import counted, listed
from workdoc_grammar.queries.terms import is_accepted
from workdoc_lsp.agents.adapters import ADAPTERS
from workdoc_lsp.agents.adapters.adapter import ONE_RUN_SECONDS
from workdoc_lsp.agents.briefing import SIGNATURE, next_moves, whose_turn_line
from workdoc_lsp.agents.overview import Overview
from workdoc_lsp.agents.ties import Ties
from workdoc_lsp.agents.waiting import ReplacedError, Wake, has_unheard_news, wait_for_news
from workdoc_lsp.gate.life import is_closed
from workdoc_lsp.gate.turn import Task, whose_turn
from workdoc_lsp.handover.holder import HolderRecord
from workdoc_lsp.handover.invitations import offer
from workdoc_lsp.handover.mailbox import Mailbox
from workdoc_lsp.memory.finding_plans import Finder, Found
from workdoc_lsp.memory.indexing import NotIndexedError, without_waiting
from workdoc_lsp.memory.survey import survey
from workdoc_lsp.store.files import is_there
from workdoc_lsp.store.project import project_note
from workdoc_lsp.store.settings import load_settings
from workdoc_lsp.store.state import identity, texts_in

_MOST_PLANS = 5
_MOST_REMEMBERED = 100


def take_back_commented(ties: Ties) -> None:
    """Ties it again to finished plans that have news, for an agent that no hook could wake for that."""
    for found in ties.finished_plans():
        if has_unheard_news(found):
            ties.tie(found.path, found.plan, found.project)


def reminder(ties: Ties, turn: str) -> str | None:
    """Tells the agent that the next action is its own: once for each action, and once for each user message."""
    if load_settings().agent.guard == "off":
        return None
    for found in ties.plans():
        if (
            (ties.is_held_by(found) or whose_turn(found.plan).of(Task.WRITE_UP))
            and (duty := _agents_duty(found))
            and not has_unheard_news(found)
            and not ties.conversation.goes_on_after(turn)
            and _is_first_time(ties, ties.conversation.digest(duty))
        ):
            name = ties.name_of(found.path)
            moves = [f"- {move}" for move in next_moves(found.plan, name)]
            last = "If the user asked for no more than you have done, say so and stop. You are reminded only once."
            return "\n".join([f"{SIGNATURE} The next action in {name} is yours.", *moves, last])
    return None


def _agents_duty(found: Found) -> str | None:
    plan = found.plan
    duty = whose_turn(plan).next
    if duty:
        return f"{found.path} {duty.task.value} {duty.text}" if duty.actor == "agent" else None
    return f"{found.path} done" if plan.work.steps and not is_closed(plan) else None


def _is_first_time(ties: Ties, duty: str) -> bool:
    messages, granted = len(ties.conversation.messages), []

    def take(record: dict[str, Any]) -> dict[str, Any]:
        earlier = texts_in(record, "reminded")
        if duty in earlier or record.get("reminded_after") == messages:
            return {}
        granted.append(duty)
        return {"reminded": [*earlier, duty][-_MOST_REMEMBERED:], "reminded_after": messages}

    ties.store.update(take)
    return bool(granted)


async def wait_after_turn(
    ties: Ties,
    wake: Callable[[str], object],
    is_alive: Callable[[], bool],
    *,
    in_plan_mode: bool = False,
    is_one_run: bool = False,
) -> bool:
    """Waits for news, and returns whether it woke the agent. It ends as soon as a later turn's wait begins."""
    plans = [found for found in ties.plans() if not is_one_run or _is_worth_waiting_for(found)]
    seconds = ONE_RUN_SECONDS if is_one_run else None
    _invite_person(ties, plans)
    finished = [] if is_one_run else list(ties.finished_plans())

    def deliver(news: Wake) -> None:
        ties.tie(news.found.path, news.found.plan, news.found.project)
        wake(news.text(ties.name_of(news.found.path), in_plan_mode=in_plan_mode))
        ties.store.update(lambda _: {"reminded_after": None})
        if not is_one_run:  # Such a run is told within its turn.
            ties.conversation.note_wake()

    def is_wanted(found: Found) -> bool:
        is_in_review = not is_accepted(found.plan) and ties.holds(found.path, "finished")
        return is_alive() and (is_in_review or ties.holds(found.path))

    try:
        return await wait_for_news(plans, ties.agent, deliver, timeout=seconds, is_wanted=is_wanted, finished=finished)
    except ReplacedError:
        return False


def request_to_wait(ties: Ties, how: str) -> str | None:
    """Tells an agent that no hook can wake to run `workdoc wait`. It is told once after each wake or message."""
    plans = [found for found in ties.plans() if _is_worth_waiting_for(found)]
    _invite_person(ties, plans)
    unwatched = [found for found in plans if not HolderRecord(identity(found.path)).is_waiting]
    moment = [len(ties.conversation.messages), *(Mailbox(identity(found.path)).last_delivery for found in unwatched)]
    if not unwatched or ties.store.recall().get("told_to_wait") == moment:
        return None
    ties.store.update(lambda _: {"told_to_wait": moment})
    commands = listed([f"`workdoc wait {shlex.quote(ties.name_of(found.path))}`" for found in unwatched])
    return (
        f"{SIGNATURE} Nothing would wake you when the user answers. Unless you just have, run {commands} {how}. "
        "Then end your turn at once, and read its output only when you are told that it has completed."
    )


def _invite_person(ties: Ties, plans: list[Found]) -> None:
    for found in plans:
        if whose_turn(found.plan).actor == "person" and _is_new_to_person(ties, found):
            offer(found, f"{ties.agent.name} waits for you in")


def _is_worth_waiting_for(found: Found) -> bool:
    return whose_turn(found.plan).actor == "person" or has_unheard_news(found)


def _is_new_to_person(ties: Ties, found: Found) -> bool:
    offered = texts_in(ties.store.recall(), "offered")
    ties.store.update(lambda _: {"offered": list({*offered, str(found.path)})})
    return str(found.path) not in offered


def inherited_plans(ties: Ties, *, was_presenting: bool) -> str:
    """What a conversation that has taken another's place is told."""
    lines = [f"{SIGNATURE} The conversation before this one had these plans, which hold you too:"]
    for found in ties.plans():
        name = shlex.quote(ties.name_of(found.path))
        lines.append(f"- {name if was_presenting else whose_turn_line(found.plan, name) or name}")
    when = "If you are told to implement one, the user has approved it:" if was_presenting else "To go on with one,"
    untie = "If the user wants something else, they free you with `workdoc untie FILE`."
    return "\n".join([*lines, f"{when} read it, and run `workdoc next FILE` before each step and at the end. {untie}"])


def unfinished_plans(ties: Ties) -> str | None:
    """A few lines for a new conversation, the newest plan first. It also brings the index up to date."""
    project = ties.projects.current
    own = [path for adapter in ADAPTERS for path in adapter.plans_kept_apart() if is_there(project_note(path))]
    places = [path for path in own if ties.projects.of(path).root == project.root]
    places += [] if Path.home().is_relative_to(project.root) else [project.root]
    finder, overview = Finder(ties.projects, lambda _: None, spares_plans=True), Overview()
    try:
        surveyed = survey(finder, places, str, without_waiting(project)) if places else []
    except NotIndexedError:
        return f"{SIGNATURE} If the user's task may have an unfinished plan, `workdoc status` lists those."
    plans = [each.found for each in surveyed if overview.life(each) == "live"]
    plans.sort(key=lambda found: -found.path.stat().st_mtime)
    lines = [line for found in plans if (line := whose_turn_line(found.plan, shlex.quote(ties.name_of(found.path))))]
    if not lines:
        return None
    more = len(lines) - _MOST_PLANS
    rest = [f"- And {counted(more, 'other')}, which `workdoc status` lists."] if more > 0 else []
    advice = "If the user's task is one of these, read it and run `workdoc gate` on it. Otherwise leave them alone."
    return "\n".join([f"{SIGNATURE} Unfinished plans:", *(f"- {line}" for line in lines[:_MOST_PLANS]), *rest, advice])
