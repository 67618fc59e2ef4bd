import json

import pytest

from evals.judge import faults
from evals.run import PLAN, score
from evals.scenarios import SCENARIOS


@pytest.mark.parametrize("name", SCENARIOS)
def test_doing_nothing_passes_only_where_nothing_is_due(name):
    assert (faults(SCENARIOS[name], SCENARIOS[name].plan) == []) == SCENARIOS[name].is_idle


@pytest.mark.parametrize(
    ("resolution", "count"), [("Five tries, none on 410, 15 minutes apart at most.", 0), ("Five.", 1)]
)
def test_a_dropped_condition_is_a_fault(resolution, count):
    reply = {"operations": [{"op": "settle", "fork": 1, "choice": "A", "resolution": resolution}]}
    assert len(score("conditions", "apply", PLAN, stdin=json.dumps(reply))) == count


def test_the_runner_takes_a_backend():
    assert score("contingent", "pass", PLAN, "--backend", "rules") == ["fork 2 is untouched, not held"]
