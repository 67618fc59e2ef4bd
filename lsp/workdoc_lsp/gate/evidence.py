"""Checks that a plan's evidence was recorded for the code as it is now."""

from workdoc_grammar.markdown.text import sentence_case
from workdoc_grammar.work.evidence import UNKNOWN_TREE
from workdoc_grammar.work.step import Step, Verify
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.vcs.tree import tree_of


def evidence_doubts(found: Found, *, done: bool) -> list[str]:
    """Reasons for the gate to ask, each with the next thing to do. Until the end, code is expected to change."""
    steps = [step for step in found.plan.work.steps if done and step.state == "done"]
    doubts = [_out_of_date(step, verify, "the command has changed") for step in steps for verify in _reworded(step)]
    if not any(each.reading.tree for step in steps for each in step.evidence):
        return doubts
    try:
        tree = tree_of(found.project, found.path)
    except WorkspaceError as error:
        return [*doubts, f"The evidence cannot be compared with the code: {error}."]
    return doubts + [_out_of_date(step, verify, _why(step, verify)) for step in steps for verify in step.outdated(tree)]


def _reworded(step: Step) -> list[Verify]:
    """The commands that never ran, where one that is no longer there did."""
    gone = {each.reading.command for each in step.evidence} - {None, *(verify.command for verify in step.runnable)}
    return [verify for verify in step.runnable if gone and not step.last_run(verify)]


def _why(step: Step, verify: Verify) -> str:
    run = step.last_run(verify)
    return "the code could not be read" if run and run.reading.tree == UNKNOWN_TREE else "the code has changed"


def _out_of_date(step: Step, verify: Verify, why: str) -> str:
    what = f"{sentence_case(step.name)}'s evidence for {verify.full_text}"
    return f"{what} is out of date: {why}. Run `workdoc verify FILE --stale`."
