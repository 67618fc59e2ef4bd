"""Words a new step, or a new check, as the plan's own are worded."""

import re

from workdoc_grammar.layout.row_reader import DETAIL
from workdoc_grammar.markdown.text import BOM, bare
from workdoc_grammar.plan import Plan
from workdoc_grammar.work.checks import check_in
from workdoc_grammar.work.statuses import heading_without_status
from workdoc_grammar.work.step import Step
from workdoc_grammar.work.step_names import counted_name_in, name_in


def first_line(plan: Plan, model: Step, text: str) -> str:
    """With the margin, bullet, box and kind of name that `model` has, and a number that no step has."""
    row = model.row
    start = f"{'#' * row.level} " if row.kind == "heading" else plan.line(row.line)[: row.column].lstrip(BOM)
    # A list in which every item is `1.` stays so, or its steps would lose their numbers.
    if row.number and row.number == model.number and not _is_all_ones(plan):
        start = start.replace(row.number, _free_number(plan, row.number))
    name = _name_like(plan, model)
    opened = re.match(r"[*_]*", name)
    closer = opened[0][::-1] if opened and opened[0] not in name[opened.end() :] else ""
    if model.text[:3].isupper():
        text = re.sub(r"^(?:create|edit|modify|delete|run)\b", lambda verb: verb[0].upper(), text, flags=re.I)
    return f"{start}{'[ ] ' if row.box else ''}{name}{text}{closer}"


def _is_all_ones(plan: Plan) -> bool:
    return len(plan.work.steps) > 1 and all(step.row.number == "1" for step in plan.work.steps)


def _name_like(plan: Plan, model: Step) -> str:
    """Such as `Task 4: ` or `**T012** `. Empty where the list does the counting, or nothing does."""
    is_heading = model.row.kind == "heading"
    text = heading_without_status(model.row.text) if is_heading else model.row.text
    name = name_in(text) or (counted_name_in(text) if is_heading else None)
    if not (name and model.number and model.number.endswith(name.number)) or model.row.number == model.number:
        return ""
    written = re.sub(r"^[^\w*]+", "", text.removesuffix(name.rest)).rstrip()
    if name.number not in written or not re.search(r"\d", name.number):
        return f"Step {len(plan.work.steps) + 1}: "
    task = model.number.removesuffix(name.number)
    return written.replace(name.number, _free_number(plan, model.number).removeprefix(task), 1) + " "


def _free_number(plan: Plan, like: str) -> str:
    """The next in the run that `like` belongs to, as `2.4` for `2.1`, or `T012` for `T003`."""
    found = re.fullmatch(r"(.*?)(\d+)\D*", like)
    assert found
    lead, digits = found.groups()
    run = (re.fullmatch(rf"{re.escape(lead)}(\d+)\D*", step.number or "") for step in plan.work.steps)
    return f"{lead}{max(int(each[1]) for each in run if each) + 1:0{len(digits) if digits[0] == '0' else 1}}"


def status_line(plan: Plan, model: Step, word: str) -> str | None:
    """Where `model` has its state on a line of its own, that line with `word` for a status."""
    if not (status := model.status) or status.line == model.line:
        return None
    return bare(plan.line(status.line))[: status.column] + word + _closer(plan.line(status.line)[status.end_column :])


def _closer(rest: str) -> str:
    return rest[: len(rest) - len(rest.lstrip("*_`"))]


def is_spaced(plan: Plan) -> bool:
    """Whether blank lines set the steps apart."""
    later = plan.work.steps[1:]
    spaced = (not plan.line(step.line - 1).strip() and not plan.comment_at(step.line - 2) for step in later)
    return bool(later) and all(spaced)


def check_label(plan: Plan, check: str) -> str:
    """The one that the plan's last check has. `Run:` is only for a command."""
    lines = (plan.line(verify.line) for step in plan.work.steps[::-1] for verify in step.verifies)
    for text in (re.sub(r"^\s*(?:[-*+]\s+)?", "", line).rstrip() for line in lines):
        if (detail := DETAIL.match(text)) and (detail[1].casefold() != "run" or check_in(check, 0).command):
            return text.removesuffix(detail[2]).strip()
    return "Verify:"
