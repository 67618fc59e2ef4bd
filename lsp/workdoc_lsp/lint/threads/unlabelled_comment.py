"""Reports text that looks like a comment but is not parsed as one."""

from collections.abc import Iterator
from functools import partial

from workdoc_grammar.edits.comments import add_comment, continue_comment
from workdoc_grammar.edits.writing import cut_span
from workdoc_grammar.layout.passages import Passage
from workdoc_grammar.layout.sections import Section
from workdoc_grammar.markdown.text import Span, bare
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.near_comments import NearComment, find_near_comments
from workdoc_lsp.lint.action import Action
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.lint.rule import Rule


def _near_comments(plan: Plan) -> Iterator[tuple[Span, NearComment]]:
    for part, start in zip(plan.parts, plan.starts, strict=False):
        for near in part.rows.read(_read, part.section):
            last = start + near.end - 1
            yield Span(start + near.line, 0, last, len(bare(plan.line(last)))), near


def _read(rows: Passage, section: Section) -> list[NearComment]:
    return find_near_comments(section)


def check(plan: Plan) -> Iterator[Finding]:
    for span, near in _near_comments(plan):
        if near.thread_line is None:
            yield Finding(span, "This is not read as a comment, so no pass will answer it. Start it with `> Comment:`.")
        else:
            yield Finding(span, "A blank line cuts this off from the thread above, so no pass will answer it.")


def fixes(plan: Plan, finding: Finding) -> Iterator[Action]:
    def mend(span: Span, near: NearComment) -> Plan:
        after = cut_span(plan, span)
        if near.thread_line is not None and (thread := after.comment_at(span.line - near.line + near.thread_line)):
            return continue_comment(after, thread, near.words)[0]
        return add_comment(after, span.line - 1, near.words)[0]

    for span, near in _near_comments(plan):
        if span == finding.span:
            title = "Make this a comment" if near.thread_line is None else "Join this to the thread"
            yield Action(title, partial(mend, span, near))


RULE = Rule(
    "unlabelled-comment",
    "warning",
    "What looks like a comment, or a reply to one, is not read as one.",
    check,
    fixes,
)
