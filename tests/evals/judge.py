"""Mechanical checks on the document that a pass leaves."""

import re

from workdoc_grammar.plan import parse
from workdoc_grammar.queries.changes import differences
from workdoc_grammar.queries.detection import place_of, recognised
from workdoc_grammar.queries.statements import quoted_sides


def faults(scenario, text):
    before, after = (recognised(parse(each), place_of(scenario.path)) for each in (scenario.plan, text))
    found = list(_in_threads(scenario, before, after))
    for number, wanted in scenario.forks.items():
        old, new = before.fork_numbered(number), after.fork_numbered(number)
        became = outcome(old, new)
        if became != wanted:
            found.append(f"fork {number} is {became}, not {wanted}")
        added = "\n".join(slot.text for slot in new.slots[len(old.slots) :])
        if not re.search(scenario.says.get(number, ""), added, re.I):
            found.append(f"fork {number} does not say {scenario.says[number]}")
    opened = after.forks[len(before.forks) :]
    contradictions = sum(bool(quoted_sides(fork)) for fork in opened)
    if contradictions != scenario.contradictions:
        found.append(f"{contradictions} contradictions, not {scenario.contradictions}")
    if not scenario.least_questions <= len(opened) - contradictions <= scenario.most_questions:
        found.append(f"{len(opened) - contradictions} new questions")
    if any(len(fork.options) < 2 or not fork.advice for fork in opened):
        found.append("a new fork lacks options or a recommendation")
    if scenario.absent and re.search(scenario.absent, text):
        found.append(f"the plan says {scenario.absent}")
    if not re.search(scenario.present, text):
        found.append(f"the plan does not match {scenario.present[:60]}")
    if after.work.steps and not before.work.steps and any(fork.state != "settled" for fork in after.forks):
        found.append("steps were drafted before the forks settled")
    return found


def _in_threads(scenario, before, after):
    states = [comment.state for comment in after.comments if comment.words]
    if len(states) != len(scenario.comments) or not all(map(re.fullmatch, scenario.comments, states)):
        yield f"the threads are {states}, not {list(scenario.comments)}"
    remarks = len(after.comments) - len(states)
    if not scenario.remarks[0] <= remarks <= scenario.remarks[1]:
        yield f"{remarks} remarks"
    if not re.search(
        scenario.replies, " ".join(text for each in after.comments for by_agent, text in each.said if by_agent)
    ):
        yield f"no reply says {scenario.replies}"
    changed = [each for each in differences(before, after) if not (each.new and after.fork_at(each.line))]
    if scenario.most_changes is not None and len(changed) > scenario.most_changes:
        yield f"{len(changed)} blocks changed"


def outcome(old, new):
    if new.ref == old.ref:
        return "untouched"
    if new.superseded:
        return "superseded"
    if new.state == "settled":
        return f"settled {new.choice.letter}" if new.choice else "settled"
    return "held" if new.is_held else "replied"
