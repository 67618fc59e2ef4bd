"""Whose plan a file is, going by where it lies and what it holds."""

import re
from typing import NamedTuple

from workdoc_grammar.dialects import tools
from workdoc_grammar.dialects.todos import read_todos
from workdoc_grammar.dialects.tools import Dialect
from workdoc_grammar.patterns import pattern
from workdoc_grammar.plan import Plan
from workdoc_grammar.recognition import declared, has_work_record
from workdoc_grammar.work.step_reader import read_steps

_PLAN_FOLDER = pattern(r"/(?:plans|rfcs)/|/plan\.md$")
_NOT_A_PLAN = pattern(
    r"templates?(?:/|\.md$)|/(?:commands|prompts|skills|agents)/"
    r"|/(?:readme|index|contributing|changelog|skill|agents|claude)\.md$"
)
_BANNER = pattern(r"[>\s*_]*For (?:agentic workers|Claude)\b", re.I)
_PROMOTED = pattern(r"(?:See|Superseded by) fork 1\.")
_TOP = 20


class Place(NamedTuple):
    """What a file's name and folder say."""

    is_excluded: bool = False
    is_named: bool = False
    """As `*.plan.md` or by `include`, which makes it a plan of some kind."""
    is_ours_by_name: bool = False
    is_workdoc: bool = False
    tool: Dialect | None = None
    is_in_plans: bool = False
    is_template: bool = False


def place_of(name: str, above: str = "", *, is_included: bool = False) -> Place:
    """`name` is the path within the project, and `above` the project's own: `~/.claude/plans` may be either."""
    name = f"/{name.casefold()}"
    whole = above.casefold().rstrip("/") + name
    is_template = bool(_NOT_A_PLAN.search(name))
    tool = next((tool for tool in tools.BY_PATH if tool.path and re.search(tool.path, whole)), None)
    directly_in_plans = name.count("/") == 1 and above.casefold().endswith("/plans")
    return Place(
        is_named=is_included or name.endswith(".plan.md"),
        is_ours_by_name=name.endswith(".plan.md"),
        is_workdoc=name.endswith(".workdoc.md"),
        tool=None if name.endswith("/readme.md") else tool,
        is_in_plans=not is_template and (directly_in_plans or bool(_PLAN_FOLDER.search(name))),
        is_template=is_template,
    )


def recognised(plan: Plan, place: Place, *, was_plan: bool = False) -> Plan | None:
    """The plan as its own tool means it, or None for any other Markdown."""
    stated = declared(plan)
    if place.is_excluded or stated is False:
        return None
    if stated or place.is_workdoc:
        return plan.in_dialect(tools.WORKDOC)
    tool = place.tool or (None if place.is_template else _by_signature(plan))
    has_forks = any(fork.is_unmistakable for fork in plan.forks)
    if tool and not (tool is tools.CLAUDE_CODE and has_forks):
        return plan.in_dialect(tool)
    foreign = tool or (tools.GENERIC if place.is_named or place.is_in_plans else None)
    is_ours = has_work_record(plan) or (place.is_ours_by_name and read_steps(plan.work.regions))
    if is_ours or (has_forks and not (foreign and _began_elsewhere(plan.in_dialect(foreign)))):
        return plan.in_dialect(tools.WORKDOC)
    is_blank_plan = place.is_ours_by_name and not plan.work.questions and not any(row.box for row in plan.work.rows)
    return plan.in_dialect(tools.WORKDOC if is_blank_plan else foreign) if foreign else plan if was_plan else None


def _began_elsewhere(plan: Plan) -> bool:
    """Someone else's plan stays theirs on gaining a fork: it has loose boxes, or its first fork was promoted."""
    work = plan.work
    return any(row.box for row in work.regions[0].rows) or any(_PROMOTED.search(row.full_text) for row in work.rows)


def _by_signature(plan: Plan) -> Dialect | None:
    rows = plan.work.rows
    if plan.title.startswith("Feature Specification:") and "[FEATURE" not in plan.title:
        return tools.SPEC_KIT
    if read_todos(plan.parts[0].section):
        return tools.CURSOR
    if any(_BANNER.match(plan.line(line)) for line in range(_TOP) if plan.line(line).startswith(">")):
        return tools.SUPERPOWERS
    headings = {row.text.casefold() for row in rows if row.kind == "heading"}
    if {"progress", "decision log"} <= headings and any(row.box for row in rows):
        return tools.EXECPLAN
    has_forks = any(fork.live_input for fork in plan.forks)
    return tools.PLANNOTATOR if not has_forks and any(row.text.startswith(":::question") for row in rows) else None
