"""Words the messages for a coding agent: what the person said, and what to do next."""

import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from workdoc_grammar.markdown.text import counted, listed, one_line, sentence_case, shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.amendments import holding
from workdoc_grammar.queries.approval import standing
from workdoc_grammar.queries.changes import Difference
from workdoc_grammar.queries.on_work import is_on_work
from workdoc_grammar.queries.terms import is_accepted
from workdoc_lsp.gate.turn import Duty, Task, Turn, whose_turn
from workdoc_lsp.handover.news import News

SIGNATURE = "[workdoc]"
"""Starts every message that we put into a conversation, so that none is taken for the person's words."""
_MOST_LISTED = 12
_MOST_QUOTED = 400
_PLAIN_NEWS = {
    "pass": "The user asked for a pass.",
    "review": "The user asked for a review: the choices that the plan makes silently, and claims that the code belies.",
    "turn": "Nothing waits for the user any more.",
}
_THREAD_NEWS = {"answered": "waits for you", "settled": "is settled", "working": "is on hold", "open": "is open"}
_BY_HAND = (
    "Edit the plan file yourself, keeping every word of the user's, and its Approval section. Below an answered "
    "fork's Input, write `#### Resolution` and put ✅ in its heading. In a comment, make the change that it asks for, "
    "add `> **Reply:** …` after a `>` line, and put ✅ before `**Comment**` if nothing is left to decide. Then call "
    "ExitPlanMode again."
)


def briefing(
    plan: Plan, name: str, news: Sequence[News], edits: Sequence[Difference], *, in_plan_mode: bool = False
) -> str:
    is_told_whole = len(news) <= _MOST_LISTED and all(len(each.text) <= _MOST_QUOTED for each in news)
    must_read = edits or not is_told_whole or whose_turn(plan).of(Task.WRITE_UP, Task.REVISE)
    lines = [
        f"{SIGNATURE} News from the user in {name}."
        + (" Re-read it: their words are in the file." if must_read else "")
    ]
    lines += _bullets([describe_news(each) for each in news])
    if edits:
        lines += ["Also edited, with no label. Heed it:", *_bullets([_describe_edit(edit) for edit in edits])]
    return "\n".join([*lines, "Next:", *_bullets(next_moves(plan, name, news, in_plan_mode=in_plan_mode))])


def briefing_json(plan: Plan, name: str, news: Sequence[News], edits: Sequence[Difference]) -> dict[str, Any]:
    return {
        "news": [
            {
                "kind": each.kind,
                "line": None if each.kind in _PLAIN_NEWS else each.line + 1,
                "ref": each.thread and each.thread.ref,
                "number": each.thread and each.thread.number,
                "state": each.thread and each.thread.state,
                "text": each.text,
            }
            for each in news
        ],
        "edits": [{"kind": edit.kind, "line": edit.line + 1, "text": edit.block.text} for edit in edits],
        "turn": whose_turn(plan).actor,
        "next": next_moves(plan, name, news),
    }


def describe_news(news: News) -> str:
    quoted = shorten(one_line(news.text), _MOST_QUOTED)
    if thread := news.thread:
        ref = "" if thread.kind == "fork" else f", ref {thread.ref}"
        said = f": “{quoted}”" if quoted else "."
        chosen = thread.choice if thread.state == "settled" else None
        said += f" That is {chosen.label}: {shorten(one_line(chosen.text), 120)}" if chosen else ""
        return f"{sentence_case(thread.name)} (line {news.line + 1}{ref}) {_THREAD_NEWS[thread.state]}{said}"
    if news.kind in _PLAIN_NEWS:
        return _PLAIN_NEWS[news.kind]
    return f"{'Checkpoint ticked: ' if news.kind == 'checkpoint' else ''}{quoted} (line {news.line + 1})"


def _describe_edit(edit: Difference) -> str:
    return f"Line {edit.line + 1}, {edit.kind}: “{shorten(edit.block.gist, 160)}”"


def _bullets(lines: list[str]) -> list[str]:
    more = [f"- And {len(lines) - _MOST_LISTED} more."] if len(lines) > _MOST_LISTED else []
    return [f"- {line}" for line in lines[:_MOST_LISTED]] + more


def next_moves(plan: Plan, name: str, news: Sequence[News] = (), *, in_plan_mode: bool = False) -> list[str]:
    if standing(plan) == "rejected":
        return ["The plan is rejected. Do no more of it, and ask the user what they want in its place."]
    if is_accepted(plan):
        return ["The user has accepted the work, and the plan is closed."]
    turn, file = whose_turn(plan), shlex.quote(name)
    if in_plan_mode:
        return [*_asked_of_agent(plan, turn), _BY_HAND]
    moves = list(_asked_of_agent(plan, turn))
    kinds = {each.kind for each in news}
    if "review" in kinds:
        moves.append(f"Do as `workdoc review {file} --prompt` says, and send the result to `workdoc apply {file}`.")
    if turn.of(Task.WRITE_UP, Task.REVISE) or "pass" in kinds:
        moves.append(
            f"Send your changes to `workdoc apply {file}`, as the workdoc skill says. "
            f"`workdoc pass {file} --prompt` describes every operation."
        )
    elif "answer" in kinds:
        moves.append(f"If a question follows, or two decisions clash, add a fork with `workdoc apply {file}`.")
    return [*moves, *_afterwards(plan, turn, file)]


def _asked_of_agent(plan: Plan, turn: Turn) -> Iterator[str]:
    if threads := [duty.thread.name for duty in turn.of(Task.WRITE_UP) if duty.thread]:
        more = [f"{len(threads) - _MOST_LISTED} more"] if len(threads) > _MOST_LISTED else []
        yield f"Write up, or reply to, {listed([*threads[:_MOST_LISTED], *more])}."
    if any(is_on_work(duty.thread, plan) for duty in turn.of(Task.WRITE_UP)):
        yield "Where a comment is about your work, change the code if it asks for that, and then `respond`."
    for duty in turn.of(Task.REVISE):
        yield f"Revise the plan as requested on line {duty.line + 1}, and change nothing else."


def _afterwards(plan: Plan, turn: Turn, file: str) -> Iterator[str]:
    pause = f"End your turn, or run `workdoc wait {file}` if no hook wakes you."
    duty = turn.next
    if waiting := [each for each in turn.of(Task.ANSWER) if not each.can_wait]:
        waits = "waits" if len(waiting) == 1 else "wait"
        yield f"{sentence_case(counted(len(waiting), 'question'))} still {waits} for the user. {pause}"
    elif duty and duty.task in (Task.WRITE_UP, Task.REVISE, Task.HELD):
        held = f"Settle {duty.thread.name}, which is on hold. " if duty.thread and duty.task is Task.HELD else ""
        command = "next" if is_on_work(duty.thread, plan) and not plan.work.next_step else "gate"
        yield f"{held}Then `workdoc {command} {file}` says whether you may go on."
    elif duty and duty.actor == "person" and not duty.can_wait and duty.task is not Task.CONFIRM:
        yield f"It is the user's turn: {_in_short(duty)}. {pause}"
    elif duty and duty.actor == "agent":
        yield _how_to_go_on(plan, duty, file)
    elif plan.work.steps:
        yield f"Run `workdoc next {file}`, which says whether the work is done."
    else:
        yield f"Everything is settled. If work is to follow, add its steps with `workdoc apply {file}`."


def _how_to_go_on(plan: Plan, duty: Duty, file: str) -> str:
    begun = (each for each in plan.work.steps if each.state == "in_progress" and not holding(plan, each))
    if duty.task is Task.STEP and (step := next(begun, None)):
        return f"Finish {step.name}, then run `workdoc next {file}`."
    return f"Run `workdoc next {file}`, and on `continue` go on with: {_in_short(duty)}."


def _in_short(duty: Duty) -> str:
    return shorten(duty.text, 100).rstrip(".")


def whose_turn_line(plan: Plan, name: str) -> str | None:
    """One line on who acts next, or None for a plan that is finished or rejected."""
    duty = whose_turn(plan).next
    if not duty or (duty.thread and duty.can_wait):
        return None
    verb = {Task.ANSWER: "answer ", Task.WRITE_UP: "write up ", Task.STEP: "do "}.get(duty.task, "")
    return f"{name}: {'the user' if duty.actor == 'person' else 'the agent'}'s turn, {verb}“{_in_short(duty)}”"
