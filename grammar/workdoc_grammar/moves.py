"""Keeps every module path that was ever released importable. The table covers both of our packages."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

# A module that moved whole has one new path, and the old name is that same module. One that was split, or a package
# that is gone, has a tuple of the places in which its names are looked for.
MOVES: dict[str, str | tuple[str, ...]] = {
    "workdoc_grammar.answers": "workdoc_grammar.threads.answers",
    "workdoc_grammar.approval": "workdoc_grammar.queries.approval",
    "workdoc_grammar.blocks": "workdoc_grammar.markdown.blocks",
    "workdoc_grammar.dialects.boxes": "workdoc_grammar.work.boxes",
    "workdoc_grammar.dialects.detection": "workdoc_grammar.queries.detection",
    "workdoc_grammar.dialects.listed_questions": "workdoc_grammar.threads.questions.listed",
    "workdoc_grammar.dialects.marked_questions": (
        "workdoc_grammar.threads.questions.markers",
        "workdoc_grammar.threads.questions.tags",
        "workdoc_grammar.threads.questions.directives",
    ),
    "workdoc_grammar.dialects.phrases": "workdoc_grammar.threads.questions.phrases",
    "workdoc_grammar.dialects.question": "workdoc_grammar.threads.questions.question",
    "workdoc_grammar.dialects.reading": "workdoc_grammar.threads.questions.reader",
    "workdoc_grammar.dialects.todos": "workdoc_grammar.work.todos",
    "workdoc_grammar.diff": "workdoc_grammar.queries.diff",
    "workdoc_grammar.fork": (
        "workdoc_grammar.threads.forks.fork",
        "workdoc_grammar.threads.thread",
        "workdoc_grammar.threads.supersession",
    ),
    "workdoc_grammar.fork_reader": "workdoc_grammar.threads.forks.reader",
    "workdoc_grammar.headings": "workdoc_grammar.layout.headings",
    "workdoc_grammar.inline": "workdoc_grammar.markdown.inline",
    "workdoc_grammar.mentions": "workdoc_grammar.queries.mentions",
    "workdoc_grammar.navigation": "workdoc_grammar.queries.navigation",
    "workdoc_grammar.options": "workdoc_grammar.threads.options",
    "workdoc_grammar.paths": "workdoc_grammar.markdown.paths",
    "workdoc_grammar.patterns": "workdoc_grammar.markdown.patterns",
    "workdoc_grammar.quotations": "workdoc_grammar.queries.quotations",
    "workdoc_grammar.recognition": "workdoc_grammar.queries.recognition",
    "workdoc_grammar.references": "workdoc_grammar.threads.references",
    "workdoc_grammar.sections": "workdoc_grammar.layout.sections",
    "workdoc_grammar.statements": "workdoc_grammar.queries.statements",
    "workdoc_grammar.text": "workdoc_grammar.markdown.text",
    "workdoc_grammar.unclosed": "workdoc_grammar.layout.unclosed",
    "workdoc_grammar.work.labels": "workdoc_grammar.layout.labels",
    "workdoc_grammar.work.rows": ("workdoc_grammar.layout.rows", "workdoc_grammar.layout.row_reader"),
    "workdoc_lsp.agent.anthropic_backend": "workdoc_lsp.agent.backends.anthropic_api",
    "workdoc_lsp.agent.anthropic_errors": "workdoc_lsp.agent.backends.anthropic_errors",
    "workdoc_lsp.agent.backend": (
        "workdoc_lsp.agent.backends.backend",
        "workdoc_lsp.agent.request",
        "workdoc_lsp.errors",
    ),
    "workdoc_lsp.agent.command_backend": "workdoc_lsp.agent.backends.command",
    "workdoc_lsp.agent.presets": "workdoc_lsp.agent.backends.presets",
    "workdoc_lsp.agent.prompt": "workdoc_lsp.agent.prompts.build",
    "workdoc_lsp.agent.quotes": "workdoc_grammar.queries.quotes",
    "workdoc_lsp.agent.rules_backend": "workdoc_lsp.agent.backends.rules",
    "workdoc_lsp.agent.schema": "workdoc_lsp.agent.operations.schema",
    "workdoc_lsp.agent.selection": "workdoc_lsp.agent.backends.selection",
    "workdoc_lsp.agent.step_operations": "workdoc_lsp.agent.operations.steps",
    "workdoc_lsp.agent.tools": "workdoc_lsp.agent.backends.tools",
    "workdoc_lsp.cli.agent_pass": "workdoc_lsp.cli.commands.run_pass",
    "workdoc_lsp.cli.answer": "workdoc_lsp.cli.commands.answer",
    "workdoc_lsp.cli.check": "workdoc_lsp.cli.commands.check",
    "workdoc_lsp.cli.doctor": "workdoc_lsp.cli.commands.doctor",
    "workdoc_lsp.cli.gate": "workdoc_lsp.cli.commands.gate",
    "workdoc_lsp.cli.hook": "workdoc_lsp.cli.commands.hook",
    "workdoc_lsp.cli.init": "workdoc_lsp.cli.commands.init",
    "workdoc_lsp.cli.new": "workdoc_lsp.cli.commands.new",
    "workdoc_lsp.cli.passing": "workdoc_lsp.cli.backends",
    "workdoc_lsp.cli.recording": "workdoc_lsp.cli.commands.recording",
    "workdoc_lsp.cli.serve": "workdoc_lsp.cli.commands.serve",
    "workdoc_lsp.cli.show": "workdoc_lsp.cli.commands.show",
    "workdoc_lsp.cli.status": "workdoc_lsp.cli.commands.status",
    "workdoc_lsp.cli.verify": "workdoc_lsp.cli.commands.verify",
    "workdoc_lsp.cli.watch": "workdoc_lsp.cli.commands.watch",
    "workdoc_lsp.passes.drafting": "workdoc_lsp.service.new_plan",
    "workdoc_lsp.passes.target": "workdoc_lsp.workspace.target",
    "workdoc_lsp.passes.watcher": "workdoc_lsp.service.watching",
    "workdoc_lsp.rules": (),
    "workdoc_lsp.rules.actions": ("workdoc_lsp.analysis.actions.offers", "workdoc_lsp.analysis.actions.threads"),
    "workdoc_lsp.rules.ambiguous_input": "workdoc_lsp.analysis.diagnostics.threads.ambiguous_input",
    "workdoc_lsp.rules.awaiting_agent": "workdoc_lsp.analysis.diagnostics.threads.awaiting_agent",
    "workdoc_lsp.rules.card": "workdoc_lsp.analysis.views.card",
    "workdoc_lsp.rules.compound_step": "workdoc_lsp.analysis.diagnostics.work.compound_step",
    "workdoc_lsp.rules.contradiction": "workdoc_lsp.analysis.diagnostics.contradictions.contradiction",
    "workdoc_lsp.rules.duplicate_number": "workdoc_lsp.analysis.diagnostics.threads.duplicate_number",
    "workdoc_lsp.rules.engine": "workdoc_lsp.analysis.diagnostics.engine",
    "workdoc_lsp.rules.gate": "workdoc_lsp.analysis.gate",
    "workdoc_lsp.rules.gate_bypassed": "workdoc_lsp.analysis.diagnostics.work.gate_bypassed",
    "workdoc_lsp.rules.missing_evidence": "workdoc_lsp.analysis.diagnostics.work.missing_evidence",
    "workdoc_lsp.rules.missing_input": "workdoc_lsp.analysis.diagnostics.threads.missing_input",
    "workdoc_lsp.rules.missing_target": "workdoc_lsp.analysis.diagnostics.work.missing_target",
    "workdoc_lsp.rules.missing_verification": "workdoc_lsp.analysis.diagnostics.work.missing_verification",
    "workdoc_lsp.rules.needs_gate": "workdoc_lsp.analysis.diagnostics.work.needs_gate",
    "workdoc_lsp.rules.overview": (
        "workdoc_lsp.analysis.views.overview",
        "workdoc_lsp.analysis.views.counts",
        "workdoc_lsp.analysis.turn",
    ),
    "workdoc_lsp.rules.prose": (),
    "workdoc_lsp.rules.prose.claims": "workdoc_lsp.analysis.diagnostics.contradictions.prose.claims",
    "workdoc_lsp.rules.prose.comparing": "workdoc_lsp.analysis.diagnostics.contradictions.prose.comparing",
    "workdoc_lsp.rules.prose.quantities": "workdoc_lsp.analysis.diagnostics.contradictions.prose.quantities",
    "workdoc_lsp.rules.prose.words": "workdoc_lsp.analysis.diagnostics.contradictions.prose.words",
    "workdoc_lsp.rules.question_actions": "workdoc_lsp.analysis.actions.threads",
    "workdoc_lsp.rules.rule": (
        "workdoc_lsp.analysis.diagnostics.rule",
        "workdoc_lsp.analysis.finding",
        "workdoc_lsp.analysis.action",
    ),
    "workdoc_lsp.rules.stale_approval": "workdoc_lsp.analysis.diagnostics.work.stale_approval",
    "workdoc_lsp.rules.status_mismatch": "workdoc_lsp.analysis.diagnostics.threads.status_mismatch",
    "workdoc_lsp.rules.unanswered_fork": "workdoc_lsp.analysis.diagnostics.threads.unanswered_fork",
    "workdoc_lsp.rules.unclosed_block": "workdoc_lsp.analysis.diagnostics.threads.unclosed_block",
    "workdoc_lsp.rules.unconfirmed_decision": "workdoc_lsp.analysis.diagnostics.work.unconfirmed_decision",
    "workdoc_lsp.rules.unknown_reference": "workdoc_lsp.analysis.diagnostics.threads.unknown_reference",
    "workdoc_lsp.rules.work_actions": "workdoc_lsp.analysis.actions.work",
    "workdoc_lsp.server.acting": "workdoc_lsp.server.commands.acting",
    "workdoc_lsp.server.arguments": "workdoc_lsp.server.commands.arguments",
    "workdoc_lsp.server.capabilities": "workdoc_lsp.server.wire.capabilities",
    "workdoc_lsp.server.claims": "workdoc_lsp.server.features.open_locks",
    "workdoc_lsp.server.code_actions": "workdoc_lsp.server.features.code_actions",
    "workdoc_lsp.server.completion": "workdoc_lsp.server.features.completion",
    "workdoc_lsp.server.diagnostics": "workdoc_lsp.server.features.diagnostics",
    "workdoc_lsp.server.document": "workdoc_lsp.server.state.document",
    "workdoc_lsp.server.editor_host": "workdoc_lsp.server.editor.host",
    "workdoc_lsp.server.editor_target": "workdoc_lsp.server.editor.target",
    "workdoc_lsp.server.folding": "workdoc_lsp.server.features.folding",
    "workdoc_lsp.server.lenses": "workdoc_lsp.server.features.lenses",
    "workdoc_lsp.server.lifecycle": "workdoc_lsp.server.features.lifecycle",
    "workdoc_lsp.server.links": "workdoc_lsp.server.features.links",
    "workdoc_lsp.server.navigation": "workdoc_lsp.server.commands.navigation",
    "workdoc_lsp.server.new_plan": "workdoc_lsp.server.commands.new_plan",
    "workdoc_lsp.server.outline": "workdoc_lsp.server.features.outline",
    "workdoc_lsp.server.oversized": "workdoc_lsp.server.state.oversized",
    "workdoc_lsp.server.passes": "workdoc_lsp.server.commands.run_pass",
    "workdoc_lsp.server.plan_state": "workdoc_lsp.server.features.plan_state",
    "workdoc_lsp.server.positions": "workdoc_lsp.server.wire.positions",
    "workdoc_lsp.server.progress": "workdoc_lsp.server.editor.progress",
    "workdoc_lsp.server.protocol": "workdoc_lsp.server.wire.protocol",
    "workdoc_lsp.server.references": "workdoc_lsp.server.features.references",
    "workdoc_lsp.server.session": "workdoc_lsp.server.state.session",
    "workdoc_lsp.server.work_commands": "workdoc_lsp.server.commands.work",
    "workdoc_lsp.server.work_symbols": "workdoc_lsp.analysis.views.symbols",
    "workdoc_lsp.server.workspace_plans": "workdoc_lsp.server.features.workspace_plans",
    "workdoc_lsp.workspace.cache": ("workdoc_lsp.workspace.state", "workdoc_lsp.workspace.target"),
    "workdoc_lsp.workspace.errors": "workdoc_lsp.errors",
    "workdoc_lsp.workspace.verifying": "workdoc_lsp.service.verifying",
}


class _Moved:
    """A finder and loader in one. It comes last in `sys.meta_path`, so it hears only of modules that are not there."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name in MOVES else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        homes = MOVES[module.__name__]
        if isinstance(homes, str):
            sys.modules[module.__name__] = import_module(homes)
            return
        for home in reversed(homes):
            names = vars(import_module(home))
            vars(module).update({name: value for name, value in names.items() if not name.startswith("_")})


def install() -> None:
    if not any(isinstance(finder, _Moved) for finder in sys.meta_path):
        sys.meta_path.append(_Moved())
