"""Parses comment threads: what the person and the agent say to each other below a block."""

import re
from itertools import pairwise
from typing import NamedTuple, TypeGuard

from workdoc_grammar.layout.comment_marks import COMMENT_LABEL, CRITIC_MARKUP, ON_QUOTE, REPLY_LABEL
from workdoc_grammar.layout.sections import Section
from workdoc_grammar.markdown.inline import plain
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import Span, bare, digest, one_line, shorten
from workdoc_grammar.markdown.wording import wording
from workdoc_grammar.threads.amendments import IS_JUDGED, Amended, read_amendment
from workdoc_grammar.threads.answers import Answer, answer_of
from workdoc_grammar.threads.code_places import CodePlace, read_place
from workdoc_grammar.threads.options import Option
from workdoc_grammar.threads.thread import Cursor, PlanLines, State, Stop, Thread, ThreadKind

CLOSED_MARK = "**Closed.**"
CLOSES = pattern(r"(?:^[*_]*closed[*_]*\.?[*_]*|(\*\*|__)closed(?:\.\1|\1\.?))\s*\Z", re.I | re.M)
SENTENCE_END = pattern(r"[.!?…。][\"'”’)*_`]*$")
_USUAL_WIDTHS = (72, 80, 100, 120)


class CommentMessage(NamedTuple):
    """One message in a comment thread."""

    by_agent: bool
    text: str


class Comment(NamedTuple):
    """A comment thread. It implements `Thread`."""

    span: Span
    is_inline: bool
    on: str
    """The words that it is about, where it names them."""
    said: tuple[CommentMessage, ...]
    is_ticked: bool
    occurrence: int = 0
    """How many comments above it in the plan begin just as it does."""
    changes: tuple[Amended, ...] = ()
    """What it asks for, if it is an amendment. Its first message is then the agent's reason."""
    at: CodePlace | None = None
    """Where it is about the work, and not about the plan."""

    @property
    def kind(self) -> ThreadKind:
        return "comment"

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def end(self) -> int:
        return self.span.end_line + self.is_inline

    @property
    def opening(self) -> tuple[str, str]:
        """What it is on and its first message, which identify it because no reply changes them."""
        first = [self.said[0].text, *(each.as_item for each in self.changes)] if self.said else []
        return wording(self.at.as_lead if self.at else self.on), wording(" ".join(first))

    @property
    def ref(self) -> str:
        return digest(repr((*self.opening, self.occurrence)))

    @property
    def words(self) -> list[str]:
        """Each thing that the person said."""
        return [text for by_agent, text in self.said if not by_agent]

    @property
    def text(self) -> str:
        """The person's words, or the agent's where they have yet to speak."""
        return "\n\n".join(self.words or [text for _, text in self.said])

    @property
    def number(self) -> None:
        return None

    @property
    def title(self) -> str:
        return shorten(plain(self.said[0].text[:400]), 100) if self.said else "(empty)"

    @property
    def label(self) -> str:
        kind = "Amendment" if self.changes else f"Comment on {self.at.path}" if self.at else "Comment"
        return f"{kind}: {self.title}"

    @property
    def name(self) -> str:
        where = f" at {self.at.path}:{self.at.line}" if self.at else ""
        return f"the {'amendment' if self.changes else 'comment'} “{shorten(self.title, 40)}”{where}"

    @property
    def state(self) -> State:
        if not self.said:
            return "open"
        by_agent, text = self.said[-1]
        if by_agent:
            return "settled" if self.is_ticked else "open"
        return "settled" if CLOSES.search(text) or (self.changes and IS_JUDGED.search(text)) else "answered"

    @property
    def options(self) -> tuple[Option, ...]:
        return ()

    @property
    def choice(self) -> None:
        return None

    @property
    def answer(self) -> Answer:
        return answer_of(self.said[-1].text if self.said and not self.said[-1].by_agent else "")

    def cursor(self, plan: PlanLines) -> Cursor:
        if self.is_inline:
            inside = plan.line(self.span.end_line)[: self.span.end_column].rstrip("<\\}")
            return Cursor(self.span.end_line, len(inside.rstrip()))
        last = bare(plan.line(self.end - 1))
        has_room = not self.said or not self.said[-1].by_agent or not last.strip("> \t")
        return Cursor(self.end - 1, len(last), has_room)

    def stops(self, plan: PlanLines) -> list[Stop]:
        cursor = self.cursor(plan)
        return [Stop(cursor, cursor.line - 1, cursor.line + 1)]

    def moved(self, by: int) -> "Comment":
        return self._replace(span=self.span.moved(by))


def is_proposed(thread: Thread | None) -> TypeGuard[Comment]:
    """Whether it is an amendment that can be accepted or declined."""
    return isinstance(thread, Comment) and bool(thread.changes) and thread.state != "settled"


def is_on_code(thread: Thread | None) -> TypeGuard[Comment]:
    return isinstance(thread, Comment) and thread.at is not None


def read_comments(section: Section) -> list[Comment]:
    return [_inline(section, span) if is_inline else _quoted(section, span) for span, is_inline in section.comments]


def _inline(section: Section, span: Span) -> Comment:
    lines = section.lines[span.line : span.end_line + 1]
    source = "".join(lines)
    source = source[span.column : len(source) - len(lines[-1]) + span.end_column]
    found = CRITIC_MARKUP.fullmatch(source)
    text = one_line(found["text"] if found else source)
    return Comment(span, True, (found and found["on"]) or "", (CommentMessage(False, text),) if text else (), False)


def _quoted(section: Section, span: Span) -> Comment:
    lines = [bare(line).rstrip() for line in section.lines[span.line : span.end_line]]
    label = COMMENT_LABEL.match(lines[0])
    assert label
    texts = [lines[0][label.end() :], *(re.sub(r"^\s*(?:> ?)?", "", line) for line in lines[1:])]
    reason, changes, start = read_amendment(texts) if label["amendment"] else ("", (), 0)
    turns: list[tuple[bool, list[str]]] = [(True, [reason or "No reason is given."])] if start else []
    turns.append((False, []))
    for index, text in enumerate(texts[start:], start):
        if index and (reply := REPLY_LABEL.match(text)):
            # An agent never speaks twice in a row, so the second is the person copying its label.
            last_by_agent = next((by_agent for by_agent, parts in reversed(turns) if any(parts)), False)
            turns.append((not last_by_agent, [text[reply.end() :]]))
        elif turns[-1][0] and not (text and _is_wrapped(lines, index, text)):
            turns.append((False, [text]))
        else:
            turns[-1][1].append(text)
    said = [CommentMessage(by_agent, (" " if by_agent else "\n").join(parts).strip()) for by_agent, parts in turns]
    on = ""
    at, rest = read_place(said[0].text) if not start else (None, "")
    if at:
        said[0] = CommentMessage(False, rest)
    elif not start and (lead := ON_QUOTE.match(said[0].text)):
        on = one_line(lead["curly"] or lead["straight"] or lead["bare"] or "")
        said[0] = CommentMessage(False, said[0].text[lead.end() :].strip())
    spoken = tuple(each for each in said if each.text)
    return Comment(span, False, on, spoken, label["marker"] == "✅", changes=changes, at=at)


def _is_wrapped(lines: list[str], index: int, text: str) -> bool:
    """Whether a line directly below a Reply's goes on with it, or was typed there by the person.

    We write a Reply on one line, as whole sentences. A formatter breaks it only where the next word would not fit.
    """
    above = lines[index - 1]
    if not lines[index].lstrip().startswith(">"):
        return False
    if not SENTENCE_END.search(above):
        return True
    needed = len(above) + 1 + len(text.split()[0])
    broken = [
        len(line)
        for line, below in pairwise(lines)
        if below.strip("> \t") and line.strip("> \t") and not SENTENCE_END.search(line)
    ]
    if broken and max(broken) < needed and len(above) <= max(broken) + 20:
        return True
    return not text[0].islower() and any(len(above) <= width < needed for width in _USUAL_WIDTHS)
