"""Puts the server together."""

from workdoc_lsp.server import code_actions, diagnostics, lifecycle, navigation, outline, passes
from workdoc_lsp.server.session import Session


def serve() -> None:
    session = Session()
    for feature in (lifecycle, diagnostics, outline, code_actions, navigation, passes):
        feature.register(session)
    session.start_io()
