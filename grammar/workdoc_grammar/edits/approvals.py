"""Records the person's verdict on a plan, and confirms or reopens decisions that an agent assumed."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from workdoc_grammar.edits.forks import let_stand
from workdoc_grammar.edits.guard import changed_fork, same_forks
from workdoc_grammar.edits.new_forks import Draft, add_fork
from workdoc_grammar.edits.notes import add_section, same_work
from workdoc_grammar.edits.writing import append_sentence, as_line, insert_paragraphs
from workdoc_grammar.errors import RefusedError, require
from workdoc_grammar.markdown.inline import plain
from workdoc_grammar.markdown.text import shorten, today
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import (
    digest_to_sign,
    hidden_text,
    mark_of,
    obstacle_to_approval,
    open_request,
    skipped_unseen,
    standing,
    step_names,
)
from workdoc_grammar.queries.terms import terms_digest
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.supersession import Supersession
from workdoc_grammar.threads.thread import Thread
from workdoc_grammar.work.approvals import VERDICT_WORDS, Verdict
from workdoc_grammar.work.decisions import CONFIRMED
from workdoc_grammar.work.items import Item
from workdoc_grammar.work.start import Start, named_steps
from workdoc_grammar.work.step import Step


class Signature(NamedTuple):
    """Who gave a verdict, when, and at which commit."""

    name: str
    date: str
    commit: str | None


def record_verdict(
    plan: Plan,
    verdict: Verdict,
    signature: Signature,
    why: str = "",
    *,
    as_it_is: bool = False,
    start: Start | None = None,
) -> Plan:
    """With `as_it_is`, a plan can be approved despite unsettled threads, and the entry lists them.

    `start` is where the work began. The default is the plan's own record, or else the signature's commit.
    """
    if verdict != "approved":
        return _add_entry(plan, verdict, signature, f": {as_line(why)}")
    if obstacle := hidden_text(plan) if as_it_is else obstacle_to_approval(plan):
        raise RefusedError(obstacle)
    start = start or plan.work.start or (Start(signature.commit) if signature.commit else None)
    is_same = standing(plan) == "approved" and start == plan.work.start and not skipped_unseen(plan)
    if is_same and not why.strip() and not obstacle_to_approval(plan):
        return plan
    skipped = [step for step in plan.work.steps if step.state == "skipped"]
    return add_approval(
        plan, signature, why, start, skipped, [each for each in plan.threads if each.state != "settled"]
    )


def add_approval(
    plan: Plan, signature: Signature, note: str, start: Start | None, skipped: Sequence[Step], excused: Sequence[Thread]
) -> Plan:
    """Signs the plan as it is, with the `skipped` steps and the unsettled threads that the person has seen."""
    # In quotes, no word of the note can be taken for another verdict.
    lines = [f": “{as_line(note)}”" if note.strip() else "", f"Terms: {terms_digest(plan, start)}"]
    lines += [start.as_record] if start else []
    if names := [name for name, step in step_names(plan).items() if step in skipped]:
        lines.append(f"Skipped: {named_steps(names)}")
    lines += [f"Left open: {', '.join(map(_named, excused))}"] if excused else []
    return _add_entry(plan, "approved", signature, "\n".join(lines))


def _add_entry(plan: Plan, verdict: Verdict, signature: Signature, rest: str) -> Plan:
    name = as_line(signature.name).replace(":", "")
    entry = f"{VERDICT_WORDS[verdict]} by {name} on {signature.date} (plan {digest_to_sign(plan, verdict)}){rest}"
    after = same_forks(plan, add_section(plan, "approval", entry))
    require(len(after.work.approvals) == len(plan.work.approvals) + 1 and standing(after) == verdict)
    return after


def _named(thread: Thread) -> str:
    """The thread's title without markup, so that no parser or formatter takes it for structure."""
    words = " ".join(re.findall(r"[^\W_]+(?:['’-][^\W_]+)*\??", plain(thread.title)))
    return f"“{shorten(words, 60)}” ({mark_of(thread)})"


def answer_request(plan: Plan, text: str = "") -> Plan:
    """Adds the agent's response below a request for changes, which makes it the person's turn."""
    request = open_request(plan)
    if not request:
        raise RefusedError("no request for changes is waiting")
    line = f"Answered on {today()}: {as_line(text)}" if text.strip() else f"Revised on {today()}."
    after = same_work(plan, insert_paragraphs(plan, request.end, line))
    require(not open_request(after))
    return after


def confirm(plan: Plan, decision: Item) -> Plan:
    return same_work(plan, append_sentence(plan, decision.end - 1, CONFIRMED))


def confirm_fork(plan: Plan, fork: Fork) -> Plan:
    """Confirms a Resolution that was written without an answer, by filling in the fork's Input."""
    require(fork.live_input and fork.is_assumed, f"{fork.name} has no empty Input to confirm in")
    assert fork.live_input
    after = insert_paragraphs(plan, plan.line_of(fork) + fork.live_input.body, CONFIRMED)
    confirmed = changed_fork(plan, after, fork)
    return let_stand(after, confirmed) if confirmed.outdated else after


def push_back(plan: Plan, decision: Item) -> Plan:
    """Opens a fork about a recorded decision, and marks that decision as superseded."""
    topic = shorten(plain(decision.text).split("; ")[0].split(" (")[0], 70).rstrip(".")
    draft = Draft(f"Does this hold: {topic}?", f"> {as_line(decision.text)}", [f"Keep it: {topic}.", "Drop it."])
    marked = same_work(plan, append_sentence(plan, decision.end - 1, Supersession(plan.next_number).mark))
    return add_fork(marked, draft)
