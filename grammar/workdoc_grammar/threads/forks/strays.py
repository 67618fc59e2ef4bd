"""Finds answers that the person typed in an open fork, but outside its Input."""

import re
from typing import NamedTuple

from workdoc_grammar.layout.pieces import pieces_of
from workdoc_grammar.markdown.inline import without_code
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.remembering import remembered
from workdoc_grammar.markdown.text import Span, bare, one_line
from workdoc_grammar.threads.answers import read_answer, spoken
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.options import Option

_POINTER = pattern(r"\s*(?:<-+|<=|←|⬅|👈|✅|✔|👍).*$")
_AFTER_SENTENCE = pattern(
    r"(?<!\be\.g)(?<!\bi\.e)(?<!\betc)(?<!\bvs)(?<!\bapprox)(?<!\bincl)(?<![A-Z])[.!?][*_`)]*(?=\s+\S)"
)
_AFTER_DASH = pattern(r"\s+(?:[—–-]{1,2}\s|\()|,\s+(?=i (?:want|prefer|pick|choose|like)\b)")
_SPEAKS = pattern(
    r"[\W_]*(?:(?:yes|yeah|yep|yup|nope|nah|ok|okay|sure|agreed?|lgtm|hm+|wait|let['’]?s"
    r"|go with|this one|not this|please)\b"
    r"|(?:no|this|fine)\s*(?:[,.!)]|$)"
    r"|I(?:['’]d|['’]ll)? (?:agree|disagree|want|prefer|like|pick|choose|vote|don['’]?t|think|rather)\b|\+1)",
    re.I,
)
_NAMES_OPTION = pattern(r"(?:option )?[a-z](?:$|,| (?:but|please|is fine)\b)", re.I)
_EXPLAINS = pattern(
    r"(?:Because|Since|Otherwise|However|Though|Although|If|It|That|This|Note|Reason|Why)\b|\*\*|\w[\w ]{0,20}:\s"
)
_OFFHAND = pattern(r"(?=[a-z]).{0,80}\b(?:pls|plz|please|i (?:want|prefer|pick|choose|like))\b.{0,80}")
_TICKED = pattern(r"\s*[-*+]\s+\[(?P<mark>[xX])\]")
_LONGEST_UNMARKED = 200
_LONGEST_BLOCK = 2000  # So that no input makes this slow.


class Stray(NamedTuple):
    """Text that looks like an answer and is outside the Input."""

    span: Span
    """In the fork's own positions."""
    words: str
    beside: Option | None = None


@remembered
def find_strays(fork: Fork) -> list[Stray]:
    """A guess, from where we never write and from how people answer, since nothing shows who wrote a line."""
    if fork.state != "open" or not fork.live_input or fork.outdated:
        return []
    section, strays = fork.section, []
    options = {option.line: option for option in fork.options}
    advice = fork.recommendation if fork.recommendation and fork.recommendation.line not in options else None
    reply = fork.slots[-2] if len(fork.slots) > 1 and fork.slots[-2].kind == "reply" else None
    for piece in pieces_of(section):
        is_in_question = piece.start < fork.slots[0].line
        is_below = bool(advice and is_in_question and piece.start >= advice.end)
        if piece.kind not in ("paragraph", "item", *(["quote"] if is_below else [])) or not (
            is_in_question or (reply and reply.body < piece.start < reply.end)
        ):
            continue
        lines = [bare(section.shown[line]).rstrip() for line in range(piece.start, piece.end)]
        if sum(map(len, lines)) > _LONGEST_BLOCK:
            continue
        is_option, is_advice = piece.start in options, bool(advice and advice.line == piece.start)
        is_below_advice = is_below and piece.kind != "item"
        if not is_option and not is_advice and _is_typed(fork, one_line(" ".join(lines)), is_below_advice):
            strays.append(_stray(lines, piece.start, 0, 0, None))
        elif is_option or is_advice:
            strays += _within(fork, lines, piece.start, options.get(piece.start))
    return strays


def _is_typed(fork: Fork, text: str, is_below_advice: bool) -> bool:
    if read_answer(text, fork.options, fork.advice).kind == "plain" or _NAMES_OPTION.match(text):
        return True
    if _OFFHAND.fullmatch(text):
        return True
    if not is_below_advice or not spoken(text):
        return False
    return bool(_SPEAKS.match(text)) or (len(text) <= _LONGEST_UNMARKED and not _EXPLAINS.match(text))


def _within(fork: Fork, lines: list[str], first: int, option: Option | None) -> list[Stray]:
    """What was added to an option or to the Recommendation: at the end of its text, or as a tick."""
    if option and (box := _TICKED.match(lines[0])):
        return [Stray(Span(first, box.start("mark"), first, box.end("mark")), "", option)]
    for index, line in enumerate(lines):
        masked = without_code(line)
        starts = [found.end() for found in _AFTER_SENTENCE.finditer(masked)]
        if index and (lines[index - 1].endswith((".", "!", "?")) or _NAMES_OPTION.fullmatch(line.strip())):
            starts.insert(0, 0)
        for start in starts:
            rest = masked[start:].strip()
            is_slack = rest[:1].islower() and rest.split()[0].isalpha() and not lines[-1].endswith(".")
            if _SPEAKS.match(rest) or is_slack or _is_typed(fork, rest, False):
                return [_stray(lines, first, index, start, option)]
        dashed = [found for found in _AFTER_DASH.finditer(masked) if _SPEAKS.match(masked, found.end())]
        pointer = _POINTER.search(masked, len(masked.split("**")[0]) + 8)
        if found := pointer or next(iter(dashed), None):
            return [_stray(lines, first, index, found.start(), option)]
    return []


def _stray(lines: list[str], first: int, index: int, column: int, option: Option | None) -> Stray:
    """The stray that runs from that line and column to the end of the block."""
    words = "\n".join([lines[index][column:].strip(), *(line.strip() for line in lines[index + 1 :])])
    return Stray(Span(first + index, column, first + len(lines) - 1, len(lines[-1])), words, option)
