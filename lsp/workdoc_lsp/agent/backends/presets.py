"""Claude Code and Codex as programs, started read-only and with the project's hooks and settings off."""

import json
from contextlib import suppress
from typing import Any

from workdoc_lsp.agent.backends.backend import Proposal, Usage
from workdoc_lsp.agent.backends.claude_provider import ANTHROPIC, users_provider
from workdoc_lsp.agent.backends.command import Program, failure
from workdoc_lsp.agent.operations.schema import operations_in, operations_in_text, pass_schema
from workdoc_lsp.agent.secrets import SECRET_NAMES
from workdoc_lsp.workspace.settings import AgentSettings

_CODEX_OVERRIDES = (
    # Nothing above its empty working folder counts as a project either.
    "project_root_markers=[]",
    "project_doc_max_bytes=0",
    "skills.include_instructions=false",
    # A skill in the user's home still loads if the plan names it, and ours would have it edit the plan.
    'skills.config=[{name="workdoc",enabled=false}]',
)


def claude(settings: AgentSettings) -> Program:
    """`--restricted` confines it to the project but drops the user's settings, so their provider is handed back."""
    provider = users_provider()
    denied = [f"Read(**/{name}{below})" for name in SECRET_NAMES for below in ("", "/**")]
    arguments = [
        *("claude", "--print", "--output-format", "json", "--json-schema", json.dumps(pass_schema())),
        *("--tools", "Read,Grep,Glob", "--permission-mode", "dontAsk", "--no-session-persistence"),
        *("--restricted", "--safe-mode", "--strict-mcp-config"),
        *(("--model", settings.model) if settings.model else ()),
        *(("--effort", settings.effort) if settings.effort else ()),
    ]
    # Either would be billed in place of the subscription. Any other service needs its token.
    withheld = ("ANTHROPIC_API_KEY", *(("ANTHROPIC_AUTH_TOKEN",) if provider.name == ANTHROPIC else ()))
    return Program(
        arguments,
        f"{provider.name}, through Claude Code",
        _read_claude,
        _claude_text,
        withheld,
        # Not in the file, so that a token stays off the disk and a PATH loses its relative entries.
        variables=provider.variables,
        private_files={"--settings": json.dumps(provider.settings | {"permissions": {"deny": denied}})},
        secrets=provider.secrets,
    )


def _objects(output: str) -> list[dict[str, Any]]:
    """The JSON objects that a program printed: one to a line, or in one list, as Claude Code does when verbose."""
    found = []
    for text in (output, *output.split("\n")):
        with suppress(ValueError, RecursionError):
            value = json.loads(text)
            found += value if isinstance(value, list) else [value]
    return [value for value in found if isinstance(value, dict)]


def _count(usage: object, key: str) -> int:
    """A count that is missing or odd is no reason to lose the pass."""
    count = usage.get(key) if isinstance(usage, dict) else None
    return count if isinstance(count, int) else 0


def _claude_result(output: str) -> dict[str, Any]:
    return next(reversed(_objects(output)), {})


def _claude_text(output: str) -> str:
    result = _claude_result(output)
    return str(result.get("result") or (result.get("is_error") and result.get("subtype")) or "")


def _read_claude(output: str) -> Proposal:
    result = _claude_result(output)
    if result.get("is_error"):
        raise failure("claude", _claude_text(output))
    counts, usage = result.get("usage"), Usage()
    fresh = _count(counts, "input_tokens") + _count(counts, "cache_creation_input_tokens")
    usage.add(fresh, _count(counts, "cache_read_input_tokens"), _count(counts, "output_tokens"))
    if structured := result.get("structured_output"):
        return Proposal(operations_in(structured, "claude"), usage)
    return Proposal(operations_in_text(_claude_text(output) or output, "claude"), usage)


def codex(settings: AgentSettings) -> Program:
    """No setting stops it from loading a project's skill that the plan names, so it starts outside the project."""
    arguments = [
        *("codex", "exec", "--json", "--sandbox", "read-only", "--ephemeral", "--skip-git-repo-check"),
        *("--ignore-user-config", "--ignore-rules", "--disable", "hooks"),
        *(argument for override in _CODEX_OVERRIDES for argument in ("--config", override)),
        *(("--model", settings.model) if settings.model else ()),
        *(("--config", f"model_reasoning_effort={settings.effort}") if settings.effort else ()),
        "-",
    ]
    withheld = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")
    return Program(arguments, "OpenAI, through Codex", _read_codex, _codex_error, withheld, starts_in_project=False)


def _events(output: str, kind: str, key: str) -> list[dict[str, Any]]:
    return [event[key] for event in _objects(output) if event.get("type") == kind and isinstance(event.get(key), dict)]


def _codex_error(output: str) -> str:
    return "".join(str(error.get("message")) for error in _events(output, "turn.failed", "error")[-1:])


def _read_codex(output: str) -> Proposal:
    if error := _codex_error(output):
        raise failure("codex", error)
    said = [
        item.get("text") for item in _events(output, "item.completed", "item") if item.get("type") == "agent_message"
    ]
    usage = Usage()
    for counts in _events(output, "turn.completed", "usage")[-1:]:
        cached = _count(counts, "cached_input_tokens")
        usage.add(_count(counts, "input_tokens") - cached, cached, _count(counts, "output_tokens"))
    return Proposal(operations_in_text(str(said[-1]) if said else output, "codex"), usage)
