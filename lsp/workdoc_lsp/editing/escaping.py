"""Escapes a plan's text for display in Markdown, such as a hover or the card."""

import re


def inert(text: str) -> str:
    """Plain text, escaped so that Markdown makes no link, image, tag, mention or icon of it."""
    return re.sub(r"[\\`*_\[\]<>!$&~|#@]|:(?=//)|(?<=www)\.", r"\\\g<0>", text)
