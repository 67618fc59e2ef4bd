"""Reads which service the user's Claude Code settings call, and how they sign in, for the `claude` backend."""

import json
import os
import shlex
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from workdoc_lsp.errors import PassError

ANTHROPIC = "Anthropic"

_ANTHROPIC_HOST = "api.anthropic.com"
_CREDENTIAL_COMMANDS = ("apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh")
_MODEL_KEYS = ("model", "modelOverrides")
# By what follows CLAUDE_CODE_USE_ in its switch: each cloud's name, and the variable that moves its address.
_CLOUDS = {
    "BEDROCK": ("Amazon Bedrock", "ANTHROPIC_BEDROCK_BASE_URL"),
    "MANTLE": ("Amazon Bedrock", "ANTHROPIC_BEDROCK_MANTLE_BASE_URL"),
    "VERTEX": ("Google Vertex AI", "ANTHROPIC_VERTEX_BASE_URL"),
    "FOUNDRY": ("Microsoft Foundry", "ANTHROPIC_FOUNDRY_BASE_URL"),
    "ANTHROPIC_AWS": ("Anthropic on AWS", "ANTHROPIC_AWS_BASE_URL"),
    "ANTHROPIC_GOOGLE_CLOUD": ("Anthropic on Google Cloud", "ANTHROPIC_GOOGLE_CLOUD_BASE_URL"),
}


class Provider(NamedTuple):
    """The service that Claude Code calls, with the settings and variables that it needs."""

    name: str
    """A service or a host, in words for the user."""
    settings: dict[str, object]
    variables: dict[str, str]


def users_provider() -> Provider:
    path = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude", "settings.json")
    try:
        found = _read(path)
        variables = {name: _as_text(value) for name, value in found.get("env", {}).items()}
        if any("=" in name or "\0" in name + value for name, value in variables.items()):
            raise ValueError("no program can be given such a variable")
        name = _service({**os.environ, **variables})
    except (OSError, ValueError, AttributeError, RecursionError) as error:
        # Ignoring the settings could send the plan to a service that the user did not choose.
        raise PassError(
            f"Claude Code's settings could not be read ({type(error).__name__}). "
            f"Check {path} and your ANTHROPIC_ variables."
        ) from None
    commands = {key: _run_from_home(found[key]) for key in _CREDENTIAL_COMMANDS if found.get(key)}
    return Provider(name, commands | {key: found[key] for key in _MODEL_KEYS if key in found}, variables)


def _read(path: Path) -> Any:
    # A relative path would lead into the working folder, which may be a cloned repository.
    text = path.read_text("utf-8-sig") if path.is_absolute() and path.exists() else ""
    return json.loads(text) if text.strip() else {}


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _service(environment: Mapping[str, str]) -> str:
    in_use = (cloud for switch, cloud in _CLOUDS.items() if _is_on(environment.get(f"CLAUDE_CODE_USE_{switch}", "")))
    name, address_variable = next(in_use, (ANTHROPIC, "ANTHROPIC_BASE_URL"))
    host = urlsplit(environment.get(address_variable, "")).netloc.rpartition("@")[2]
    return name if host in ("", _ANTHROPIC_HOST) else host


def _is_on(switch: str) -> bool:
    return switch.strip().lower() in ("1", "true", "yes", "on")


def _run_from_home(command: str) -> str:
    """Makes a credential command run in the home folder, so that no project can supply `./get-key` or an npx tool."""
    home = str(Path.home())
    return f'cd /d "{home}" && {command}' if sys.platform == "win32" else f"cd {shlex.quote(home)} || exit\n{command}"
