"""Keeps a plan's words as words, where they are shown as Markdown."""

import re


def inert(text: str) -> str:
    """Plain text, escaped so that Markdown makes no link, image, tag, mention or icon of it."""
    return re.sub(r"[\\`*_\[\]<>!$&~|#@]|:(?=//)|(?<=www)\.", r"\\\g<0>", text)
