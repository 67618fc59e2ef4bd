"""Parses a fork's options and recommendation, and the ways in which text names an option."""

import re
from collections.abc import Sequence
from itertools import takewhile
from string import ascii_uppercase
from textwrap import dedent
from typing import NamedTuple

from workdoc_grammar.languages.words import ANY
from workdoc_grammar.layout.sections import Section, blocks_between
from workdoc_grammar.markdown.inline import comparable, without_comments
from workdoc_grammar.markdown.normal import Loose, normal
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import content_end, one_line

_LEAD = r"(?P<indent>[ \t]*+)(?:#{1,6}[ \t]++|[-*+][ \t]++(?:\[[ xX]\][ \t]++)?)?"
_LETTERED = Loose(
    _LEAD + r"(?P<open>[*_]{0,3})"
    r"(?:(?i:option)[ \t]+(?P<named>[A-Za-z]|[0-9]{1,2})(?![^\W_])|\((?P<bracketed>[A-Za-z])\)"
    r"|(?P<letter>[A-Za-z])(?=[.):](?:[\s*_]|$)|[*_]{2}(?!\w)| [—–-] ))"
    r"[.):]?(?P<close>[*_]{0,3})[.):]?[ \t]*(?:[—–-][ \t]+)?"
)
_ITEM = pattern(r"[ \t]*(?:#{1,6}[ \t]+)?(?:[-*+]|[*_]{0,3}(?P<number>[0-9]{1,9})[.)][*_]{0,3})(?:[ \t]+|$)")
_OPTIONS_LABEL = Loose(rf" {{0,3}}(?:#{{1,6}}[ \t]+)?[*_]{{0,3}}{ANY.options}[*_: \t#]*$", re.I)
RECOMMENDATION_LABEL = Loose(
    rf"{_LEAD}[*_]{{0,3}}{ANY.recommendation}(?: ?:[*_]{{0,3}}|[*_]{{0,3}}(?: ?:|[ \t#]*$| [—–-]))[ \t]*", re.I
)
_OFFERED = pattern(
    r"(?:\b(?i:option),? |\*\*|(?<=[:,] )|\()(?P<letter>[B-Z])(?:[.):,]\*\*|\*\*[.):,]?"
    r"|[.):,]| [—–-]| (?:is|would be)) +"
    r"(?P<text>.{3,400}?(?:[.!?](?=\s|$)|$))"
)
_EXPLAINS = pattern(r"(?:background|context|description|why|pros|cons|trade-?offs|notes?|constraints|facts)\b", re.I)
_RECOMMENDED = pattern(r"[ \t]?[*_]{0,3}[(\[][*_]{0,3}recommended[*_]{0,3}[)\]](?:(?<=[*_].{13})[*_]{1,3})?", re.I)
_LEADING_NAME = pattern(
    r"(?:(?:I recommend|I suggest|go with|choose|use|take) )?(?P<option>option )?"
    r"\(?(?P<name>[a-z]|[0-9]{1,2})"
    r"(?:(?P<stop>$|[.):,;!](?:\s|$)|\)[.,:]| [—–-] | \(| (?:because|since)\b)| (?!(?:or|and|if|unless)\b))",
    re.I,
)

_BLANK_OPTION = pattern(ANY.other)


class Option(NamedTuple):
    """One choice that a fork or a question offers."""

    letter: str
    """Its own letter, or the one of its place in a numbered or bulleted list."""
    label: str
    """How the file names it: `B`, or `2`."""
    text: str
    line: int
    recommended: bool = False
    detail: str = ""

    @property
    def is_blank(self) -> bool:
        """Whether it is like "Other (please describe)", which says nothing until the person describes it."""
        return bool(_BLANK_OPTION.fullmatch(comparable(self.text)))

    @property
    def in_full(self) -> str:
        return f"{self.text}\n\n{self.detail}".rstrip()


class Recommendation(NamedTuple):
    """A fork's recommendation, and the option that it names, if any."""

    text: str
    line: int
    end: int
    option: Option | None
    unknown_name: str | None = None


def option_named(options: Sequence[Option], name: str) -> Option | None:
    name = normal(name).upper()
    return next((option for option in options if name in (option.letter, option.label)), None)


def leading_name(text: str, options: Sequence[Option], *, strict: bool = False) -> str | None:
    """The option name that `text` starts with, as in `**B.** A Redis list`, whether or not it exists.

    Unless `strict`, `B is safer` counts too. `A cron job` and `3 replicas` never do.
    """
    match = _LEADING_NAME.match(re.sub(r"[*_`\\]", "", one_line(normal(text[:200]))))
    if not match or not options:
        return None
    name = match["name"]
    if name.isdigit() and not match["option"] and not options[0].label.isdigit():
        return None
    is_a_word_too = name in "AI" or not name.isupper()
    return name.upper() if match["stop"] is not None or match["option"] or not (strict or is_a_word_too) else None


def read_options(section: Section, start: int, end: int) -> tuple[Option, ...]:
    """The options among lines `start` up to `end`: those with letters, or else one plain or numbered list."""
    prose = dict(section.prose(start, end))
    advice = next((line for line, text in prose.items() if RECOMMENDATION_LABEL.match(text)), end)
    above_advice = {line: text for line, text in prose.items() if line < advice}
    if advice < end and (label := RECOMMENDATION_LABEL.match(prose[advice])):
        for line in range(advice, _paragraph(prose[advice][label.end() :], advice, prose)[1]):
            del prose[line]
    return next(
        filter(None, (read(section, lines) for read in (_lettered, _listed) for lines in (above_advice, prose))), ()
    )


def offered_options(section: Section, start: int, end: int, known: Sequence[Option]) -> tuple[Option, ...]:
    """The options that a Reply adds under the next letters. A list that starts again at A adds none."""
    prose = dict(section.prose(start, end))
    listed = _lettered(section, prose)
    upcoming = ascii_uppercase[ascii_uppercase.index(max(option.letter for option in known)) + 1 :]
    if listed and listed[0].letter != "A":
        return tuple(option for option in listed if option.letter in upcoming)
    offered: list[Option] = []
    for line, text in prose.items():
        if not listed and not RECOMMENDATION_LABEL.match(text):
            for found in _OFFERED.finditer(text):
                if found["letter"] == upcoming[len(offered) : len(offered) + 1]:
                    offered.append(Option(found["letter"], found["letter"], found["text"].strip(), line))
    return tuple(offered)


def _lettered(section: Section, prose: dict[int, str]) -> tuple[Option, ...]:
    matches = [(line, match) for line, text in prose.items() if (match := _LETTERED.match(text))]
    outermost = min((len(match["indent"]) for _, match in matches), default=0)
    options: dict[str, Option] = {}
    for line, match in matches:
        label = normal(match["named"] or match["bracketed"] or match["letter"]).upper()
        letter = ascii_uppercase[(int(label) - 1) % 26] if label.isdigit() else label
        if len(match["indent"]) > outermost + 1:
            continue
        if letter in options and options[letter].line == line - 1:
            del options[letter]  # Two options under one letter: it names neither.
        elif letter not in options:
            reopened = "" if match["close"] else match["open"]
            options[letter] = _option(section, letter, label, reopened + prose[line][match.end() :], line, prose)
    return tuple(options.values())


def _listed(section: Section, prose: dict[int, str]) -> tuple[Option, ...]:
    label = next((line for line, text in prose.items() if _OPTIONS_LABEL.match(text)), None)
    first, last = label or min(prose, default=0), max(prose, default=0)
    headings = [
        heading.line
        for heading in section.headings[1:]
        if first <= heading.line <= last and not heading.names_part and not _EXPLAINS.match(heading.title)
    ]
    lines = headings if len(headings) > 1 else _only_list(section, first, last, labelled=label is not None)
    options = []
    for index, (letter, line) in enumerate(zip(ascii_uppercase, lines, strict=False)):
        text = section.lines[line].strip()
        item = _ITEM.match(text)
        name = str(index + 1) if item and item["number"] else letter
        options.append(_option(section, letter, name, text[item.end() :] if item else text.lstrip("# "), line, prose))
    return tuple(options)


def _only_list(section: Section, first: int, last: int, *, labelled: bool) -> list[int]:
    """The item lines of the list that holds the options. Empty if it could be a list of something else."""
    runs: list[list[int]] = []
    previous_end = None
    for block in blocks_between(section, first, last + 1):
        if block.kind == "item" and not block.level and not RECOMMENDATION_LABEL.match(section.lines[block.start]):
            follows_comment = (
                previous_end in section.comment_lines and not section.own_text(previous_end or 0, block.start).strip()
            )
            if block.start != previous_end and not follows_comment:
                runs.append([])
            runs[-1].append(block.start)
            previous_end = block.end
    if not labelled:
        lead_ins = [section.lines[content_end(section.lines, 1, run[0]) - 1].strip(" *_#\r\n") for run in runs]
        runs = [run for run, lead_in in zip(runs, lead_ins, strict=True) if not _introduces_facts(lead_in)]
    return runs[0] if runs and (labelled or len(runs) == 1) else []


def _introduces_facts(lead_in: str) -> bool:
    offers_choice = re.search(
        r"option|choice|choose|pick|alternative|candidate|either|could|ways|one of", lead_in, re.I
    )
    return (lead_in.endswith(":") or bool(_EXPLAINS.fullmatch(lead_in))) and not offers_choice


def _option(section: Section, letter: str, label: str, first_line: str, line: int, prose: dict[int, str]) -> Option:
    text, end = _paragraph(first_line, line, prose)
    unmarked = _RECOMMENDED.sub("", text).lstrip(" :").rstrip()
    items = [block for block in blocks_between(section, line, line + 1) if block.kind == "item"]
    below = section.own_text(end, items[0].end).split("\n") if items else []
    detail = dedent("\n".join(takewhile(lambda rest: not rest[:1].strip(), below))).strip()
    # A nested list is pros and cons, unless the option leads into it.
    is_part_of_it = unmarked.endswith(":") or not _ITEM.match(detail)
    return Option(letter, label, unmarked, line, bool(_RECOMMENDED.search(text)), detail if is_part_of_it else "")


def _paragraph(first_line: str, line: int, prose: dict[int, str]) -> tuple[str, int]:
    """The text that starts on `line` and the line after it. A label on its own takes the text below."""
    parts = [first_line] if first_line.strip() else []
    end = line + 1
    is_heading = prose.get(line, "").lstrip().startswith("#")
    while end in prose and not (parts and is_heading and end == line + 1):
        text = prose[end]
        starts_part = text.lstrip().startswith("#") or RECOMMENDATION_LABEL.match(text) or _OPTIONS_LABEL.match(text)
        if starts_part or (parts and (not text.strip(" -=\t") or _LETTERED.match(text) or _ITEM.match(text))):
            break
        if text.strip(" -=\t"):
            parts.append(text)
        end += 1
    return one_line(without_comments(" ".join(parts))), end


def read_recommendation(section: Section, start: int, end: int, options: Sequence[Option]) -> Recommendation | None:
    prose = dict(section.prose(start, end))
    marked = [option for option in options if option.recommended]
    for line, source in prose.items():
        if label := RECOMMENDATION_LABEL.match(source):
            text, after = _paragraph(source[label.end() :], line, prose)
            if text and comparable(text.partition(".")[0]) not in ("none", "n a", "tbd", "todo"):
                name = leading_name(text.removeprefix("- "), options)
                option = option_named(options, name) if name else _option_quoted(text, options)
                disputed = option and marked and option not in marked
                return Recommendation(text, line, after, None if disputed else option, None if option else name)
    return Recommendation(marked[0].text, marked[0].line, marked[0].line + 1, marked[0]) if len(marked) == 1 else None


def _option_quoted(text: str, options: Sequence[Option]) -> Option | None:
    first_clause = comparable(re.split(r"[.,;:](?:\s|$)| [—–-] | because ", text, maxsplit=1)[0])
    return next((option for option in options if first_clause and comparable(option.text) == first_clause), None)


def without_name(text: str, label: str) -> str:
    """`text` without a leading `**B.**`, for where the label is written anyway."""
    return re.sub(rf"^\s*(\*\*)?(?:Option )?{re.escape(label)}[.):](?(1)\*\*)(?:\s+|$)", "", text)
