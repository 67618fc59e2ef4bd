"""Puts the server together."""

import asyncio

from workdoc_lsp.server import (
    acting,
    claims,
    code_actions,
    completion,
    diagnostics,
    folding,
    lenses,
    lifecycle,
    links,
    navigation,
    new_plan,
    outline,
    passes,
    references,
    transport,
    workspace_plans,
)
from workdoc_lsp.server.session import Session

_FEATURES = (
    *(lifecycle, diagnostics, outline, code_actions, navigation, passes),
    *(acting, lenses, references, completion, folding, links, workspace_plans, new_plan, claims),
)


def serve() -> int:
    session = Session()
    for feature in _FEATURES:
        feature.register(session)
    return asyncio.run(transport.run(session))
