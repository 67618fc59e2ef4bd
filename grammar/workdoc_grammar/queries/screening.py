"""A quick filter that rejects most Markdown that is not a plan, without parsing it.

Each test is weaker than the one in `recognised` that it stands for, so a doubtful text is parsed.
"""

from unicodedata import normalize

from workdoc_grammar.dialects.tools import TOOLS
from workdoc_grammar.languages.words import TRANSLATED
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.plan import Plan, parse
from workdoc_grammar.queries.detection import Place, recognised

# Each phrase's first word, which is quick to look for, and the whole of it with any spacing.
_TOOLS_WORDS = [
    (phrase.partition(" ")[0], pattern(phrase.replace(" ", r"\s+")))
    for tool in TOOLS
    if tool.fingerprint
    for phrase in tool.fingerprint.words
]
_MARKUP = b"*_`\\[]"
_WIDE = pattern(r"[\uff01-\uff5e\u3000\xa0]")
_UNSEEN = pattern(r"<!--.*?-->|\]\((?:[^()\n]*|\S{0,500})\)|\{>>.*?<<\}|\{==|==\}")
_MARKERS = ("❗", "⚠", "✅", "exclamation", "warning:", "checkmark:")
_SLOT = pattern(r"\n[^\w\n]*(?:your )?(?:input|answer)[^\S\n]*(?:[:(<#{\n]|$)")
# As a name, the words stand first on their line, but for a number or an aside.
_NAMED = r"\n(?:[^\w\n]|\d|\([^\n]*\))*{}"
_RECORD = pattern(_NAMED.format(r"(?:next.*action|evidence.*(?:needed|required)|human.*checkpoint|invariant|unknowns)"))
_TRANSLATED_RECORD = pattern(TRANSLATED.invariants.replace(" ?", ".{0,80}"))
_GATE = pattern(r"approval[\s-]?gate")
_CARD = pattern(r"\n[^\w\n]*plan(?![^\S\n]*[a-z])")


def plan_in(text: str, place: Place) -> Plan | None:
    return recognised(parse(text), place) if may_be_plan(text, place) else None


def may_be_plan(text: str, place: Place) -> bool:
    if place.is_excluded:
        return False
    if place.is_named or place.is_workdoc or place.tool or place.is_in_plans or place.is_named_like_plan:
        return True
    # Markup, a link's target or a comment may stand anywhere in a name, even inside a word.
    shown = f"\n{text}\n{_UNSEEN.sub('', text)}" if "<!--" in text or "](" in text or "{" in text else f"\n{text}"
    narrow = normalize("NFKC", shown) if not shown.isascii() and _WIDE.search(shown) else shown
    # Bytes, since `str.translate` is slow beyond ASCII.
    words = narrow.casefold().encode(errors="replace").replace(b"\r", b"\n").translate(None, _MARKUP).decode()
    return _has_our_signs(words) or any(first in words and whole.search(words) for first, whole in _TOOLS_WORDS)


def _has_our_signs(words: str) -> bool:
    if "workdoc" in words or ("gate" in words and _GATE.search(words)):
        return True
    if any(marker in words for marker in _MARKERS) and _SLOT.search(words):
        return True
    if any(word in words for word in ("action", "evidence", "checkpoint", "invariant", "unknowns")) and _RECORD.search(
        words
    ):
        return True
    return bool(("plan" in words and _CARD.search(words)) or (not words.isascii() and _TRANSLATED_RECORD.search(words)))
