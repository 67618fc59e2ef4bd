"""Says whether a plan is live, dormant or closed. Only a live one asks for attention."""

import re
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.proof import is_proved_here
from workdoc_grammar.queries.summary import stage_of
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.gate.progress import Life
from workdoc_lsp.gate.turn import Task, whose_turn
from workdoc_lsp.memory.finding_plans import STDIN, Found
from workdoc_lsp.vcs.checkout import RECENT_DAYS, Checkout

if TYPE_CHECKING:
    from workdoc_lsp.memory.survey import Surveyed

_ARCHIVED = re.compile(r"(?:^|/)archived?/", re.I)


def is_closed(plan: Plan) -> bool:
    return stage_of(plan) == "closed"


def is_under_way(plan: Plan) -> bool:
    return stage_of(plan) == "under way"


def life_of(found: "Found | Surveyed", checkout: Checkout | None, *, has_agent: bool = False) -> Life:
    """`checkout` is that in which the plan lies. With none, or where git fails, it is live unless it is closed."""
    if found.stage == "closed":
        return "closed"
    if has_agent or not checkout or found.path == STDIN:
        return "live"
    name = found.project.name_of(found.path) if found.project.holds(found.path.parent) else None
    if name and _ARCHIVED.search(name):
        return "dormant"
    with suppress(WorkspaceError, OSError):
        if found.stage == "under way":
            return "live"
        if name and checkout.head and name in checkout.now.files:
            is_live = _is_changed_lately(name, checkout) and not _has_landed(found.plan, name, checkout)
            return "live" if is_live else "dormant"
        return "live" if time.time() - found.path.stat().st_mtime < RECENT_DAYS * 86400 else "dormant"
    return "live"


def _is_changed_lately(name: str, checkout: Checkout) -> bool:
    commits = [checkout.head, checkout.trunk and checkout.trunk.meeting]
    is_changed = any(checkout.at(each).get(name) != checkout.now.files[name] for each in commits if each)
    return is_changed or name in checkout.recently_changed


def _has_landed(plan: Plan, name: str, checkout: Checkout) -> bool:
    """Whether its proved work is committed on the trunk."""
    duties = (duty for duty in whose_turn(plan).duties if duty.task is not Task.CONFIRM)
    if not plan.work.steps or not is_proved_here(plan) or any(duties) or not checkout.trunk:
        return False
    return any(checkout.at(tip).get(name) == checkout.now.files[name] for tip in checkout.trunk.tips)
