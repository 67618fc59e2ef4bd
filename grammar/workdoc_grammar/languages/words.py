"""Combines the word lists of all languages into patterns, since a plan may mix languages."""

from workdoc_grammar.languages import chinese, english, french, german, japanese, korean, portuguese, spanish
from workdoc_grammar.languages.language import Language

LANGUAGES: list[Language] = [
    module.WORDS for module in (english, chinese, japanese, korean, spanish, portuguese, german, french)
]


def _together(languages: list[Language]) -> Language:
    """Each entry is one group, for use inside a pattern."""
    return Language(*(f"(?:{'|'.join(filter(None, entries))})" for entries in zip(*languages, strict=True)))


ANY = _together(LANGUAGES)
ENGLISH = _together(LANGUAGES[:1])
TRANSLATED = _together(LANGUAGES[1:])

# `\b` finds no edge in a script that has no spaces.
WORD_START = r"(?<![a-zà-ÿ])"
WORD_END = r"(?![a-zà-ÿ])"
UNSPACED = r"[^\x00-\u2e7f]"
"""A character of a script that has no spaces."""
