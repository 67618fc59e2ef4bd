"""Recognises the names of a plan's parts, such as Goal or Steps, in a heading or before a colon."""

import re
from functools import lru_cache
from typing import Literal, cast

from workdoc_grammar.languages.language import Language
from workdoc_grammar.languages.words import ANY, ENGLISH, TRANSLATED
from workdoc_grammar.markdown.inline import comparable
from workdoc_grammar.markdown.normal import normal
from workdoc_grammar.markdown.patterns import pattern

Label = Literal[
    "goal", "invariants", "facts", "unknowns", "next_action", "evidence_needed", "human_checkpoint",
    "steps", "risks", "cost", "unchanged", "files", "decisions", "approval", "gate", "work_record",
]  # fmt: skip

CHECKLISTS: tuple[Label, ...] = ("evidence_needed", "human_checkpoint")
CHECKLIST = r"human[ _-]checkpoints?|evidence[ _-](?:needed|required)"
ANSWER_TAG = rf"\[(?i:answer|{TRANSLATED.answer})\]"
CHOICE_TAG = r"(?i:your choice)"
STATE_LABELS: tuple[Label, ...] = ("goal", "invariants", "facts", "unknowns", "next_action", *CHECKLISTS)

# The keys of a work state, approvals and gates are our own syntax, in any language.
_OURS: dict[Label, str] = {
    "facts": r"(?:known )?facts",
    "unknowns": r"unknowns",
    "next_action": r"next actions?",
    "evidence_needed": r"evidence (?:needed|required)(?: before \w+)?",
    "human_checkpoint": r"human checkpoints?(?: before \w+)?",
    "cost": r"estimated (?:cost|credits?)|cost estimate",
    "approval": r"(?:plan )?approvals?(?: status)?",
    "gate": r"approval gates?",
    "work_record": r"work record",
}
_IN_ANY_LANGUAGE: tuple[Label, ...] = ("goal", "invariants", "steps", "risks", "unchanged", "files", "decisions")


def _names(words: Language, others: dict[Label, str]) -> re.Pattern[str]:
    names = {**{label: getattr(words, label) for label in _IN_ANY_LANGUAGE}, **others}
    return pattern("|".join(f"(?P<{label}>{name})$" for label, name in names.items()))


_ENGLISH = _names(ENGLISH, _OURS)
_TRANSLATED = _names(TRANSLATED, {})
_ASIDE = pattern(r"\(.*\)")
_NUMBERING = pattern(rf"(?:[0-9 ]|{ANY.numerals} )*")
_LONGEST = 80


@lru_cache(maxsize=4096)
def label_named(name: str) -> Label | None:
    """Letter case, markup, a leading number and an aside in brackets make no difference."""
    if len(name) > _LONGEST:
        return None
    if label := _label_by(_ENGLISH, name):
        return label
    # A name may be given in two languages, as in `Aufgaben / Tasks`.
    own, *others = normal(name).split("/")
    label = _label_by(_TRANSLATED, own)
    return label or (_label_by(_TRANSLATED, others[0]) if others and _label_by(_ENGLISH, own) else None)


def _label_by(names: re.Pattern[str], name: str) -> Label | None:
    words = comparable(_ASIDE.sub("", normal(name)))
    found = names.match(_NUMBERING.sub("", words, count=1))
    return cast("Label", found.lastgroup) if found else None
