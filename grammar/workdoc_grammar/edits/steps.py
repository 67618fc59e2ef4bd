"""Edits steps: their state, evidence and text. Also adds steps and approval gates."""

import re
from typing import NamedTuple

from workdoc_grammar.dialects.dialect import MARKS, StepState
from workdoc_grammar.edits.guard import same_forks
from workdoc_grammar.edits.notes import add_section, same_consent
from workdoc_grammar.edits.step_style import check_label, first_line, is_spaced, status_line
from workdoc_grammar.edits.writing import (
    as_line,
    bullet,
    insert_lines,
    insert_paragraphs,
    margin_of,
    replace_columns,
    replace_span,
    set_box,
)
from workdoc_grammar.errors import require
from workdoc_grammar.layout.labels import label_named
from workdoc_grammar.layout.row_reader import BOX, DETAIL
from workdoc_grammar.layout.rows import FRAME
from workdoc_grammar.markdown.inline import comparable, outside_code
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import Span, bare
from workdoc_grammar.plan import Plan
from workdoc_grammar.work.checks import Verify, check_in
from workdoc_grammar.work.evidence import PLACEHOLDER, Evidence, as_note, by_hand
from workdoc_grammar.work.statuses import is_status_line, word_for
from workdoc_grammar.work.step import Step
from workdoc_grammar.work.todos import STATUSES

_SETS_APART = pattern(r"[(\[:—–（【：-][\s*_]*$")


class StepDraft(NamedTuple):
    """The text and Verify for a new or rewritten step."""

    text: str
    verify: str = ""


def find_step(plan: Plan, name: str) -> Step:
    found = plan.work.step_named(name)
    require(found, f"there is no step {name}")
    require(len(found) == 1, f"{len(found)} steps are numbered {name}; name one by its line, as in L12")
    return found[0]


def changed_step(before: Plan, after: Plan, step: Step) -> Step:
    """Returns `step` as it is in `after`. Refuses if a fork or another step changed."""
    old, new = ([*each.work.steps, *each.work.checks] for each in (before, same_forks(before, after)))
    index = old.index(step)
    require(len(old) == len(new))
    same_consent(before, after)
    require(all(a is step or _gist(a) == _gist(b) for a, b in zip(old, new, strict=True)))
    return new[index]


def _gist(step: Step) -> object:
    return step.number, step.text, step.state, len(step.evidence)


def set_state(plan: Plan, step: Step, state: StepState) -> Plan:
    if step.state == state:
        return plan
    require(not step.is_plan_check, f"{step.name} is no step, and has no state")
    if status := step.status:
        word = STATUSES[state] if step.row.is_yaml else _status_for(plan, status, state)
        if status.line == step.line and step.row.kind == "heading":
            word = word if _SETS_APART.search(plan.line(step.line), 0, status.column) else f"— {word}"
        after = replace_columns(plan, status.line, (status.column, status.end_column), word)
    else:
        require(step.row.kind != "table", "a step in a table has no box to tick, and needs a known status")
        require(not step.row.is_yaml, "this todo has no status to change")
        require(state in plan.dialect.marks, f"{plan.dialect.tool} has no mark for {state.replace('_', ' ')}")
        after = set_box(_with_boxes_beside(plan, step), step.row, plan.dialect.marks[state])
    changed = changed_step(plan, after, step)
    require((changed.state, changed.text) == (state, step.text))
    return after


def _with_boxes_beside(plan: Plan, step: Step) -> Plan:
    """In another tool's list of plain bullets, the first with a box would be the only step, so all get one."""
    if plan.dialect.is_foreign and step.row.kind == "item" and not (step.row.box or step.row.number):
        for other in plan.work.steps:
            if other != step and other.row.kind == "item" and not other.row.box:
                plan = set_box(plan, other.row, plan.dialect.marks.get(other.state, " "))
    return plan


def _status_for(plan: Plan, status: Span, state: StepState) -> str:
    """A box for a box. Otherwise the tool's word, or else the one that another step has for that state."""

    def written(span: Span) -> str:
        return plan.line(span.line)[span.column : span.end_column]

    if BOX.match(written(status)):
        return f"[{MARKS[state]}]"
    others = (written(step.status) for step in plan.work.steps if step.status and step.state == state)
    undated = (word for word in others if word[:1].isalpha() and not re.search(r"\d", word))
    return plan.dialect.statuses.get(state) or next(undated, None) or word_for(state, written(status))


def add_evidence(plan: Plan, step: Step, text: str) -> Plan:
    require(text.strip(), "the evidence is empty")
    require(not PLACEHOLDER.match(text), f"“{as_line(text)}” is no evidence; say what the check showed")
    line = f"Evidence: {outside_code(as_line(text), _labels_tied)}"
    after = (
        _add_detail(plan, step, line) if step.has_room else add_section(plan, "work_record", f"{bullet(plan)} {line}")
    )
    require(len(changed_step(plan, after, step).evidence) == len(step.evidence) + 1)
    return after


def _labels_tied(words: str) -> str:
    """Puts a no-break space before a word such as `Run:`, so that wrapping cannot start a line with it."""

    def space(found: re.Match[str]) -> str:
        return "\xa0" if DETAIL.match(f"{found[1]}:") or label_named(found[1]) else " "

    # The space before a leading bullet is replaced too, since a formatter no longer sees a bullet there.
    return re.sub(r" (?=(?:(?:[-*+•]|\d+[.)]) ){0,9}([^:]{1,70}):)", space, words)


def add_report(plan: Plan, step: Step, text: str, *, passed: bool | None) -> Plan:
    """Adds someone's word for the step's checks by hand, as they are now worded. With no outcome it is only a note."""
    marks = list(map(step.mark_of, step.by_hand))
    return add_evidence(plan, step, as_note(text) if passed is None else by_hand(text, marks, passed=passed))


def restamp(plan: Plan, step: Step, run: Evidence, tree: str) -> Plan:
    """Replaces the tree digest in the evidence of a run."""
    for line in range(run.line, run.end):
        if found := re.search(rf"\b({run.record.tree})\W*$", plan.line(line)):
            after = replace_columns(plan, line, found.span(1), tree)
            changed_step(plan, after, step)
            return after
    return plan


def add_verify(plan: Plan, step: Step, text: str) -> Plan:
    after = _add_detail(plan, step, f"{check_label(plan, as_line(text))} {as_line(text)}")
    require(len(changed_step(plan, after, step).verifies) == len(step.verifies) + 1)
    return after


def _add_detail(plan: Plan, step: Step, text: str) -> Plan:
    row = step.row
    require(step.has_room, "a step in a table or in front matter has no room for that")
    if row.kind != "item":
        margin = " " * row.indent
        follows_detail = DETAIL.match(plan.line(step.end - 1).lstrip("-*+ "))
        return (insert_lines if follows_detail else insert_paragraphs)(plan, step.end, f"{margin}{bullet(plan)} {text}")
    first, margin = bare(plan.line(row.line)), margin_of(plan, row)
    if row.is_framed:
        return insert_lines(plan, step.end, _framed_like(first, margin + text))
    return insert_lines(plan, step.end, f"{margin}{bullet(plan)} {text}")


def _framed_like(model: str, line: str) -> str:
    """`line`, with the right-hand side of the frame if `model` has one."""
    model = model.rstrip()
    return f"{line} ".ljust(len(model) - 1) + model[-1] if model[-1] in FRAME else line


def add_step(plan: Plan, draft: StepDraft, like: Step | None = None) -> Plan:
    """Adds a step after the last one, in the style of `like` or of the last outermost step. None is renumbered."""
    steps, text = plan.work.steps, as_line(draft.text)
    require(comparable(text), "a step needs a text")
    for step in steps:
        is_same = step.state != "skipped" and comparable(text) in map(comparable, (step.words, step.title))
        require(not is_same, f"{step.name} says that already")
    if steps:
        after = _with_last_step(plan, like or min(reversed(steps), key=lambda step: step.row.indent), text)
    else:
        after = add_section(plan, "steps", f"{bullet(plan)} [ ] 1. {text}")
    added = same_forks(plan, after).work.steps
    require(len(added) == len(steps) + 1 and list(map(_gist, added[:-1])) == list(map(_gist, steps)))
    require(added[-1].state == "pending" and not added[-1].evidence, "a new step is pending, and has no evidence")
    same_consent(plan, after)
    return add_verify(after, added[-1], draft.verify) if draft.verify.strip() else after


def _with_last_step(plan: Plan, model: Step, text: str) -> Plan:
    require(model.row.kind != "table", "the steps are in a table; add its row by hand")
    require(not model.row.is_yaml, "the steps are in front matter; add the todo by hand")
    end, line = plan.work.steps[-1].end, first_line(plan, model, text)
    status = model.status and status_line(plan, model, _status_for(plan, model.status, "pending"))
    if model.row.kind == "heading":
        return insert_paragraphs(plan, end, line, *([status] if status else []))
    lines = "\n".join([_framed_like(plan.line(model.line), line), *([status] if status else [])])
    return (insert_paragraphs if is_spaced(plan) else insert_lines)(plan, end, lines)


def own_words(plan: Plan, step: Step) -> str:
    """Its first paragraph. Wrapping may start a line with a word and a colon, which the rows take for a new entry."""
    words, end = step.words, step.row.end
    may_go_on = step.row.kind == "item" and all(each.line != step.line for each in step.verifies)
    for row in plan.work.rows if may_go_on else ():
        is_wrapped = row.kind == "text" and row.text[:1].islower() and not (row.label or DETAIL.match(row.text))
        if row.line == end < step.end and is_wrapped and not is_status_line(row.text):
            words, end = f"{words} {row.full_text}", row.end
    return words


def rewrite_step(plan: Plan, step: Step, draft: StepDraft, old_check: Verify | None = None) -> Plan:
    """Replaces the step's own words or its `old_check`, whichever the draft has. With no `old_check`, it adds one.

    Its details and evidence stay.
    """
    after = plan
    if draft.verify and old_check:  # It lies below the words, so it goes first.
        after = _replace_check(after, step, old_check, draft.verify)
    if draft.text and draft.text != (words := own_words(plan, step)):
        after = _replace_words(after, step.line, step.end, words, draft.text)
    changed = changed_step(plan, after, step)
    require((changed.state, changed.number) == (step.state, step.number))
    require([each.text for each in changed.evidence] == [each.text for each in step.evidence])
    after = add_verify(after, changed, draft.verify) if draft.verify and not old_check else after
    checks = [[each.text for each in version.verifies] for version in (step, changed_step(plan, after, step))]
    is_typed = any(
        each.record.source == "hand" and each.record.passed and not each.record.marks for each in step.evidence
    )
    require(
        checks[0] == checks[1] or not is_typed,
        f"{step.name} has passed, and its evidence would vouch for another Verify",
    )
    return after


def revise_step(plan: Plan, step: Step, draft: StepDraft) -> Plan:
    """Rewrites a step, or its first check, for an agent. Text from which words are dropped is kept after `Was:`."""
    check = next(iter(step.verifies), None)
    after = rewrite_step(plan, step, draft, check)
    for old, new in [(own_words(plan, step), draft.text), *([(check.text, draft.verify)] if check else [])]:
        # The dropped words may be the person's; the text does not show who wrote them.
        if new and not set(comparable(old).split()) <= set(comparable(new).split()):
            after = _add_detail(after, changed_step(plan, after, step), f"Was: {as_line(old)}")
    changed_step(plan, after, step)
    return after


def _replace_check(plan: Plan, step: Step, old: Verify, new: str) -> Plan:
    fence = next((row for row in plan.work.rows if row.line == old.line and row.code), None)
    if not fence:
        return _replace_words(plan, old.line, step.end, old.text, new, is_last=True)
    command = check_in(as_line(new), old.line).command
    require(command and old.command, f"that check of {step.name} is a fence, so only a command can replace it")
    opener = plan.line(fence.line)
    margin = opener[: len(opener) - len(opener.lstrip())]
    return plan.spliced(fence.line + 1, fence.end - 1, [f"{margin}{command}{plan.newline}"])


def _replace_words(plan: Plan, line: int, end: int, old: str, new: str, *, is_last: bool = False) -> Plan:
    """They begin on `line`, and may be wrapped as far as `end`. `is_last` picks the last such, not the first."""
    require(old.split(), "the step has no text to replace")
    source = "\n".join(bare(plan.line(each)) for each in range(line, end))
    gap = rf"(?:[ \t{FRAME}]*\n[ \t>{FRAME}]*|\s+)"
    found = list(re.finditer(rf"(?<![^\W_]){gap.join(map(re.escape, old.split()))}", source))
    found = [each for each in found if "\n" not in source[: each.start()]] or found
    require(found, "its words cannot be told from their markup; revise them in the plan")
    above, through = (source[:at].split("\n") for at in found[-1 if is_last else 0].span())
    span = Span(line + len(above) - 1, len(above[-1]), line + len(through) - 1, len(through[-1]))
    return replace_span(plan, span, as_line(new))


def add_gate(plan: Plan, step: Step) -> Plan:
    if plan.work.is_gated(step):
        return plan
    steps = plan.work.steps
    require(step.number or not any(other.number for other in steps), "a gate needs its step to have a number")
    line = steps[-1].end
    while plan.line(line).lstrip().startswith(tuple(FRAME)):
        line += 1
    after = insert_paragraphs(plan, line, f"Approval gate: before step {step.number or steps.index(step) + 1}")
    require(after.work.is_gated(changed_step(plan, after, step)))
    return after
