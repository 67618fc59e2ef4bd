"""Loads the user's settings: `config.toml`, then the editor's. Only these can run a program or spend money."""

import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, NamedTuple

from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.store.files import is_there, read_text

BACKENDS = ("auto", "rules", "anthropic", "claude", "codex", "command")
QUIET_SECONDS = 20
"""With no editor to report saves, a plan counts as saved once it has been unchanged for this long."""


class ValueType(NamedTuple):
    """The values that a setting takes."""

    description: str
    admits: Callable[[Any], bool]


def one_of(*names: str) -> ValueType:
    return ValueType(f"one of {', '.join(names)}", lambda value: isinstance(value, str) and value in names)


TEXT = ValueType("a string", lambda value: isinstance(value, str))
TEXTS = ValueType("a list of strings", lambda value: isinstance(value, list) and all(isinstance(v, str) for v in value))
COUNT = ValueType("a whole number above 0", lambda value: type(value) is int and value > 0)
SECONDS = ValueType("a number of seconds above 0", lambda value: type(value) in (int, float) and value > 0)


def about(kind: ValueType, meaning: str) -> dict[str, Any]:
    return {"kind": kind, "takes": kind.description, "meaning": meaning}


@dataclass(frozen=True)
class AgentSettings:
    """The `agent` table of the user's settings."""

    backend: str = field(
        default="auto",
        metadata=about(
            one_of(*BACKENDS),
            "What runs a pass. `auto` is `anthropic` where its SDK finds credentials, and otherwise `rules`.",
        ),
    )
    command: tuple[str, ...] = field(
        default=(), metadata=about(TEXTS, "The program and arguments of the `command` backend.")
    )
    on_save: str = field(
        default="ask",
        metadata=about(
            one_of("ask", "manual", "always", "off"),
            "Which saves start a pass, or wake an agent. `manual`: explicit saves, not autosave. `ask`: the same, "
            "but asks once for each project before text first goes to a model.",
        ),
    )
    model: str | None = field(default=None, metadata=about(TEXT, "The model, in place of the backend's own default."))
    effort: str | None = field(
        default=None,
        metadata=about(
            one_of("low", "medium", "high", "xhigh", "max"), "How hard the model thinks, in place of its default."
        ),
    )
    max_tokens: int = field(
        default=32_000, metadata=about(COUNT, "The most output tokens of one `anthropic` pass, over all its turns.")
    )
    max_prompt_tokens: int = field(
        default=150_000, metadata=about(COUNT, "A plan whose prompt is estimated above this is not sent.")
    )
    timeout: float = field(default=300, metadata=about(SECONDS, "How many seconds one pass may take."))
    passes_per_hour: int = field(
        default=30,
        metadata=about(COUNT, "The most model passes and wakes that saves may start in an hour, over all plans."),
    )
    guard: str = field(
        default="on",
        metadata=about(
            one_of("on", "off"),
            "Whether the hooks hold a coding agent to the gate. Only `config.toml` can set it.",
        ),
    )


class Settings(NamedTuple):
    """The loaded settings, with their sources and any warnings."""

    agent: AgentSettings
    origins: dict[str, str]
    """Where each value that is not the default came from."""
    warnings: list[str]


def toml_key(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", "-", name).lower()


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise WorkspaceError(f"{path}: not valid TOML: {error}") from error


def table(values: Mapping[str, Any], key: str, origin: object) -> dict[str, Any]:
    found = values.get(key, {})
    if not isinstance(found, dict):
        raise WorkspaceError(f"{origin}: {key} must be a table")
    return found


def checked(value: Any, kind: ValueType, key: str, origin: object) -> Any:
    if not kind.admits(value):
        raise WorkspaceError(f"{origin}: {key} must be {kind.description}")
    return tuple(value) if isinstance(value, list) else value


def user_settings_path() -> Path:
    from platformdirs import user_config_path

    return user_config_path("workdoc", appauthor=False) / "config.toml"


def load_settings(overrides: Mapping[str, Any] | None = None, origin: str = "the editor's settings") -> Settings:
    path = user_settings_path()
    known = {toml_key(setting.name): setting for setting in fields(AgentSettings)}
    stored = read_toml(path) if is_there(path) else {}
    values, origins = {}, {}
    warnings = [f"{path}: unknown setting {key}; ignored" for key in stored if key != "agent"]
    for source, layer in ((str(path), stored), (origin, overrides or {})):
        for key, value in table(layer, "agent", source).items() if layer.get("agent") else ():
            # Editors send null, "" or [] for a setting that was left alone.
            if value in (None, "", []):
                continue
            if setting := known.get(toml_key(key)):
                values[setting.name] = checked(value, setting.metadata["kind"], f"agent.{key}", source)
                origins[setting.name] = source
            else:
                warnings.append(f"{source}: unknown setting agent.{key}; ignored")
    return Settings(AgentSettings(**values), origins, warnings)
