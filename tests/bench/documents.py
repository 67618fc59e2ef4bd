"""Generated workdocs: a third of the forks settled, a third answered and a third open, about 570 bytes each."""

import random

_THINGS = "queue cache index worker ledger router bucket mailer parser archive gateway scheduler importer report"
_QUALITIES = "primary nightly shared regional internal public legacy bulk audit billing search upload session tenant"


def workdoc(forks, seed=1):
    pick = random.Random(seed).choice
    parts = [
        "# A generated plan\n\n## Goal\n\nThe service is split.\n\n## Invariants\n\n- Nothing is lost.\n\n## Forks\n\n"
    ]
    for number in range(1, forks + 1):
        subject = f"{pick(_QUALITIES.split())} {pick(_THINGS.split())} of zone{number}"
        parts.append(
            f"### {'✅' if number % 3 == 0 else '❗'} {number}. Where does the {subject} keep its state?\n\n"
            f"The {subject} is restarted on every deploy, and what it holds in memory is then gone. It is read\n"
            "far more often than it is written, and `src/state.py` has the code that both callers share today.\n\n"
            "- **A.** In a table of the main database.\n"
            "- **B.** In a store of its own, with a nightly copy.\n"
            "- **C.** Nowhere: it is rebuilt at each start.\n\n"
            "**Recommendation:** A. It needs no new service, and the load is small.\n\n"
            "#### Input\n\n"
        )
        if number % 3 == 0:
            parts.append(f"I agree.\n\n#### Resolution\n\n**A.** The {subject} keeps {number} rows.\n\n")
        elif number % 3 == 1:
            parts.append("B, as long as the copy is checked.\n\n")
        parts.append("---\n\n")
    return "".join(parts)
