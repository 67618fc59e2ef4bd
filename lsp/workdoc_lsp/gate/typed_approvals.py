"""Signs an approval that the person typed. Only what saw them save it may: the server, the watcher or a waiter."""

from pathlib import Path

from workdoc_grammar.errors import RefusedError
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import is_typed_yes
from workdoc_grammar.queries.fingerprint import content_digest
from workdoc_grammar.queries.terms import terms_digest
from workdoc_lsp.gate.terms_shown import missing_from
from workdoc_lsp.gate.verdicts import give_verdict
from workdoc_lsp.store.project import Project
from workdoc_lsp.store.target import Target
from workdoc_lsp.vcs.git import is_known_content


class TypedApproval:
    """Follows the saves of one plan."""

    def __init__(self) -> None:
        self._saved: Plan | None = None

    def saw(self, before: Plan, saved: Plan, *, found_in: Path | None = None) -> None:
        """`found_in` is the file, if no editor vouches for the save. Then only git can say whether it wrote it."""
        if not is_typed_yes(saved):
            self._saved = None
        elif _typed(saved) > _typed(before):
            self._saved = None if found_in and is_known_content(found_in) else saved

    @property
    def is_waiting(self) -> bool:
        return self._saved is not None

    async def sign(self, target: Target, project: Project) -> str:
        """Call it once the person has finished typing. Gives what to tell them, if anything."""
        saved, self._saved = self._saved, None
        if not saved or not is_typed_yes(plan := await target.read()):
            return ""
        try:
            if _as_signed(plan) != _as_signed(saved):
                raise RefusedError("the plan has changed since you saved that word")
            await give_verdict(target, project, "approved", seen=plan)
        except RefusedError as refusal:
            return f"Your “Approved” is not signed: {refusal}. Use Approve, or `workdoc approve`."
        return " ".join(["Signed your approval.", *missing_from(plan)])


def _typed(plan: Plan) -> int:
    return sum(each.verdict == "approved" and not each.digest for each in plan.work.approvals)


def _as_signed(plan: Plan) -> tuple[str, str]:
    return content_digest(plan), terms_digest(plan, None)
