"""Reads the client's capabilities once, at initialisation."""

from operator import attrgetter
from typing import NamedTuple

from lsprotocol import types


class Client(NamedTuple):
    """The features that the editor supports."""

    nested_symbols: bool = False
    versioned_edits: bool = False
    ignores_version_zero: bool = False
    configuration: bool = False
    progress: bool = False
    show_document: bool = False
    snippets: bool = False
    lens_refresh: bool = False
    notifications: bool = False
    """It listens for `workdoc/…` notifications."""
    prompts: bool = False
    """It can ask for a verdict's reason, and show a message with our commands as buttons."""
    places: bool = False
    """It moves between threads by itself, and is told where they are."""
    shows_terms: bool = False
    """It can put a plan's terms before the person, as several lines."""
    asks: bool = False
    """It can show a message with buttons."""
    allows_git: bool = True
    """False in a workspace that the person does not trust."""
    applies_edits: bool = False
    action_literals: bool = False


def read_client(params: types.InitializeParams) -> Client:
    def has(capability: str) -> bool:
        try:
            return bool(attrgetter(capability)(params.capabilities))
        except AttributeError:  # The client left out the whole group.
            return False

    # Neovim checks an edit's version, though it does not say that it takes one.
    name = params.client_info.name.casefold() if params.client_info else ""
    is_neovim = name == "neovim"
    options = params.initialization_options
    return Client(
        nested_symbols=has("text_document.document_symbol.hierarchical_document_symbol_support"),
        versioned_edits=is_neovim or has("workspace.workspace_edit.document_changes"),
        ignores_version_zero=is_neovim,
        applies_edits=has("workspace.apply_edit"),
        action_literals=has("text_document.code_action.code_action_literal_support"),
        configuration=has("workspace.configuration"),
        progress=has("window.work_done_progress"),
        snippets=has("text_document.completion.completion_item.snippet_support"),
        lens_refresh=has("workspace.code_lens.refresh_support"),
        notifications=isinstance(options, dict) and options.get("notifications") is True,
        prompts=isinstance(options, dict) and options.get("notifications") is options.get("prompts") is True,
        shows_terms=isinstance(options, dict) and options.get("notifications") is options.get("terms") is True,
        asks=has("window.show_message"),
        allows_git=not isinstance(options, dict) or options.get("git") is not False,
        places=isinstance(options, dict) and options.get("places") is True,
        # Nor does Helix say that it can show a place.
        show_document=name == "helix" or has("window.show_document.support"),
    )
