"""The names that open a part of a plan, whether they stand in a heading or before a colon."""

import re
from functools import lru_cache
from typing import Literal, cast

from workdoc_grammar.markdown.inline import comparable
from workdoc_grammar.markdown.patterns import pattern

Label = Literal[
    "goal", "invariants", "facts", "unknowns", "next_action", "evidence_needed", "human_checkpoint",
    "steps", "risks", "cost", "unchanged", "files", "decisions", "approval", "gate",
]  # fmt: skip

CHECKLISTS: tuple[Label, ...] = ("evidence_needed", "human_checkpoint")
STATE_LABELS: tuple[Label, ...] = ("goal", "invariants", "facts", "unknowns", "next_action", *CHECKLISTS)

_LEFT = (
    r"(?:unchanged|untouched|alone|no changes?"
    r"|(?:not|don t|won t) (?:to )?(?:be )?(?:changed?|touch(?:ed)?|modif(?:y|ied)|edit(?:ed)?))"
)
_NAMES: dict[Label, str] = {
    "goal": r"goals?",
    "invariants": r"invariants?",
    "facts": r"(?:known )?facts",
    "unknowns": r"unknowns",
    "next_action": r"next actions?",
    "evidence_needed": r"evidence (?:needed|required)",
    "human_checkpoint": r"human checkpoints?",
    "steps": r"(?:implementation |execution |work )?(?:steps|tasks|plan)|implementation|to ?dos?|task list",
    "risks": r"(?:key |known )?risks?(?: (?:and )?mitigations?)?",
    "cost": r"estimated (?:cost|credits?)|cost estimate",
    "unchanged": rf"(?:files? )?(?:(?:to|that|which|will|must|should|do|stays?|remains?|leave|left|keep) ){{0,3}}"
    rf"{_LEFT}(?: files?)?|files to leave|read only(?: files)?",
    "files": r"(?:(?:affected|changed|critical|modified|new) )?files"
    r"(?: (?:to (?:be )?)?(?:chang|modif|creat|edit|touch|affect|add|delet)\w*"
    r"(?: (?:or |and )?(?:chang|modif|creat)\w*)?)?",
    "decisions": r"(?:(?:key|design|locked|assumed|recorded) )*decisions(?: made| taken)?(?: locked.*| assumed.*)?"
    r"|decision log",
    "approval": r"approvals?",
    "gate": r"approval gates?",
}
_NAME = pattern("|".join(f"(?P<{label}>{names})$" for label, names in _NAMES.items()))
_LONGEST = 80


@lru_cache(maxsize=4096)
def label_named(name: str) -> Label | None:
    """Letter case, markup, a leading number and an aside in brackets make no difference."""
    if len(name) > _LONGEST:
        return None
    found = _NAME.match(comparable(re.sub(r"\(.*\)", "", name)).lstrip("0123456789 "))
    return cast("Label", found.lastgroup) if found else None
