"""Attributes a command's edit to the person or to their coding agent. Only the person's edits are news for it."""

from workdoc_grammar.plan import Plan
from workdoc_lsp.agents.adapters import agent_running_us
from workdoc_lsp.agents.conversations import Conversation
from workdoc_lsp.handover.mailbox import Mailbox
from workdoc_lsp.handover.news import touched_by
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.memory.saved_answers import SavedAnswers
from workdoc_lsp.store.files import after_writing
from workdoc_lsp.store.target import Change, Committed, FileTarget


class AuthoredTarget(FileTarget):
    """A plan file that records who made each edit in the plan's mailbox."""

    def __init__(self, found: Found, *, by_agent: bool = False) -> None:
        super().__init__(found.path, found.plan.dialect)
        self._by_agent = by_agent or is_agents_command()

    async def commit(self, change: Change, label: str) -> Committed:
        """Updates an existing mailbox before the write, since a waiting agent may see the file at once.

        A new mailbox is made only after the write, so that a failure leaves nothing behind.
        """
        may_be_waiting = Mailbox(self.key).exists

        def announced(before: Plan) -> Plan:
            self._announce(before, after := change(before))
            return after

        committed = await super().commit(announced if may_be_waiting else change, label)
        if not may_be_waiting:
            with after_writing(self.path, "an agent may not hear of that"):
                self._announce(*committed)
        if committed.after is not committed.before:
            SavedAnswers(self.key).note(committed.after, edited_from=committed.before)
        return committed

    def _announce(self, before: Plan, after: Plan) -> None:
        if after is not before and self._by_agent:
            Mailbox(self.key).note_own(before, after)
        elif after is not before:
            Mailbox(self.key).post(touched_by(before, after))


def agents_target(found: Found) -> AuthoredTarget | None:
    """The target to write to if the agent ran this command, or None if the person did."""
    return AuthoredTarget(found) if is_agents_command() else None


def is_agents_command() -> bool:
    """Whether the agent ran this command. One that the person runs from inside the agent fires no hook."""
    conversation = agent_running_us().conversation
    return bool(conversation and Conversation(conversation).has("running"))
