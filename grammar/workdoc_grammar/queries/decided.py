"""Lists what a plan has decided, in a form that outlives it: its forks, answered questions and listed decisions."""

from collections.abc import Iterator
from typing import NamedTuple

from workdoc_grammar.markdown.inline import comparable, plain
from workdoc_grammar.markdown.paths import paths_in, unescaped
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import one_line
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.clashes import losers_under
from workdoc_grammar.queries.listed_decisions import Listed, listed_decisions, sections_of_design
from workdoc_grammar.queries.statements import plain_resolution, quoted_sides
from workdoc_grammar.threads.forks.fork import NO_DECISION, Fork
from workdoc_grammar.threads.options import Option, leading_name, option_named, without_name
from workdoc_grammar.threads.questions.question import Question
from workdoc_grammar.threads.references import find_references
from workdoc_grammar.threads.supersession import split_marks, supersessions_in
from workdoc_grammar.work.decisions import is_confirmed

_OVERRULES = pattern(r" \(Overrules [^()]*\)$")


class Decided(NamedTuple):
    """One decision. Its texts are plain, and on one line."""

    line: int
    end: int
    title: str
    decision: str
    is_persons: bool
    """If not, the agent listed or assumed it, and nobody confirmed it."""
    said_at: int
    """The line whose author decided."""
    words: str = ""
    """What the person said."""
    turned_down: tuple[str, ...] = ()
    by: str = ""
    date: str = ""
    superseded_at: int | None = None
    """The line of the fork in the same plan that overrules it."""
    files: tuple[str, ...] = ()
    """Those that it names, and those of the steps that name it."""
    is_edited: bool = False
    """Its Input or its Resolution has changed since it was settled."""

    @property
    def text(self) -> str:
        return self.decision if self.decision.startswith(self.title) else f"{self.title} {self.decision}"


def decided(plan: Plan, name: str = "") -> list[Decided]:
    """`name` is the plan's path."""
    files_by_fork: dict[int | None, list[str]] = {}
    for step in plan.work.unskipped_steps if plan.forks else ():
        for each in find_references(step.prose or step.text):
            if each.certain and each.kind != "step" and each.number is not None:
                files_by_fork.setdefault(each.number, []).extend(step.named_files)
    forks = (_of_fork(plan, fork, files_by_fork.get(fork.number, [])) for fork in plan.forks)
    questions = filter(None, map(_of_question, plan.work.questions))
    asked = {line for each in plan.work.questions for line in range(each.line, each.end)}
    is_design = plan.dialect.is_foreign and name.lower().endswith("design.md")
    entries = listed_decisions(plan) or (sections_of_design(plan) if is_design else [])
    listed = (each for each in _listed(plan, entries) if each.line not in asked)
    return sorted([*filter(None, forks), *questions, *listed])


def line_of_answer(plan: Plan, fork: Fork) -> int:
    return fork.cursor(plan).line


def _of_fork(plan: Plan, fork: Fork, files: list[str]) -> Decided | None:
    slot, at = fork.resolution or fork.outdated, plan.line_of(fork)
    if (fork.state != "settled" and not fork.outdated) or fork.is_only_ticked:
        return None
    written = split_marks(slot.text)[0] if slot else ""
    text = written or (plain_resolution(fork) if fork.answer.kind == "plain" else fork.answer.text)
    if not text or text == NO_DECISION:
        return None
    chosen, sides = _option_in(fork, written) if written else fork.answer.option, quoted_sides(fork)
    text = without_name(text, chosen.label) if chosen else text
    if chosen and comparable(text).endswith(" stands") and (losers := losers_under(chosen.text, sides)):
        text += " " + " ".join(f"“{side.quote}”" for side in sides if side not in losers)
    seal = slot and slot.sealed
    return Decided(
        at,
        at + fork.end,
        _shown(fork.title),
        _shown(text),
        not fork.is_assumed and bool(fork.words),
        line_of_answer(plan, fork),
        _shown(" / ".join(_words_for(fork))),
        tuple(_shown(each.text) for each in fork.options if each != chosen and not each.is_blank),
        seal.by if seal else "",
        seal.date if seal else "",
        _overruled_at(plan, slot.text) if slot and fork.superseded == "fork" else None,
        (*_files_in(f"{fork.title} {text}"), *files),
        bool(fork.outdated),
    )


def _option_in(fork: Fork, resolution: str) -> Option | None:
    name = leading_name(resolution, fork.options, strict=True)
    return option_named(fork.options, name) if name else None


def _words_for(fork: Fork) -> list[str]:
    """What was said for an earlier Resolution is no reason for this one."""
    since = max((slot.line for slot in fork.resolutions[:-1]), default=0)
    inputs = [slot for slot in fork.inputs if slot.line > since or slot is fork.live_input]
    return [slot.text for slot in inputs if slot.text]


def _of_question(question: Question) -> Decided | None:
    said, chosen = question.answer.text, question.choice
    if not question.is_answered or not (said or chosen) or said.startswith("See fork "):
        return None
    text = chosen.text if chosen and not chosen.is_blank and question.answer.kind != "free" else said
    others = (each for each in question.options if chosen and each != chosen and not each.is_blank)
    return Decided(
        question.line,
        question.end,
        _shown(question.title),
        _shown(text),
        True,
        question.end - 1 if question.slot is None else question.slot,
        _shown(said),
        () if question.takes_many else tuple(_shown(each.text) for each in others),
        files=_files_in(f"{question.title} {text}"),
    )


def _listed(plan: Plan, entries: list[Listed]) -> Iterator[Decided]:
    for each in entries:
        yield Decided(
            each.line,
            each.end,
            _shown(each.title),
            _shown(split_marks(each.text)[0]),
            is_confirmed(each.text),
            each.end - 1,
            turned_down=tuple(map(_shown, each.alternatives)),
            superseded_at=_overruled_at(plan, each.text),
            files=_files_in(f"{each.title} {each.text}"),
        )


def _overruled_at(plan: Plan, text: str) -> int | None:
    for mark in supersessions_in(text):
        return plan.line_of(fork) if (fork := plan.fork_numbered(mark.by)) else 0
    return None


def _files_in(text: str) -> tuple[str, ...]:
    return tuple(each.name for each in paths_in(unescaped(text)))


def _shown(markdown: str) -> str:
    return _OVERRULES.sub("", one_line(plain(markdown, keeps_code=True)))
