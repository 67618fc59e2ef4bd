"""Plans in which a person answers, or changes an answer."""

from support import fork
from support.operations import act, applied, rules_pass
from workdoc_grammar.plan import parse

SPEC = (
    "# Feature Specification: Loans\n\n## Clarifications\n\n### Session 2026-01-05\n\n- Q: how long? → A: \n\n"
    "## Requirements\n\n- A loan lasts [NEEDS CLARIFICATION: how long?].\n"
)

_CLASH = {
    "op": "contradiction",
    "title": "Which stands?",
    "quotes": ["The second way", "The first way"],
    "options": ["Fork 1 stands.", "Fork 2 stands.", "Both stand."],
}
WON = act(applied(rules_pass(fork(1, "B") + fork(2, "A")), _CLASH), "3. Which", "Choose A").text
"""Fork 3 has superseded fork 2, in favour of B in fork 1."""


def live_input(text, number):
    return parse(text).fork_numbered(number).live_input.text
