"""A text that is turned away unparsed must be one that parsing would turn away too."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.strategies import any_plans, lines
from workdoc_grammar.plan import parse
from workdoc_grammar.queries.detection import Place, recognised
from workdoc_grammar.queries.screening import may_be_plan

# Each has one sign of a plan, and no more.
BARELY_PLANS = [
    "---\nworkdoc: true\n---\n",
    *(f"### {marker} Where?\n\n#### Input\n" for marker in ("❗", "⚠️", "✅", ":exclamation:")),
    "### ❗ Where?\n\n**Input:** B\n",
    "❗ Where?\n---\n\nInput\n-----\n",
    "Goal: Fast\nNext action: Saw\n",
    "## Goal\n\nFast\n\n## Evidence needed\n\n- Load\n",
    "```yaml\ngoal: Fast\nhuman_checkpoint:\n  - Look\n```\n",
    "## 1. Goal\n\n## 2. Invariants (firm)\n",
    "**Goal:** Fast\n\n**Unknowns:** None\n",
    *(f"## Goal\n\n## {word}\n" for word in ("Invariantes", "Invarianten", "不变量", "不変条件", "불변 조건")),
    "Approval gate: before the release\n",
    "## Steps\n\n1. Saw\n2. Glue\n   > Approval gate\n",
    "┌─ PLAN ──────────┐\n│ 1. Drop table a │\n└──┘\n",
    "PLAN: Shelves\n───────\n1. Saw\n",
    "# Feature Specification: Shelves\n",
    "# Shelves\n\n> **For agentic workers:** go on.\n",
    "## Progress\n\n- [ ] Saw\n\n## Decision Log\n",
    "# Story 1.2: Shelves\n\n- [ ] Saw\n",
    "# Task Plan: Shelves\n\n## Current Phase\n",
    ":::question\nWhich?\n:::\n",
    "---\ntodos:\n  - id: a\n    content: Saw\n    status: pending\n---\n",
]
INSERTS = [
    "*", "**", "_", "`", "~~", "\\", " ", "  ", "\t", "\xa0", "\u3000", "\u200b", "\ufeff", "-", ":", '"', "\n", "\r",
    "> ", "- ", "<!-- x -->", "{>> x <<}", "%% x %%", "<b>", "&nbsp;", " (x)", "1. ", "a) ", "IV. ", "Step 1: ", "🎯 ",
    "│ ", "[ ] ",
]  # fmt: skip
WRAPPINGS = ["**{}**", "[{}](a.md)", "[{}](a_(b).md)", "[{}][a]", "`{}`", "<b>{}</b>", "{{=={}==}}", "~~{}~~", '"{}"']
RESTYLINGS = [
    str.upper,
    str.lower,
    lambda word: "".join(chr(ord(letter) + 0xFEE0) if "!" <= letter <= "~" else letter for letter in word),
    lambda word: f"&#{ord(word[0])};{word[1:]}",
    *(wrapping.format for wrapping in WRAPPINGS),
]


@st.composite
def disguised(draw):
    text = draw(st.sampled_from(BARELY_PLANS))
    for _ in range(draw(st.integers(1, 2))):
        start, end = draw(st.sampled_from([word.span() for word in re.finditer(r"\w+", text)]))
        if draw(st.booleans()):
            text = text[:start] + draw(st.sampled_from(RESTYLINGS))(text[start:end]) + text[end:]
        else:
            at = draw(st.sampled_from([start, start, start + 1, end, end]))
            text = text[:at] + draw(st.sampled_from(INSERTS)) + text[at:]
    return text + "".join(draw(st.lists(lines, max_size=1)))


@pytest.mark.parametrize("text", BARELY_PLANS)
def test_one_sign_is_enough(text):
    assert recognised(parse(text), Place()) and may_be_plan(text, Place())


@settings(max_examples=settings().max_examples * 10)
@given(st.one_of(disguised(), disguised(), disguised(), any_plans), st.booleans())
def test_no_plan_is_turned_away(text, is_template):
    place = Place(is_template=is_template)
    assert may_be_plan(text, place) or not recognised(parse(text), place)


def test_an_ordinary_page_is_turned_away_unless_its_name_makes_it_a_plan():
    text = "# Usage\n\nWe plan to add an action that reads the input.\n\n- [ ] Answer the mail ✅\n"
    assert not may_be_plan(text, Place())
    assert may_be_plan(text, Place(is_in_plans=True))
