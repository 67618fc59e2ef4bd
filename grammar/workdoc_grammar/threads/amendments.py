"""Parses what an amendment asks for: changes to a plan's terms, each a list item in an exact form."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from workdoc_grammar.markdown.patterns import pattern

Kind = Literal["add", "reword", "check", "skip", "allow", "replace", "effect"]

AMENDMENT_LABEL = "**Amendment to the terms:**"
ACCEPTED, DECLINED = "**Accepted.**", "**Declined.**"
IS_JUDGED = pattern(r"(\*\*|__)(?:accepted|declined)\.\1\s*\Z", re.I)
_ITEM = pattern(r"[-*+]\s+(?=\S)")
# For each kind: its words where it names a step, and where it names none.
_FORMS: dict[Kind, tuple[str | None, str | None]] = {
    "add": ("Add a step before step {}", "Add a step"),
    "reword": ("Reword step {}", None),
    "check": ("Check step {} by", "Check the new step by"),
    "skip": ("Skip step {}", None),
    "allow": ("Let step {} change", "Let the work change"),
    "replace": (None, "In place of the check"),
    "effect": (None, "Note"),
}
_PATTERNS = [
    (
        kind,
        pattern(
            form.replace(" ", r"\s+").format(r"(?P<step>[\w.-]{1,20}?)")
            + (r"\.?$" if kind == "skip" else r":\s+(?P<text>.+)")
        ),
    )
    for kind, forms in _FORMS.items()
    for form in filter(None, forms)
]


class Amended(NamedTuple):
    """One change that an amendment asks for, or an effect of those that their words do not show."""

    kind: Kind
    step: str | None = None
    """The step that waits for it."""
    text: str = ""

    @property
    def as_item(self) -> str:
        with_step, without = _FORMS[self.kind]
        lead = with_step.format(self.step) if with_step and self.step else without
        return f"{lead}: {self.text}" if self.text else str(lead)


def read_amendment(lines: Sequence[str]) -> tuple[str, tuple[Amended, ...], int]:
    """The reason, the changes, and how many of a quote's `lines` they take. What follows is the person's."""
    first_item = next((at for at, line in enumerate(lines) if at and _ITEM.match(line)), len(lines))
    reason_end = next((at for at, line in enumerate(lines[:first_item]) if at and not line.strip()), first_item)
    changes, end = [], reason_end
    while (start := next((at for at in range(end, len(lines)) if lines[at].strip()), None)) is not None:
        below = next((at for at in range(start + 1, len(lines)) if not lines[at].startswith("  ")), len(lines))
        bullet = _ITEM.match(lines[start])
        change = bullet and _change_in(
            " ".join(map(str.strip, [lines[start][bullet.end() :], *lines[start + 1 : below]]))
        )
        if not change:
            break
        changes.append(change)
        end = below
    return " ".join(map(str.strip, lines[:reason_end])).strip(), tuple(changes), end


def _change_in(item: str) -> Amended | None:
    for kind, form in _PATTERNS:
        if found := form.match(item):
            return Amended(kind, found.groupdict().get("step"), found.groupdict().get("text") or "")
    return None
