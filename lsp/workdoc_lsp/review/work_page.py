"""Renders the work for the review page: what needs a look, then each step with its proof, decisions and files."""

from collections.abc import Iterator, Mapping
from html import escape

from workdoc_grammar.markdown.text import counted, sentence_case, shorten, with_full_stop
from workdoc_grammar.queries.on_work import decisions_on
from workdoc_grammar.queries.statements import Statement
from workdoc_grammar.work.checks import Verify
from workdoc_grammar.work.step import Proof, Step
from workdoc_lsp.gate.progress import STEP_SIGNS
from workdoc_lsp.gate.running import logged_runs
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.review.page.markup import badge, caption, element, inline
from workdoc_lsp.review.work_diff import FileDiffs, StepWork, View, WorkDiff
from workdoc_lsp.review.work_page_files import file_fold, size_of
from workdoc_lsp.store.state import identity
from workdoc_lsp.vcs.checkout import Checkout

_MOST_LINES_UNASKED = 400
_MOST_FILES_UNASKED = 10
_VIEWS: dict[View, str] = {"steps": "By step", "files": "By file", "comments": "Since your comments"}
_STATES: dict[Proof, str] = {"passed": "passed", "failed": "failed", "missing": "not run", "outdated": "out of date"}


def unreadable_work(why: str) -> str:
    return element("section", element("h2", "The work") + element("p", escape(with_full_stop(why)), "look"), "work")


class WorkPage:
    """`folds` says which files the person has opened or closed. The first few short ones are open from the start."""

    def __init__(self, found: Found, checkout: Checkout, work: WorkDiff, folds: Mapping[str, object]) -> None:
        self._plan, self._checkout, self._work, self._folds = found.plan, checkout, work, folds
        self._runs = logged_runs(identity(found.path))
        self._found, self._files_left, self._lines_left = found, _MOST_FILES_UNASKED, _MOST_LINES_UNASKED

    def sections(self) -> list[str]:
        """Each is one element, so that the page replaces only those that differ."""
        work = self._work
        if not work.files and not work.comments and all(each.step.state == "pending" for each in work.steps):
            return []
        parts = [self._head(), *self._to_look_at()]
        parts += self._group("Protected, and changed", work.protected, "failed")
        parts += self._group("Not in the plan", work.unplanned, "outdated")
        for each in work.steps:
            if each.files or (work.view == "steps" and each.step.state != "pending" and not work.unread):
                parts += [self._step(each), *self._files(f"step {each.name}", each.files)]
        parts += self._group(work.rest_title, work.rest)
        if work.unread:
            parts.append(element("p", f"Loading {counted(len(work.unread), 'more file')}…", "facts"))
        elif work.view == "steps" and (checks := "".join(map(self._checks, self._plan.work.checks))):
            parts.append(element("h3", "The plan’s own checks") + checks)
        return [element("section", part, "work") for part in [*parts, element("h2", "The plan", "end")]]

    def _head(self) -> str:
        def choice(view: View) -> str:
            pressed = str(view == self._work.view).lower()
            marks = {"data_view": view, "data_key": f"view {view}", "aria_pressed": pressed}
            return element("button", _VIEWS[view], "quiet", type="button", **marks)

        switch = "".join(choice(view) for view in _VIEWS if view != "comments" or self._work.has_round)
        facts = element("span", escape(self._work.summary), "facts")
        return element(
            "div",
            element("h2", "The work") + facts + element("span", switch, "switch"),
            "title",
            data_tree=self._checkout.tree,
        )

    def _to_look_at(self) -> list[str]:
        items = [escape(f"{sentence_case(each.step.name)} {each.remark}.") for each in self._work.steps if each.remark]
        for comment, line in self._work.comments:
            where = f"{comment.at and comment.at.path}{f':{line}' if line else ' (its line is gone)'}"
            whose = "waits for you" if comment.state == "open" else "is with the agent"
            said = escape(f"{where}: “{comment.title}” {whose}.")
            items.append(element("button", said, "jump", type="button", data_go_thread=comment.ref))
        return [element("ul", "".join(element("li", each) for each in items), "look")] if items else []

    def _group(self, title: str, files: FileDiffs, alarm: str = "") -> list[str]:
        head = element("h3", title + (badge("Needs a look", alarm) if alarm else ""))
        return [head, *self._files(title, files)] if files else []

    def _step(self, work: StepWork) -> str:
        step = work.step
        title = element("span", STEP_SIGNS[step.state], "sign", title=step.state.replace("_", " "))
        title += inline(step.label_with_code) + ("" if work.files else element("span", "No change", "facts"))
        decisions = decisions_on(self._plan, step, [each.path for each in work.files])
        return element("h3", title) + "".join(map(_decision, decisions)) + self._checks(step)

    def _checks(self, step: Step) -> str:
        checks = [each for each in [*step.runnable, *step.by_hand] if each.text or each.command or step.latest(each)]
        return "".join(self._check(step, each) for each in checks if step.state != "skipped")

    def _check(self, step: Step, verify: Verify) -> str:
        latest = step.latest(verify)
        state = step.state_of(verify, self._checkout.tree if latest else None)
        if not verify.command:
            said = inline(shorten(latest.text.partition(": ")[2], 300)) if latest else ""
            outcome = badge(f"{_STATES[state]}, by someone’s word" if latest else "not checked", state)
            return element("div", outcome + " ".join([inline(verify.text), element("span", said, "facts")]), "proof")
        head = badge(_STATES[state], state) + element("code", escape(shorten(verify.name, 200)))
        time = latest and latest.record.time
        run = next((each for each in reversed(self._runs) if (each.command, each.time) == (verify.name, time)), None)
        head += element("span", escape(f"{time} UTC"), "facts") if time else ""
        if not run or not run.output.strip():
            return element("div", head, "proof")
        key = f"output {step.name} {verify.name} {state}"
        inside = element("summary", head + element("span", "Output", "facts output"), data_key=key) + element(
            "pre", escape(run.output)
        )
        return element("details", inside, "proof", open=state == "failed" and "open", data_fold=key)

    def _files(self, group: str, files: FileDiffs) -> Iterator[str]:
        for file in files:
            key = f"file {group} {file.path}"
            is_short = self._files_left > 0 and 0 < size_of(file) <= self._lines_left
            self._files_left, self._lines_left = (
                self._files_left - is_short,
                self._lines_left - is_short * size_of(file),
            )
            yield file_fold(self._found, self._checkout, file, key, is_open=bool(self._folds.get(key, is_short)))


def _decision(decision: Statement) -> str:
    words = inline(shorten(" ".join(decision.text.split()), 300))
    if not decision.fork:
        return element("p", element("span", sentence_case(decision.kind), "label") + words, "decided")
    asked = element("button", caption(decision.fork.label), "jump", type="button", data_go_thread=decision.fork.ref)
    return element("p", element("span", "Decided", "label") + f"{asked} {words}", "decided")
