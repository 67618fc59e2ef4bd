"""Which backend the settings call for."""

from workdoc_lsp.agent.backend import Backend
from workdoc_lsp.agent.rules_backend import RulesBackend
from workdoc_lsp.workspace.settings import AgentSettings


def choose_backend(settings: AgentSettings) -> Backend:
    return RulesBackend()
