"""Assembles the review page, as HTML for each section, so that an editor can replace only what differs."""

from collections import defaultdict
from collections.abc import Sequence
from html import escape
from itertools import groupby
from typing import NamedTuple

from workdoc_grammar.layout.pieces import Piece, PieceKind
from workdoc_grammar.markdown.inline import Definitions
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.asked import asked_in
from workdoc_grammar.queries.blocks import named_blocks
from workdoc_grammar.queries.changes import Difference
from workdoc_grammar.queries.proof import is_proved_here, proof_of
from workdoc_grammar.work.evidence import Evidence
from workdoc_grammar.work.step import Proof, Step
from workdoc_lsp.editing.actions.work import check_actions, work_actions
from workdoc_lsp.review.page import frame, threads
from workdoc_lsp.review.page.blocks import ShownBlock, render, runs_of, table, with_numbers
from workdoc_lsp.review.page.definitions import definitions_in
from workdoc_lsp.review.page.frame import Situation
from workdoc_lsp.review.page.front_matter import with_front_matter_read
from workdoc_lsp.review.page.markup import badge, button, element
from workdoc_lsp.review.page.records import in_few_words

_PROOFS: dict[Proof, str] = {
    "passed": "✓ Passed",
    "failed": "✗ Failed",
    "missing": "? No evidence",
    "outdated": "↻ Out of date",
}
_CHECK_BUTTONS = {"verify": "Verify…", "check": "Check by hand…"}
_KIND_BY_SIGN: dict[str, PieceKind] = {
    "#": "heading",
    "-": "item",
    "*": "item",
    "+": "item",
    ">": "quote",
    "|": "other",
}


class Page(NamedTuple):
    """The page's HTML: the card and each section, and the verdict bar."""

    sections: list[str]
    bar: str


def build_page(plan: Plan, changes: Sequence[Difference], situation: Situation) -> Page:
    blocks = with_numbers(with_front_matter_read(plan, _blocks(plan, changes)))
    body = _Body(plan, situation)
    sections = [
        body.section(index, list(own)) for index, own in groupby(blocks, lambda b: plan.index_at(b.piece.start))
    ]
    shown = sum(block.change is not None for block in blocks)
    return Page([frame.card(plan, situation, blocks), *sections], frame.bar(plan, situation, shown, blocks))


def _blocks(plan: Plan, changes: Sequence[Difference]) -> list[ShownBlock]:
    """The plan's blocks, and the removed ones at about their old places."""
    changed = {each.new.line: each for each in changes if each.new}
    gone: dict[int, list[str]] = defaultdict(list)
    for each in changes:
        if each.old and not each.new:
            gone[each.line].append(each.old.text)
    blocks: list[ShownBlock] = []
    definitions, none = definitions_in(plan), Definitions()
    for name, piece, text in named_blocks(plan):
        # Above a heading, it belongs to the section before.
        line = max(piece.start - 1, 0) if piece.kind == "heading" else piece.start
        blocks += [
            ShownBlock("", Piece(_kind_of(old), line, line, ""), old, "removed", None, definitions)
            for old in gone.pop(piece.start, [])
        ]
        change = changed.get(piece.start)
        was = change.old.text if change and change.kind == "changed" and change.old else None
        blocks.append(ShownBlock(name, piece, text, change and change.kind, was, definitions if "[" in text else none))
    return blocks


def _kind_of(text: str) -> PieceKind:
    if text.startswith(("```", "~~~")):
        return "fence"
    return _KIND_BY_SIGN.get(text[0], "paragraph") if text[1:2] in (" ", "#") else "paragraph"


class _Body:
    """Renders a plan's sections, with their threads, evidence and buttons."""

    def __init__(self, plan: Plan, situation: Situation) -> None:
        work = plan.work
        self._plan, self._tree = plan, situation.gate and situation.gate.tree
        self._asked = asked_in(plan)
        self._steps = {step.line: step for step in [*work.steps, *work.checks]}
        self._evidence = {each.line: (step, each) for step in self._steps.values() for each in step.evidence}
        self._with_actions = {item.line for item, is_assumed in work.decisions if is_assumed} | {
            item.line for _, item in work.unmet
        }
        self._below: dict[int, list[str]] = defaultdict(list)
        for question in work.questions:
            self._put_below(question.end - 1, threads.question_box(plan, question, self._asked[question]))
        for comment in plan.comments:
            self._put_below(comment.line, threads.comment_thread(plan, comment, self._asked[comment]))

    def _put_below(self, line: int, html: str) -> None:
        piece = self._plan.piece_at(line)
        self._below[piece.start if piece else -1].append(html)

    def _threads_below(self, block: ShownBlock) -> str:
        if not self._below:
            return ""
        return "".join(html for line in range(block.piece.start, block.piece.end) for html in self._below.pop(line, []))

    def section(self, index: int, blocks: list[ShownBlock]) -> str:
        fork, start = self._plan.parts[index].fork, self._plan.starts[index]
        parts = self._below.pop(-1, [])
        if fork and blocks[0].piece.start == start:
            own = [block for block in blocks if block.piece.start < start + fork.notes_start]
            below = list(map(self._threads_below, own))
            parts.append(threads.fork_card(self._plan, fork, self._asked[fork], own, below))
            blocks = blocks[len(own) :]
        for run in runs_of(blocks):
            parts.append(table(run, self._block) if run[0].piece.kind == "row" else self._block(run[0]))
            parts += map(self._threads_below, run)
        return element("section", "".join(parts))

    def _block(self, block: ShownBlock) -> str:
        line = -1 if block.change == "removed" else block.piece.start
        if step := self._steps.get(line):
            if block.number and step.number and step.number.isdecimal():  # Commands know it by this number.
                block = block._replace(number=int(step.number))
            proof = proof_of(self._plan, step, self._tree) if is_proved_here(self._plan) else None
            kind = "check" if step.is_plan_check else f"step {step.state}"
            return render(block, classes=f"{kind} {proof or ''}", after=self._about(step, proof, block))
        if line in self._evidence:
            return self._record(*self._evidence[line], block)
        actions = work_actions(self._plan, line) if line in self._with_actions else {}
        after = "".join(self._act(action.title, name, block) for name, action in actions.items())
        return render(block, after=after)

    def _about(self, step: Step, proof: Proof | None, block: ShownBlock) -> str:
        is_due = proof != "passed" and (proof or step.is_plan_check or step.state in ("in_progress", "done"))
        actions = check_actions(self._plan, step) if is_due and is_proved_here(self._plan) else {}
        buttons = (self._act(_CHECK_BUTTONS[name], name, block) for name in actions)
        return (badge(_PROOFS[proof], proof) if proof else "") + "".join(buttons)

    def _record(self, step: Step, evidence: Evidence, block: ShownBlock) -> str:
        checks = [*step.runnable, *step.by_hand]
        verify = next((each for each in checks if step.latest(each) == evidence), None)
        state = step.state_of(verify, self._tree) if verify else "past"
        is_plain_which = [each.command for each in step.runnable] == [evidence.record.command]
        shown = in_few_words(block, evidence, names_command=not is_plain_which, is_outdated=state == "outdated")
        return render(shown, classes=f"evidence {state}")

    @staticmethod
    def _act(title: str, action: str, block: ShownBlock) -> str:
        return button(
            escape(title), "act", {"block": block.name, "action": action}, "quiet", data_key=f"{block.name} {action}"
        )
