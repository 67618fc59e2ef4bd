"""The `claude` and `codex` backends: each program runs outside the project, with our read tools for its own."""

import json
import re
from contextlib import suppress
from typing import Any

from workdoc_lsp.passes.backends.backend import Proposal, Usage
from workdoc_lsp.passes.backends.claude_provider import ANTHROPIC, users_provider
from workdoc_lsp.passes.backends.command import OutsideRun, Program, failure
from workdoc_lsp.passes.operations.schema import operations_in, operations_in_text, pass_schema
from workdoc_lsp.store.secrets import secrets_in
from workdoc_lsp.store.settings import AgentSettings

_SERVER = "project"
_SERVER_START_SECONDS = 60
# `--safe-mode` would turn our tools off too. An attachment is a file that the plan mentions as `@path`.
_CLAUDE_VARIABLES = {f"CLAUDE_CODE_DISABLE_{name}": "1" for name in ("ATTACHMENTS", "CLAUDE_MDS", "AUTO_MEMORY")}
_CODEX_FEATURES_OFF = (
    *("hooks", "apps", "plugins", "tool_suggest", "goals", "workspace_dependencies"),
    *("shell_tool", "unified_exec", "shell_snapshot", "view_image", "image_generation", "browser_use", "computer_use"),
)
_CODEX_OVERRIDES = (
    "approval_policy=never",
    "web_search=disabled",
    "agents.enabled=false",
    # `apply_patch` has no switch, and its errors tell what a file holds. This leaves it only the empty folder.
    "default_permissions=pass",
    'permissions.pass.filesystem={":workspace_roots"="read"}',
    # Nothing above its empty working folder counts as a project either.
    "project_root_markers=[]",
    "project_doc_max_bytes=0",
    "skills.include_instructions=false",
)
_SKILL_MENTION = re.compile(r"\$(?P<name>[\w:-]+)(?:\]\s*\(\s*(?:skill://)?(?P<path>[^)\0]+?)\s*\))?", re.ASCII)


def claude(settings: AgentSettings) -> Program:
    """Claude Code as a program. `--restricted` drops the user's settings, so their provider is passed explicitly."""
    provider = users_provider()
    arguments = [
        *("claude", "--print", "--output-format", "json", "--json-schema", json.dumps(pass_schema())),
        *(
            "--tools",
            "",
            "--allowedTools",
            f"mcp__{_SERVER}",
            "--permission-mode",
            "dontAsk",
            "--no-session-persistence",
        ),
        *("--restricted", "--disable-slash-commands", "--strict-mcp-config"),
        *(("--model", settings.model) if settings.model else ()),
        *(("--effort", settings.effort) if settings.effort else ()),
    ]
    # Either key would be billed in place of the subscription. Any other service needs its token.
    withheld = ("ANTHROPIC_API_KEY", *(("ANTHROPIC_AUTH_TOKEN",) if provider.name == ANTHROPIC else ()))
    return Program(
        arguments,
        f"{provider.name}, through Claude Code",
        _read_claude,
        _claude_text,
        withheld,
        # Not in the file, so that a token stays off the disk and a PATH loses its relative entries.
        variables=provider.variables | _CLAUDE_VARIABLES,
        private_files={"--settings": json.dumps(provider.settings)},
        secrets=secrets_in(provider.variables),
        outside=_claude_tools,
    )


def _claude_tools(run: OutsideRun) -> list[str]:
    server = {"command": run.tools[0], "args": run.tools[1:], "alwaysLoad": True}
    return ["--mcp-config", json.dumps({"mcpServers": {_SERVER: server}})]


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
    arguments = [
        *("codex", "exec", "--json", "--ephemeral", "--skip-git-repo-check"),
        *("--ignore-user-config", "--ignore-rules"),
        *(argument for feature in _CODEX_FEATURES_OFF for argument in ("--disable", feature)),
        *(argument for override in _CODEX_OVERRIDES for argument in ("--config", override)),
        *(("--model", settings.model) if settings.model else ()),
        *(("--config", f"model_reasoning_effort={settings.effort}") if settings.effort else ()),
    ]
    withheld = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")
    return Program(arguments, "OpenAI, through Codex", _read_codex, _codex_error, withheld, outside=_codex_tools)


def _codex_tools(run: OutsideRun) -> list[str]:
    server = {
        "command": run.tools[0],
        "args": run.tools[1:],
        "env_vars": sorted(run.variables),  # Codex passes on few variables unless they are named.
        "required": True,
        "startup_timeout_sec": _SERVER_START_SECONDS,
    }
    overrides = [f"mcp_servers.{_SERVER}.{key}={_toml(value)}" for key, value in server.items()]
    # Codex would load any skill in the user's home that the plan mentions, as `$name` or by a link.
    mentions = {pair for found in _SKILL_MENTION.finditer(run.prompt) for pair in found.groupdict().items()}
    skills = sorted(f"{{{key}={_toml(value)},enabled=false}}" for key, value in mentions if value)
    return [*(f"--config={each}" for each in (*overrides, f"skills.config=[{','.join(skills)}]")), "-"]


def _toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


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
