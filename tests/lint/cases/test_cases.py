"""Runs the marker files in this folder, each with LF and with CRLF line ends.

A file starts with a plan. A line of it may end with `«code: part of the message»` for each finding on that line, and
no other finding may appear. After the plan come any number of:

    == earlier       first, if at all: the text at the last pass and at the last verdict
    == 7: Title      the text after the action, offered on line 7, whose title starts so
    == 7: no Title   no such action is offered there
    == pass          the text after a pass with the rules backend; with no text below, it changes nothing

The files of the project are those whose path holds `old`. The seals of Resolutions are left out of the comparison.
"""

import re
from pathlib import Path
from types import SimpleNamespace

import pytest

from support import unsealed
from workdoc_grammar.plan import parse
from workdoc_grammar.queries.diff import edits_between
from workdoc_lsp.editing.actions.offers import offers
from workdoc_lsp.lint.engine import RULES, check
from workdoc_lsp.passes.applying import apply_operations
from workdoc_lsp.passes.backends.rules import propose

CASES = sorted(Path(__file__).parent.glob("*/*.txt"))
MARKER = re.compile(r" ?«([a-z-]+)(?:: (.*?))?»")


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["lf", "crlf"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.parent.name}/{case.stem}")
def test_case(case, newline):
    marked, *rest = re.split(r"^== (.*)\n", case.read_text(encoding="utf-8"), flags=re.M)
    plan = parse(MARKER.sub("", marked).replace("\n", newline))
    earlier = None
    if rest[:1] == ["earlier"]:
        then, rest = parse(rest[1].replace("\n", newline)), rest[2:]
        earlier = SimpleNamespace(judged=then, passed=then)
    findings = check(plan, {}, exists=lambda path: "old" in path, earlier=earlier)

    lines = enumerate(marked.split("\n"), 1)
    expected = sorted((number, *found) for number, line in lines for found in MARKER.findall(line))
    actual = sorted((finding.span.line + 1, finding.code, finding.message) for finding in findings)
    assert [found[:2] for found in actual] == [found[:2] for found in expected], actual
    for (*_, message), (*_, part) in zip(actual, expected, strict=True):
        assert part in message

    for command, text in zip(rest[::2], rest[1::2], strict=True):
        result = run(command, plan, findings)
        assert unsealed(result.text) == unsealed(text.replace("\n", newline) or plan.text), command
        assert sum(bool(fork.outdated) for fork in result.forks) <= sum(bool(fork.outdated) for fork in plan.forks)
        assert edited(plan, edits_between(plan, result)).text == result.text


def run(command, plan, findings):
    if command == "pass":
        outcome = apply_operations(plan, plan, propose(plan, {}))
        assert not outcome.refusals
        return outcome.plan
    line, title = command.split(": ", 1)
    offered = offers(plan, findings, int(line) - 1, int(line) - 1)
    matching = [offer for offer in offered if offer.title.startswith(title.removeprefix("no "))]
    assert len(matching) == (0 if title.startswith("no ") else 1), [offer.title for offer in offered]
    return matching[0].result if matching else plan


def edited(plan, edits):
    for edit in reversed(edits):
        plan = plan.edited(edit)
    return plan


def test_every_rule_has_a_case():
    marked = {code for case in CASES for code, _ in MARKER.findall(case.read_text(encoding="utf-8"))}
    assert marked >= set(RULES)
