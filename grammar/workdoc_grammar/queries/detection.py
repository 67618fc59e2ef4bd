"""Decides whether a file is a plan, and in which tool's dialect, from its path and its content."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from workdoc_grammar.dialects import tools
from workdoc_grammar.dialects.dialect import Dialect, Fingerprint
from workdoc_grammar.layout.passages import Passage, Placed
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.recognition import declared, has_work_record
from workdoc_grammar.threads.forks.fork import GUEST_FORKS
from workdoc_grammar.threads.questions.question import pointer_to
from workdoc_grammar.threads.supersession import Supersession, supersessions_in
from workdoc_grammar.work.step_finder import read_steps
from workdoc_grammar.work.step_names import name_in
from workdoc_grammar.work.todos import read_todos

_PLAN_FOLDER = pattern(r"/(?:plans|rfcs)/|/plan\.md$")
_PLAN_IN_NAME = pattern(r"/(?:plan|planning|[\w.]+[-_]plans)/|[-_ /]plan(?:[-_ ][^/]*)?\.md$")
_NOT_A_PLAN = pattern(
    r"templates?(?:/|\.md$)|/(?:commands|prompts|skills|agents)/"
    r"|/(?:readme|index|contributing|changelog|skill|agents|claude)\.md$"
)
_COMMAND = pattern(r"/\.[\w-]+/(?:commands?|prompts|skills|agents|workflows)/|/speckit\.plan\.md$")
_TEMPLATES = pattern(r"/templates/[^/]+$")
_TOP = 20


class Place(NamedTuple):
    """What a file's path and the project's settings say about whether it is a plan."""

    is_excluded: bool = False
    is_named: bool = False
    """As `*.plan.md` or by `include`, which makes it a plan of some kind."""
    is_ours_by_name: bool = False
    is_workdoc: bool = False
    tool: Dialect | None = None
    is_in_plans: bool = False
    is_named_like_plan: bool = False
    """As `pricing-plan.md` is too, so it takes steps, boxes or questions to make it one."""
    is_template: bool = False
    needs_approval: bool = False


def place_of(
    name: str, above: str = "", *, is_included: bool = False, has_beside: Callable[[str], bool] | None = None
) -> Place:
    """`name` is the path within the project, and `above` the project's own: `~/.claude/plans` may be either."""
    name = f"/{name.casefold()}"
    whole = above.casefold().rstrip("/") + name
    is_template = bool(_NOT_A_PLAN.search(name))
    tool = next((tool for tool in tools.TOOLS if tool.path and re.search(tool.path, whole)), None)
    if not tool and has_beside:
        pairs = ((each, *each.beside) for each in tools.TOOLS if each.beside)
        tool = next((each for each, own, other in pairs if name.endswith(f"/{own}") and has_beside(other)), None)
    directly_in_plans = name.count("/") == 1 and above.casefold().endswith("/plans")
    is_called_plan = name.endswith(".plan.md") and not _COMMAND.search(name)
    return Place(
        is_named=is_included or is_called_plan,
        is_ours_by_name=is_called_plan,
        is_workdoc=name.endswith(".workdoc.md"),
        tool=None if name.endswith("/readme.md") or _TEMPLATES.search(name) else tool,
        is_in_plans=not is_template and (directly_in_plans or bool(_PLAN_FOLDER.search(name))),
        is_named_like_plan=not (is_template or _COMMAND.search(name)) and bool(_PLAN_IN_NAME.search(name)),
        is_template=is_template,
    )


def recognised(plan: Plan, place: Place, *, was_plan: bool = False) -> Plan | None:
    """The plan in its tool's dialect, or None for any other Markdown."""
    found = _in_own_dialect(plan, place, was_plan)
    return found.in_dialect(found.dialect.gated) if found and place.needs_approval else found


def _in_own_dialect(plan: Plan, place: Place, was_plan: bool) -> Plan | None:
    stated = declared(plan)
    if place.is_excluded or stated is False:
        return None
    if stated or place.is_workdoc:
        return plan.in_dialect(tools.WORKDOC)
    tool = place.tool or (None if place.is_template else _by_fingerprint(plan, place))
    has_forks = any(fork.is_unmistakable for fork in plan.forks)
    if tool and not (tool.may_be_a_workdoc and has_forks):
        return plan.in_dialect(tool)
    is_marked = place.is_named or place.is_in_plans or (place.is_named_like_plan and _has_work(plan))
    foreign = tool or (tools.GENERIC if is_marked else None)
    is_ours = has_work_record(plan) or (place.is_ours_by_name and read_steps(plan.work.regions))
    if is_ours or (has_forks and not (foreign and _began_elsewhere(plan.in_dialect(foreign)))):
        return plan.in_dialect(tools.WORKDOC)
    is_blank_plan = place.is_ours_by_name and not plan.work.question_runs and not _has_boxes(plan.work.passages)
    if foreign:
        return plan.in_dialect(tools.WORKDOC if is_blank_plan else foreign)
    return plan if was_plan else None


def _has_work(plan: Plan) -> bool:
    """Headings that merely count, such as `Tier 1` and `Tier 2`, are not enough."""
    work = plan.in_dialect(tools.GENERIC).work
    heads = (step.row for _, steps in work.step_runs for step in steps)
    has_steps = any(row.kind != "heading" or name_in(row.text) for row in heads)
    return has_steps or bool(work.question_runs) or _has_boxes(work.passages)


def _began_elsewhere(plan: Plan) -> bool:
    """Whether a plan with forks began as another tool's: we added the forks, or it has loose checkboxes."""
    work = plan.work
    if any(GUEST_FORKS.casefold() in placed.passage.read(_headings) for placed in work.passages):
        return True
    return _has_boxes(work.regions[0].passages) or any(
        placed.passage.read(_points_to_fork_1) for placed in work.passages
    )


def _points_to_fork_1(rows: Passage) -> bool:
    return any(pointer_to(1) in row.full_text or Supersession(1) in supersessions_in(row.full_text) for row in rows)


def _has_boxes(passages: Sequence[Placed]) -> bool:
    return any(placed.passage.read(_has_box) for placed in passages)


def _has_box(rows: Passage) -> bool:
    return any(row.box for row in rows)


def _by_fingerprint(plan: Plan, place: Place) -> Dialect | None:
    is_named_as_plan = place.is_named or place.is_in_plans or place.is_named_like_plan
    for tool in tools.TOOLS:
        if (
            (signs := tool.fingerprint)
            and (is_named_as_plan or not signs.is_named_as_plan)
            and _fits_fingerprint(plan, signs)
        ):
            return tool
    return None


def _fits_fingerprint(plan: Plan, signs: Fingerprint) -> bool:
    passages = plan.work.passages
    if signs.title and not re.match(signs.title, plan.title):
        return False
    if signs.banner:
        quoted = [plan.line(line) for line in range(_TOP) if plan.line(line).startswith(">")]
        if not any(re.match(signs.banner, line) for line in quoted):
            return False
    if signs.headings and not signs.headings <= {name for each in passages for name in each.passage.read(_headings)}:
        return False
    if signs.line_start and not any(each.passage.read(_starts_a_row, signs.line_start) for each in passages):
        return False
    if signs.has_boxes and not _has_boxes(passages):
        return False
    if signs.has_todos and not read_todos(plan.parts[0].section):
        return False
    return not (signs.has_no_input and any(fork.live_input for fork in plan.forks))


def _headings(rows: Passage) -> list[str]:
    return [row.text.casefold() for row in rows if row.kind == "heading"]


def _starts_a_row(rows: Passage, start: str) -> bool:
    return any(row.text.startswith(start) for row in rows)
