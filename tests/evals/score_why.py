"""Scores `workdoc why` against labels: python -m evals.score_why CHECKOUT LABELS.json, from `tests/`.

The labels are {"files": [{"path", "plans", "best"}]}, where a plan is a file or a folder, and `plans` may be empty.
"""

import json
import sys
from collections import Counter
from pathlib import Path

from support import workdoc


def is_among(plan, labelled):
    return any(Path(plan).is_relative_to(each) for each in labelled)


def score(checkout, labels):
    counts = Counter()
    for file in labels["files"]:
        decisions = json.loads(workdoc("why", file["path"], "--format", "json", cwd=checkout).stdout)
        plans = list(dict.fromkeys(each["plan"] for each in decisions))
        if not file["plans"]:
            counts.update({"files with no plan": 1, "silent": not plans})
            continue
        counts["files with a plan"] += 1
        counts["the first plan is right"] += bool(plans) and is_among(plans[0], file["plans"])
        counts["the first plan is the best"] += bool(plans) and is_among(plans[0], [file["best"]])
        counts["the best is listed"] += any(is_among(each, [file["best"]]) for each in plans)
        counts.update({"plans listed": len(plans), "right": sum(is_among(each, file["plans"]) for each in plans)})
    return counts


if __name__ == "__main__":
    for name, count in score(sys.argv[1], json.loads(Path(sys.argv[2]).read_text())).items():
        print(f"{name}: {count}")
