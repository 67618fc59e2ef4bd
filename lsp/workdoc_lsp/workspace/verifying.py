"""Runs a step's Verify. Nothing else runs a command from a plan, and every caller asks the user first."""

import asyncio
import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from workdoc_grammar.edits.guard import require
from workdoc_grammar.edits.steps import add_evidence
from workdoc_grammar.plan import Plan
from workdoc_grammar.work.step import Step, Verify
from workdoc_lsp.workspace.git import commit_named
from workdoc_lsp.workspace.processes import run_process

DEFAULT_SECONDS = 600
_TAIL_LINES = 20


class Verified(NamedTuple):
    passed: bool
    how: str
    evidence: str
    tail: list[str]


async def run_verify(verify: Verify, root: Path, seconds: float) -> Verified:
    # As a list, its quotes would be escaped in a way that cmd.exe does not read.
    command = str(verify.command) if sys.platform == "win32" else f"exec 2>&1\n{verify.command}"
    finished = await run_process(command, root, seconds)
    passed = finished.status == 0
    commit = await asyncio.to_thread(commit_named, root)
    facts = ["passed" if passed else "failed", verify.text, datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC")]
    failure = (
        f"timed out after {seconds:g} seconds" if finished.status is None else f"failed with status {finished.status}"
    )
    tail = [line[:500] for line in (finished.output + finished.errors).rstrip().splitlines()[-_TAIL_LINES:]]
    return Verified(passed, "passed" if passed else failure, ", ".join(facts + [f"at {commit}"] * bool(commit)), tail)


def record(plan: Plan, step: Step, verify: Verify, result: Verified) -> Plan:
    """Adds the evidence to the step as it is now, which may have moved while the command ran."""
    same = [s for s in plan.work.steps if s.number == step.number and verify.text in (v.text for v in s.verifies)]
    same = same if len(same) < 2 else [candidate for candidate in same if candidate.text == step.text]
    require(len(same) == 1, f"{step.name} changed while its command ran, so nothing was recorded")
    return add_evidence(plan, same[0], result.evidence)
