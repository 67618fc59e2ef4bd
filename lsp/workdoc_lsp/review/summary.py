"""Summarises a branch's plans for its pull request: the verdict, decisions, terms, evidence and what is outside."""

from collections.abc import Sequence

from workdoc_grammar.markdown.inline import as_code, outside_code
from workdoc_grammar.markdown.text import one_line
from workdoc_lsp.editing.escaping import inert
from workdoc_lsp.gate.branches import JudgedPlan
from workdoc_lsp.review.card import as_markdown, build_card

NO_PLAN = "The branch touches no plan that has a gate or a verdict."


def summary_of(plans: Sequence[JudgedPlan]) -> str:
    return "\n".join(map(_of_plan, plans)) or NO_PLAN


def _of_plan(judged: JudgedPlan) -> str:
    title, _, card = as_markdown(build_card(judged.plan, judged.name, judged.gate)).partition("\n\n")
    deleted = ", which this branch deletes" if judged.is_deleted else ""
    paragraphs = [title.rstrip(), f"**{judged.gate.verdict}** for {as_code(one_line(judged.name))}{deleted}"]
    paragraphs.append("\n".join(f"- {outside_code(one_line(reason), inert)}" for reason in judged.gate.reasons))
    if judged.outside:
        paragraphs += ["**Outside the plan**", "\n".join(f"- {as_code(one_line(name))}" for name in judged.outside)]
    return "\n\n".join([*paragraphs, card])
