"""Detects a question that changed after it was answered, so that the answer is not settled against it."""

from contextlib import suppress
from pathlib import Path

from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.asked import SeenQuestions, unsettled_answers
from workdoc_grammar.threads.thread import Thread
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.store.state import identity, plan_store, texts_in


class SavedAnswers:
    """Records the question to which each saved answer was given, until it is settled."""

    def __init__(self, key: str) -> None:
        self._store = plan_store(key, "answers")

    @classmethod
    def of_file(cls, path: Path) -> "SavedAnswers":
        return cls(identity(path))

    def moved_in(self, plan: Plan) -> list[Thread]:
        """The threads whose question has changed since their answer was noted."""
        record = self._store.recall()
        answers = list(zip(texts_in(record, "asked"), texts_in(record, "said"), strict=False))
        seen = SeenQuestions(set(texts_in(record, "questions")), answers)
        return seen.moved_in(plan, unsettled_answers(plan)) if answers else []

    def note(self, plan: Plan, *, edited_from: Plan | None = None) -> None:
        """Records the answers. One whose question has changed keeps its old record, unless the person changed it."""
        self._keep(SeenQuestions.of(plan, unsettled_answers(plan)), edited_from or plan)

    def _keep(self, seen: SeenQuestions, plan: Plan) -> None:
        asked, said = ([pair[index] for pair in seen.answers] for index in range(2))
        record = {"questions": sorted(seen.questions) if said else [], "asked": asked, "said": said}
        kept = self._store.recall()
        if kept != record and (said or kept) and not self.moved_in(plan):
            with suppress(WorkspaceError):  # Where nothing can be kept, no pass can run either.
                self._store.update(lambda _: record)

    def note_if_moved(self, before: Plan, after: Plan) -> None:
        """For an editor that sees a write. It may be the first to know of the answers, and otherwise only looks."""
        # An old entry under Clarifications would pass for the answer to a new marker in its words.
        filed = [each for each in before.work.questions if each.kind == "marker" and each.is_answered]
        answered = [*unsettled_answers(before), *filed]
        if answered and (seen := SeenQuestions.of(before, answered)).moved_in(after, unsettled_answers(after)):
            self._keep(seen, before)
