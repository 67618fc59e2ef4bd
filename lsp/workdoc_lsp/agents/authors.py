"""Who a command writes for. What the person does is news for their agent at once, and what it does itself is none."""

from workdoc_grammar.plan import Plan
from workdoc_lsp.agents.adapters import agent_running_us
from workdoc_lsp.agents.conversations import Conversation
from workdoc_lsp.handover.mailbox import Mailbox
from workdoc_lsp.handover.news import touched_by
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.passes.saved_answers import SavedAnswers
from workdoc_lsp.store.target import Change, Committed, FileTarget


class AuthoredTarget(FileTarget):
    def __init__(self, found: Found, *, by_agent: bool = False) -> None:
        super().__init__(found.path, found.plan.dialect)
        self._by_agent = by_agent or is_agents_command()

    async def commit(self, change: Change, label: str) -> Committed:
        """A waiting agent may see the write at once, so it hears first. With none, a failure leaves nothing behind."""
        may_be_waiting = Mailbox(self.key).exists

        def announced(before: Plan) -> Plan:
            self._announce(before, after := change(before))
            return after

        committed = await super().commit(announced if may_be_waiting else change, label)
        if not may_be_waiting:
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
    """None where the command is the person's."""
    return AuthoredTarget(found) if is_agents_command() else None


def is_agents_command() -> bool:
    """The person can run a command from inside the agent too, but only the agent's own pass through its hook."""
    conversation = agent_running_us().conversation
    return bool(conversation and Conversation(conversation).has("running"))
