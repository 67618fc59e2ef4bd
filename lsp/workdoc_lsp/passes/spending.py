"""Limits what saves can spend on a model: it takes the user's consent, and there is an hourly cap."""

import time
from typing import Any

from workdoc_lsp.errors import PassError
from workdoc_lsp.passes.backends.backend import Backend
from workdoc_lsp.passes.prompts.build import build_prompt
from workdoc_lsp.passes.request import Request
from workdoc_lsp.store.project import Project
from workdoc_lsp.store.state import Store, user_store

_HOUR = 3600
_ALLOWANCE = "automatic passes"


def consent_key(project: Project, backend: Backend) -> str:
    return f"consent {project.root} {backend.destination}"


def has_consent(project: Project, backend: Backend) -> bool:
    return user_store(consent_key(project, backend)).recall().get("given") is True


def record_consent(project: Project, backend: Backend) -> None:
    user_store(consent_key(project, backend)).update(lambda _: {"given": True})


def consent_question(request: Request, backend: Backend) -> str:
    tokens = round(build_prompt(request).tokens, -2)
    return (
        f"Send {request.name} (about {tokens:,} tokens), and the files of {request.project.root.name} that the model "
        f"asks to read, to {backend.destination}? "
        "Saving a new answer or comment in this project will then do so without asking."
    )


def take_automatic_pass(limit: int, store: Store | None = None) -> None:
    """Counts one automatic pass against the hourly cap, which all plans and processes share. Raises at the cap."""

    def count(record: dict[str, Any]) -> dict[str, Any]:
        now = time.time()
        times = record.get("started") if isinstance(record.get("started"), list) else None
        recent = [started for started in times or [] if isinstance(started, int | float) and 0 <= now - started < _HOUR]
        if len(recent) >= limit:
            raise PassError(
                f"Saves have started {limit} pass{'' if limit == 1 else 'es'} this hour. Run this one yourself, or "
                "raise agent.passesPerHour (passes-per-hour in config.toml)."
            )
        return {"started": [*recent, now]}

    (store or user_store(_ALLOWANCE)).update(count)
