"""Small plans in the shapes that people and their tools write. They are model-written and model-labelled."""

import json
from pathlib import Path

import pytest

from workdoc_grammar.queries.detection import place_of
from workdoc_grammar.queries.screening import plan_in
from workdoc_lsp.lint.engine import check

CASES = json.loads(Path(__file__).with_name("small_plans.json").read_text("utf-8"))
SAVED = {
    "as it is": lambda text: text,
    "on Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "with no blank lines": lambda text: text.replace("\n\n", "\n"),
    "in capitals": lambda text: "".join(line.upper() if line[0] == "#" else line for line in text.splitlines(True)),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_a_plan_is_read_as_it_is_meant(case, saved):
    plan = plan_in(SAVED[saved](case["text"]), place_of(case["path"]))
    read = {
        "plan": True,
        "open": len(plan.work.open_questions),
        "steps": len(plan.work.steps),
        "steps_done": plan.work.tally.done,
        "errors": sum(finding.severity == "error" for finding in check(plan, {})),
    }
    assert {key: read[key] for key in case["right"]} == case["right"], case["why"]
