"""Renders the parts of the page around the plan: the card, and the bar with the verdict buttons."""

from collections.abc import Iterator
from functools import lru_cache
from html import escape
from typing import NamedTuple

from workdoc_grammar.markdown.inline import Definitions
from workdoc_grammar.markdown.text import counted, sentence_case, shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import awaits_approval, obstacle_to_approval, skipped_unseen, why_stale
from workdoc_grammar.queries.on_work import is_on_work, is_over
from workdoc_grammar.work.start import Start
from workdoc_lsp.gate.progress import GateView, verdict_of, what_is_wrong
from workdoc_lsp.gate.terms_shown import MISSING, Rows, missing_from, only_differences, terms_rows
from workdoc_lsp.gate.turn import Duty, Task, turn_shown, whose_turn
from workdoc_lsp.review.card import build_card
from workdoc_lsp.review.overview import facts_about, standing_line, turn_in_words
from workdoc_lsp.review.page.blocks import ShownBlock, heading_parts
from workdoc_lsp.review.page.definitions import definitions_in
from workdoc_lsp.review.page.markup import button, caption, element, form, inline

_MOST_DUTIES = 6
_LEAST_CONTENTS = 3
_FOLDED = {"decisions": "Decisions", "steps": "Steps", "files": "Files", "risks": "Risks"}


class Situation(NamedTuple):
    """What the page shows that is not in the plan's text: the state of its file, its pass and its agent."""

    file_name: str
    version: int
    since: str | None = None
    """What the changes are counted from, in words."""
    approved: Plan | None = None
    """The text of the last approval, where that is the last verdict."""
    start: Start | None = None
    """Where the work would begin, if it were approved now."""
    gate: GateView | None = None
    agent: str | None = None
    is_running: bool = False
    is_stalled: bool = False
    is_gone: bool = False
    is_presented: bool = False


def card(plan: Plan, situation: Situation, blocks: list[ShownBlock]) -> str:
    built, turn = (
        build_card(plan, situation.file_name, situation.gate),
        turn_shown(plan, is_presented=situation.is_presented),
    )
    rows, links = built.intended | built.proved, definitions_in(plan)
    facts = [*facts_about(plan, situation.gate), *filter(None, [situation.agent])]
    whose = standing_line(plan, situation.gate, is_presented=situation.is_presented)
    if turn.headline and turn.headline is not turn.next:
        whose = turn_in_words(turn.headline)
    line = element("strong", escape(whose)) + element("span", escape(" · ".join(facts)), "facts")
    parts = [
        element("div", inline(built.title, None, links), "name"),
        element("div", line, f"turn {turn.headline and turn.headline.actor}", role="status"),
    ]
    if verdict_of(plan) == "stale":
        parts.append(element("p", escape(f"{sentence_case(why_stale(plan))}.")))
    if (gate := situation.gate) and (gate.verdict == "stop" or (gate.verdict == "ask" and not turn.for_person)):
        reasons = "".join(
            element("li", escape(shorten(f"{what_is_wrong(each)}.", 300))) for each in gate.reasons[:_MOST_DUTIES]
        )
        parts.append(element("ul", reasons, f"gate {gate.verdict}", aria_label=f"The gate says {gate.verdict}"))
    duties = [duty for duty in turn.for_person if duty.task is not Task.APPROVE]
    more = element("li", f"And {len(duties) - _MOST_DUTIES} more") if len(duties) > _MOST_DUTIES else ""
    parts.append(element("ul", "".join(_duty(duty, blocks) for duty in duties[:_MOST_DUTIES]) + more, "duties"))
    for name, label in (("intent", "Goal"), ("gate", "Gate"), ("cost", "Cost")):
        parts += [
            element("p", element("span", label, "label") + inline(shorten(each.source, 400), None, links))
            for each in rows[name][:1]
        ]
    parts.append(_terms(plan, terms_rows(plan, situation.start), situation))
    lists = [
        _folded(label, [inline(each.source, None, links) for each in rows[name]])
        for name, label in _FOLDED.items()
        if rows[name]
    ]
    return element("header", "".join(parts) + element("div", "".join(lists), "lists"), "card")


def _terms(plan: Plan, rows: Rows, situation: Situation) -> str:
    """They are open while Approve would sign them. After an earlier approval, only what differs is shown."""
    if not (plan.work.step_runs or awaits_approval(plan)):
        return ""
    title = "Terms"
    if awaits_approval(plan) and situation.approved:
        title, rows = "Terms: what differs", only_differences(terms_rows(situation.approved), rows)
    entries = "".join(
        element("dt", sentence_case(name))
        + element("dd", escape("\n".join(lines)), "missing" if name == MISSING else "")
        for name, lines in rows.items()
    )
    if awaits_approval(plan):
        return element("div", element("span", title, "label") + element("dl", entries or "Nothing."), "terms")
    summary = element("summary", title, data_key=title)
    return element("details", summary + element("dl", entries), "terms", data_fold=title)


def _link(inside: str, classes: str = "", **target: str) -> str:
    return element("button", inside, f"jump {classes}", type="button", **target)


def _duty(duty: Duty, blocks: list[ShownBlock]) -> str:
    text = escape(shorten(duty.text, 110))
    if duty.thread:
        return element("li", _link(text, data_go_thread=duty.thread.ref))
    name = next((each.name for each in blocks if each.piece.start <= duty.line < each.piece.end), "")
    return element("li", _link(text, data_go_block=name))


def _folded(label: str, lines: list[str]) -> str:
    summary = element("summary", f"{label} ({len(lines)})", data_key=label)
    return element("details", summary + element("ul", "".join(element("li", each) for each in lines)), data_fold=label)


def _arrow(sign: str, step: str, name: str) -> str:
    label = f"{name} change"
    attributes = {"data_step": step, "data_key": name.lower(), "aria_label": label, "title": f"{label} ({name[0]})"}
    return element("button", sign, "quiet", type="button", **attributes)


def _contents(blocks: list[ShownBlock]) -> str:
    headings = [each for each in blocks if each.piece.kind == "heading" and each.change != "removed"]
    entries = list(filter(None, (_entry(each.name, each.text, each.definitions) for each in headings)))
    if len(entries) < _LEAST_CONTENTS:
        return ""
    opener = element("button", "Contents", "quiet", type="button", popovertarget="contents", data_key="contents")
    return opener + element("nav", "".join(entries), id="contents", popover="auto", aria_label="Contents")


@lru_cache(maxsize=8192)
def _entry(name: str, heading: str, links: Definitions) -> str:
    level, text = heading_parts(heading)
    return _link(caption(text.lstrip("❗⚠️✅ "), links), f"level-{level}", data_go_block=name) if level <= 3 else ""


def bar(plan: Plan, situation: Situation, changes: int, blocks: list[ShownBlock]) -> str:
    turn, parts = whose_turn(plan), [_contents(blocks)]
    if changes:
        parts += [_arrow("↑", "-1", "Previous"), _arrow("↓", "1", "Next")]
    if situation.is_gone:
        parts.append(element("strong", "The file has been moved or deleted."))
    elif situation.since and (changes or not skipped_unseen(plan)):
        parts.append(
            element(
                "span",
                escape(
                    f"{counted(changes, 'change') if changes else 'No changes to the plan'} since {situation.since}"
                ),
                "facts",
            )
        )
    verdicts = []
    if situation.is_running:
        verdicts.append(button("Cancel pass", "cancelPass", {}, data_key="pass"))
    elif any(situation.agent or not is_on_work(each.thread, plan) for each in turn.of(Task.WRITE_UP, Task.REVISE)):
        title = "Retry" if situation.is_stalled else "Send to the agent" if situation.agent else "Run pass"
        verdicts.append(button(title, "agentPass", {"again": situation.is_stalled}, "primary", data_key="pass"))
    obstacle = None if awaits_approval(plan) else obstacle_to_approval(plan) or "it is approved"
    signed: dict[str, object] = {"version": situation.version}
    verdicts.append(_yes(plan, situation, obstacle))
    forms = []
    for action, title, box in _objections(plan, signed):
        verdicts.append(element("button", f"{title}…", type="button", data_reveal=action, data_key=action))
        forms.append(element("div", box, "reason", data_revealed=action, hidden="hidden"))
    row = element("div", "".join(parts), "changes") + element("div", "".join(verdicts), "verdicts")
    missing = "" if obstacle else element("div", escape(" ".join(missing_from(plan))), "facts missing")
    return missing + element("div", row, "row") + "".join(forms)


def _objections(plan: Plan, signed: dict[str, object]) -> Iterator[tuple[str, str, str]]:
    """Each one's name, title and box. Changes to finished work are asked for in a comment, so the approval stands."""
    title, question = "Request changes", "What should change?"
    if is_over(plan):
        line = plan.work.steps[-1].line
        about: dict[str, object] = {"position": {"line": line}, "lineText": plan.line(line), "on": ""}
        yield "changes", title, form("changes", "What should change in the work?", title, "comment", about)
    else:
        if any(comment.state == "answered" for comment in plan.comments):
            question += " Leave it empty if your comments say so."
        yield "changes", title, form("changes", question, title, "act", {"action": "changes", **signed}, "why")
    yield "reject", "Reject", form("reject", "Why?", "Reject", "act", {"action": "reject", **signed}, "why")


def _yes(plan: Plan, situation: Situation, obstacle: str | None) -> str:
    """The button that approves the plan or, once its steps are over, accepts the work."""
    marks = {"data_key": "approve", "data_signs": "true"}
    if (gate := situation.gate) and gate.is_at_end and not awaits_approval(plan):
        is_done = gate.verdict == "continue"
        title = "Accept the work" if is_done else "Accept the work anyway…"
        return button(title, "act", {"action": "close"}, "primary" if is_done else "", **marks)
    return button(
        "Approve",
        "act",
        {"action": "approve", "version": situation.version},
        "" if obstacle else "primary",
        aria_disabled=obstacle and "true",
        title=obstacle and f"{sentence_case(obstacle)}.",
        **marks,
    )
