"""Which operating system this is, and how it compares the names of files."""

import sys

NAME: str = sys.platform


def folded_name(name: str) -> str:
    """macOS and Windows ignore case, and macOS how accents are composed."""
    if NAME not in ("darwin", "win32"):
        return name
    import unicodedata

    return unicodedata.normalize("NFC", name).casefold()
