"""Reports a step that edits or deletes a file that does not exist."""

from collections.abc import Callable, Iterator

from workdoc_grammar.edits.steps import StepDraft, own_words, rewrite_step
from workdoc_grammar.markdown.paths import folders_above, paths_in
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import sentence_case
from workdoc_grammar.plan import Plan
from workdoc_lsp.lint.action import Action
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.lint.rule import Rule

# A bare name may be a file anywhere in the project, or no file at all, and `actions/checkout` is none either.
_SURE_PATH = pattern(r"(?![@~])[^*{]+/(?:[^*{/]*\.[A-Za-z]\w*)?")


def check_files(plan: Plan, exists: Callable[[str], bool]) -> Iterator[Finding]:
    # Any file that an earlier step names, other than to edit or delete it, may be that step's product.
    made: set[str] = set()
    for step in plan.work.steps:
        needed = step.targets if step.action in ("edit", "delete") else []
        for target in needed:
            is_made = target in made or made.intersection(folders_above(target))
            if step.state == "pending" and _SURE_PATH.fullmatch(target) and not is_made and not exists(target):
                message = (
                    f"{sentence_case(step.name)} {step.action}s {target}, which does not exist and which no earlier "
                    "step creates. Correct the path, or create the file first."
                )
                yield Finding(plan.line_span(step.line), message)
        if step.state != "skipped":
            made |= {path.name for path in paths_in(" ".join([step.text, *step.details]))} - set(needed)


def fixes(plan: Plan, finding: Finding) -> Iterator[Action]:
    step = plan.work.step_at(finding.span.line)
    if step and step.action == "edit":
        draft = StepDraft(f"Create {own_words(plan, step).partition(' ')[2]}")
        yield Action("Make it create the file", lambda: rewrite_step(plan, step, draft))


RULE = Rule(
    "missing-target",
    "warning",
    "A pending step edits or deletes a file that does not exist, and that no earlier step creates.",
    lambda plan: (),
    fixes,
    check_files,
    is_convention=True,
)
