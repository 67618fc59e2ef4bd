"""Builds the language server from its features and commands, and runs it."""

import asyncio
import sys

from workdoc_lsp.server import transport
from workdoc_lsp.server.commands import (
    acting,
    comment,
    follow_disk,
    locating,
    navigation,
    new_plan,
    review_page,
    run_pass,
    why,
    work,
)
from workdoc_lsp.server.features import (
    agents,
    code_actions,
    completion,
    diagnostics,
    folding,
    gate_views,
    lenses,
    lifecycle,
    links,
    moved_answers,
    open_locks,
    outline,
    overtaken_saves,
    own_edits,
    references,
    surroundings,
    unsaved_buffers,
    user_names,
    workspace_plans,
)
from workdoc_lsp.server.state.session import Session

_SWITCH_SECONDS = 0.0005
_FEATURES = (
    *(lifecycle, diagnostics, outline, code_actions, navigation, run_pass),
    *(acting, comment, lenses, references, completion, folding, links, workspace_plans, new_plan, open_locks),
    *(agents, follow_disk, own_edits, overtaken_saves, surroundings, review_page, gate_views, locating, work),
    *(moved_answers, unsaved_buffers, user_names, why),
)


def serve() -> int:
    # Switch threads often, so that the thread that checks a plan does not delay replies.
    sys.setswitchinterval(_SWITCH_SECONDS)
    session = Session()
    for feature in _FEATURES:
        feature.register(session)
    return asyncio.run(transport.run(session))
