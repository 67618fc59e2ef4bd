"""Reports a reference to an option, fork or step that does not exist."""

from collections.abc import Iterator

from workdoc_grammar.markdown.text import Span, listed, sentence_case
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.statements import slot_extent
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.options import option_named
from workdoc_grammar.threads.references import Reference
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.lint.rule import Rule

# `#7` just past the last fork is a slip; `#1234` is an issue, and Q1 to Q4 may be quarters.
_NEAR_MISS = 5
_QUARTERS = 4


def check(plan: Plan) -> Iterator[Finding]:
    if any(part.unclosed for part in plan.parts):
        return
    for gate in plan.work.gates:
        if gate.unknown_step:
            message = f"There is no step {gate.unknown_step}, so this gate holds back every step. Correct the number."
            yield Finding(plan.line_span(gate.line), message)
    highest = plan.next_number - 1
    for fork in plan.forks:
        if fork.state != "settled" or not fork.resolution:
            yield from _in_fork(plan, fork, highest)


def _in_fork(plan: Plan, fork: Fork, highest: int) -> Iterator[Finding]:
    found: dict[int, Finding] = {}
    if fork.answer.unknown_name and fork.live_input:
        line = slot_extent(plan, fork, fork.live_input)[0]
        found[line] = Finding(plan.line_span(line), _no_option(fork, fork.answer.unknown_name))
    if fork.recommendation and fork.recommendation.unknown_name:
        line = plan.line_of(fork) + fork.recommendation.line
        found[line] = Finding(plan.line_span(line), _no_option(fork, fork.recommendation.unknown_name))
    yield from found.values()
    for reference in fork.references:
        line = plan.line_of(fork) + reference.line
        if line not in found and (message := _problem(plan, fork, reference, highest)):
            yield Finding(Span(line, reference.column, line, reference.end_column), message)


def _problem(plan: Plan, fork: Fork, reference: Reference, highest: int) -> str | None:
    number = reference.number
    if reference.kind == "step":
        is_missing = plan.work.steps and not plan.work.step_named(str(number))
        return f"There is no step {number}. Correct the number." if is_missing else None
    if number is not None and number not in plan.forks_by_number:
        is_a_slip = reference.certain or _QUARTERS < number <= highest + _NEAR_MISS
        return f"There is no fork {number}. Correct the number, or add that fork." if is_a_slip else None
    target = fork if number is None else plan.fork_numbered(number)
    if reference.option and target and target.options and not option_named(target.options, reference.option):
        return _no_option(target, reference.option)
    return None


def _no_option(fork: Fork, name: str) -> str:
    names = listed([option.label for option in fork.options], "or")
    return f"{sentence_case(fork.name)} has no option {name}. Name {names}, or spell out what you mean."


RULE = Rule(
    "unknown-reference",
    "warning",
    "An answer, recommendation or gate names an option, fork or step that is not there.",
    check,
)
