"""Stores and finds earlier versions of a plan, in `.workdoc/` or else in git. Nothing requires them to exist."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Literal

from workdoc_grammar.markdown.text import BOM
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import was_given_on
from workdoc_grammar.queries.changes import Asker, unread_edits
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.memory.revisions import is_revision, is_same_plan
from workdoc_lsp.store.state import Store, plan_store

Moment = Literal["judged", "approved", "draft", "before-pass", "after-pass", "read-by-model"]

_MOST_COMMITS = 100
_MOST_ASKERS = 2000


class History:
    """The earlier versions of one plan: at its last verdict, as a draft, and around the last pass."""

    def __init__(self, key: str, now: Plan, *, may_use_git: bool = False) -> None:
        """`key` is the plan's `Target.key`. Only a command that the user gave may use git."""
        self._key, self._now = key, now
        self._path = Path(key)
        self._may_use_git = may_use_git and self._path.is_absolute()

    @cached_property
    def _store(self) -> Store:
        return plan_store(self._key)

    def at(self, moment: Moment) -> Plan | None:
        text = self._store.text(f"{moment}.txt")
        return self._as_plan(text) if text else None

    def keep(self, moment: Moment, plan: Plan) -> None:
        """Stores a version. Errors are ignored: the plan is already written, and that must not seem to have failed."""
        if self._path.is_absolute():
            with suppress(WorkspaceError):
                self._store.keep_text(f"{moment}.txt", plan.text, like=self._path)

    def follow_own_edit(self, before: Plan, after: Plan) -> None:
        """Keeps an agent's edit from counting as one of the person's that has yet to be read."""
        for moment in ("read-by-model", "after-pass"):
            if not (earlier := self.at(moment)) or not unread_edits(earlier, before):
                self.keep(moment, after)

    def note_pass(self, before: Plan, after: Plan | None) -> None:
        """`after` is None where an agent takes the plan over, and may go on to edit it by hand."""
        last, was_by_hand = self.at("before-pass"), self._store.recall().get("by_hand") is True
        if last and was_by_hand:
            self._keep_draft(last, before)
        if after:
            self._keep_draft(before, after)
        if after is not before or not last:
            self.keep("before-pass", before)
            if was_by_hand != (after is None):
                with suppress(WorkspaceError):
                    self._store.update(lambda _: {"by_hand": after is None})

    def _keep_draft(self, before: Plan, after: Plan) -> None:
        if not after.work.approvals and not self.draft and is_same_plan(before, after) and is_revision(before, after):
            self.keep("draft", before)

    @property
    def draft(self) -> Plan | None:
        """The plan before its first revision. Changes count from there until there is a verdict."""
        kept = self.at("draft")
        return kept if kept and is_same_plan(kept, self._now) else None

    @cached_property
    def passed(self) -> Plan | None:
        return self.at("after-pass")

    @cached_property
    def judged(self) -> Plan | None:
        """The text that the plan's last verdict was given on."""
        if not self._now.work.approvals:
            return None
        kept = self.at("judged")
        if kept and self._has_last_verdict(kept):
            return kept
        return self._judged_in_git() if self._may_use_git else None

    @property
    def approved(self) -> Plan | None:
        """The text that the plan's last signed approval was given on."""

        def signed(plan: Plan) -> list[str]:
            return [each.digest for each in plan.work.approvals if each.verdict == "approved" and each.digest]

        kept = (plan for plan in (self.at("approved"), self.judged) if plan and signed(plan) == signed(self._now))
        return next(
            (plan for plan in kept if plan.work.approvals and plan.work.approvals[-1].verdict == "approved"), None
        )

    def in_git(self, name: str) -> Plan | None:
        from workdoc_lsp.vcs.git import git

        text = (
            git(self._path.parent, "show", "--end-of-options", f"{name}:./{self._path.name}")
            if self._may_use_git
            else None
        )
        return None if text is None else self._as_plan(text.removeprefix(BOM) + "\n")

    def askers(self) -> dict[str, Asker]:
        """Who asked for each block that a pass wrote or removed, by the digest of that block."""
        kept = self._store.recall().get("asked")
        entries = kept.items() if isinstance(kept, dict) else ()
        return {
            key: Asker(*value)
            for key, value in entries
            if isinstance(value, list) and len(value) == len(Asker._fields) and all(isinstance(v, str) for v in value)
        }

    def keep_askers(self, asked: dict[str, Asker]) -> None:
        if asked:
            kept = dict([*self.askers().items(), *asked.items()][-_MOST_ASKERS:])
            with suppress(WorkspaceError):
                self._store.update(lambda _: {"asked": kept})

    def _as_plan(self, text: str) -> Plan:
        if (kept := _LAST_PARSED.get(self._key)) and kept[0] == text:
            return kept[1].in_dialect(self._now.dialect)
        # Parsed as an edit of the present text, it shares every section that has not changed.
        plan = self._now.with_text(text)
        _LAST_PARSED.clear()
        _LAST_PARSED[self._key] = text, plan
        return plan

    def _has_last_verdict(self, plan: Plan) -> bool:
        old, now = plan.work.approvals, self._now.work.approvals
        return len(old) == len(now) and (old[-1].verdict, old[-1].digest) == (now[-1].verdict, now[-1].digest)

    def _judged_in_git(self) -> Plan | None:
        """The first commit that has the verdict and fits its digest, or else the last before it that fits."""
        from workdoc_lsp.vcs.git import git

        verdict, found = self._now.work.approvals[-1], None
        commits = git(
            self._path.parent, "log", f"-{_MOST_COMMITS}", "--format=%H", "--", f":(literal){self._path.name}"
        )
        for commit in (commits or "").split():
            plan = self.in_git(commit)
            if not plan:
                break
            has_verdict = self._has_last_verdict(plan)
            if found and not has_verdict:
                break
            if was_given_on(verdict, plan) if verdict.digest else has_verdict:
                found = plan
        return found


# The server asks for the same earlier text after every pause in typing.
_LAST_PARSED: dict[str, tuple[str, Plan]] = {}
