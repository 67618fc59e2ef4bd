"""Runs passes for the plans that are open in an editor."""

from collections.abc import Callable

from workdoc_grammar.plan import Plan
from workdoc_lsp.memory.saved_answers import SavedAnswers
from workdoc_lsp.passes.coordinator import Coordinator, Result
from workdoc_lsp.passes.host import Host
from workdoc_lsp.store.target import Target


class OpenPlans:
    """Keeps a coordinator for each open document, and routes saves and commands to it by the document's key."""

    def __init__(self) -> None:
        self._coordinators: dict[str, Coordinator] = {}
        self._targets: dict[str, Target] = {}

    def follow(self, key: str, opened: Plan, target: Target, host: Host) -> None:
        if key not in self._coordinators:
            self._coordinators[key] = Coordinator(target, host, opened)
            self._targets[key] = target
        self._coordinators[key].opened = opened

    def saved(self, key: str, plan: Plan, *, explicit: bool) -> None:
        self._coordinators[key].saved(plan, explicit=explicit)

    def note_save(self, key: str, plan: Plan, *, edited_from: Plan, overtaken: Plan | None = None) -> None:
        """Notes the answers and any approval that were typed. Called for every save, even one that starts no pass.

        `overtaken` is the file's text before this save, if the save looked like another program's write.
        """
        SavedAnswers(self._targets[key].key).note(plan, edited_from=edited_from)
        found_in = self._targets[key].path if overtaken else None
        self._coordinators[key].typed_approval.saw(overtaken or edited_from, plan, found_in=found_in)

    async def run_now(self, key: str, *, is_review: bool = False, again: bool = False) -> Result:
        return await self._coordinators[key].run_now("review" if is_review else "pass", again=again)

    def cancel(self, key: str) -> bool:
        return key in self._coordinators and self._coordinators[key].cancel()

    async def cancel_all(self) -> None:
        for coordinator in [coordinator for coordinator in self._coordinators.values() if coordinator.cancel()]:
            await coordinator.idle()

    async def forget(self, key: str, is_closed: Callable[[], bool]) -> bool:
        """Drops a coordinator once its pass has ended, unless the document was reopened meanwhile."""
        if coordinator := self._coordinators.get(key):
            await coordinator.idle()
            if is_closed() and self._coordinators.get(key) is coordinator:
                del self._coordinators[key], self._targets[key]
                return True
        return False
