"""Defines `Plan` and `parse`, and re-parses incrementally: an edited Plan shares every untouched section."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple, cast

from workdoc_grammar.dialects.dialect import Dialect
from workdoc_grammar.dialects.tools import WORKDOC
from workdoc_grammar.layout.passages import L, Passage, Placed, Reading, Run, as_one, flat
from workdoc_grammar.layout.pieces import Piece, pieces_of
from workdoc_grammar.layout.row_reader import read_rows
from workdoc_grammar.layout.rows import FORK_HEADING
from workdoc_grammar.layout.sections import Section, read_sections
from workdoc_grammar.layout.unclosed import Unclosed, find_unclosed
from workdoc_grammar.markdown.blocks import opens_front_matter
from workdoc_grammar.markdown.inline import plain
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.remembering import cached_property
from workdoc_grammar.markdown.text import BOM, Span, TextEdit, bare, split_lines
from workdoc_grammar.threads.comments import Comment, read_comments
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.forks.reader import is_ordinary_title, read_fork
from workdoc_grammar.threads.questions.question import Question
from workdoc_grammar.threads.thread import Thread
from workdoc_grammar.work.record import Work

_TITLE = pattern(r"""title: *(?P<quote>["']?)(?P<title>[^\s>|].{0,300}?)(?P=quote)\s*$""")
_FRONT_MATTER_LINES = 3
"""How many lines it takes to tell whether a text opens with front matter."""


class Part(NamedTuple):
    """A section, with what can be read from it alone."""

    section: Section
    size: int
    fork: Fork | None
    unclosed: Unclosed | None
    rows: Passage
    """Of a fork, only those of the notes below it, and any gate."""


def _part(section: Section, dialect: Dialect = WORKDOC) -> Part:
    fork, unclosed = read_fork(section), find_unclosed(section)
    if dialect.is_foreign:
        # Another tool's plan may use these emoji for anything, so only a complete fork counts.
        fork = fork if fork and fork.is_unmistakable else None
        unclosed = unclosed if fork or (unclosed and not unclosed.block.closed) else None
    return Part(section, len(section.lines), fork, unclosed, read_rows(section, fork.notes_start if fork else 0))


def _below_fork(rows: Passage) -> Passage:
    return Passage([FORK_HEADING, *rows], rows.source)


def _comments(rows: Passage, section: Section) -> list[Comment]:
    return read_comments(section)


def _extremes(reading: Reading[L]) -> tuple[int, int]:
    lines = [each.line for each in reading]
    return min(lines), max(lines)


def _divided(reading: Reading[L], starts: list[int]) -> dict[int, tuple[L, ...]]:
    shares: dict[int, list[L]] = {}
    for each in reading:
        index = bisect_right(starts, each.line) - 1
        shares.setdefault(index, []).append(each.moved(-starts[index]) if starts[index] else each)
    return {index: tuple(share) for index, share in shares.items()}


def parse(text: str) -> "Plan":
    """Never fails: every string is a Plan."""
    return Plan(tuple(map(_part, read_sections(split_lines(text), at_top=True))))


@dataclass(frozen=True, eq=False, repr=False)  # asyncio prints a task's result when it sets a signal handler.
class Plan:
    """An immutable, parsed snapshot of a document: its sections, threads and work."""

    parts: tuple[Part, ...]
    dialect: Dialect = WORKDOC

    def in_dialect(self, dialect: Dialect) -> "Plan":
        if dialect is self.dialect:
            return self
        if dialect.is_foreign == self.dialect.is_foreign:
            return Plan(self.parts, dialect)
        parts = []
        for part in self.parts:
            # Another tool's plan has fewer forks, and never more.
            may_change = (part.fork or part.unclosed) if dialect.is_foreign else not part.fork
            parts.append(_part(part.section, dialect) if may_change else part)
        return Plan(tuple(parts), dialect)

    @cached_property
    def starts(self) -> list[int]:
        """The first line of each part, and then the number of lines."""
        return [0, *accumulate([part.size for part in self.parts])]

    @property
    def line_count(self) -> int:
        return self.starts[-1]

    @property
    def text(self) -> str:
        return "".join(["".join(part.section.lines) for part in self.parts])

    @cached_property
    def newline(self) -> str:
        first = self.line(0)
        return first[len(bare(first)) :] or "\n"

    def index_at(self, line: int) -> int:
        """Which part holds `line`. Lines past the end belong to the last."""
        return min(bisect_right(self.starts, max(line, 0)), len(self.parts)) - 1

    def line(self, line: int) -> str:
        """A line with its line end; nothing if there is no such line."""
        if not 0 <= line < self.line_count:
            return ""
        index = self.index_at(line)
        return self.parts[index].section.lines[line - self.starts[index]]

    def shown_line(self, line: int) -> str:
        """A line without its line end, and with any comment in it blanked."""
        index = self.index_at(line)
        section, own = self.parts[index].section, line - self.starts[index]
        return " " * len(bare(section.line(own))) if own in section.comment_lines else bare(section.line(own))

    def line_span(self, line: int) -> Span:
        text = bare(self.line(line))
        return Span(line, len(text) - len(text.lstrip(BOM + " \t")), line, len(text))

    @cached_property
    def title(self) -> str:
        top = self.parts[0].section
        stated = next(filter(None, map(_TITLE.match, top.lines[: top.front_matter_end])), None)
        if stated and not any(each.level == 1 for part in self.parts[:3] for each in part.section.headings):
            return stated["title"]
        headings = (part.section.headings[0] for part in self.parts[:3] if part.section.headings and not part.fork)
        title = next((heading.text for heading in headings if not is_ordinary_title(heading.title)), "")
        if title:
            return title
        names = [opener.after_label for opener in self.work.openers("steps") if opener.after_label]
        return names[0] if names else next((plain(goal.text) for goal in self.work.items("goal")), "")

    @cached_property
    def work(self) -> Work:
        runs: list[list[Placed]] = []
        after_bare_fork = False
        for part, start in zip(self.parts, self.starts, strict=False):
            if part.fork:
                # One heading stands for any number of forks with nothing between them.
                if part.rows or not after_bare_fork:
                    runs.append([Placed(part.rows.read(_below_fork), start)])
            elif part.rows and (part.rows[0].kind == "heading" or not runs):
                runs.append([Placed(part.rows, start)])
            elif part.rows:
                runs[-1].append(Placed(part.rows, start))  # Its "heading" is pasted text above a rule.
            after_bare_fork = bool(part.fork) and not part.rows
        return Work([as_one(run) for run in runs], self.dialect, self.parts[0].section)

    @cached_property
    def _fork_parts(self) -> dict[Fork, int]:
        return {part.fork: index for index, part in enumerate(self.parts) if part.fork}

    @cached_property
    def forks(self) -> list[Fork]:
        return [part.fork for part in self.parts if part.fork]

    @cached_property
    def forks_by_number(self) -> dict[int, list[Fork]]:
        numbered: dict[int, list[Fork]] = {}
        for fork in self.forks:
            if (number := fork.number) is not None:
                numbered.setdefault(number, []).append(fork)
        return numbered

    @property
    def next_number(self) -> int:
        return max(self.forks_by_number, default=0) + 1

    def fork_numbered(self, number: int | None) -> Fork | None:
        """The one fork with that number; None also where two share it."""
        forks = [] if number is None else self.forks_by_number.get(number, [])
        return forks[0] if len(forks) == 1 else None

    def line_of(self, fork: Thread) -> int:
        """The first line of a fork, or of any other thread."""
        return self.starts[self._fork_parts[fork]] if isinstance(fork, Fork) else cast("Question | Comment", fork).line

    @cached_property
    def comments(self) -> list[Comment]:
        comments = []
        seen: Counter[tuple[str, str]] = Counter()
        for comment in flat(self.comment_runs):
            comments.append(comment._replace(occurrence=seen[comment.opening]))
            seen[comment.opening] += 1
        return comments

    @cached_property
    def comment_runs(self) -> list[Run[Comment]]:
        """The comments of each section. Their `occurrence` is not set, so two that start alike share a ref."""
        commented = (
            (start, part) for start, part in zip(self.starts, self.parts, strict=False) if part.section.comments
        )
        return [(start, found) for start, part in commented if (found := part.rows.reading(_comments, part.section))]

    def by_part(self, runs: Iterable[Run[L]]) -> dict[int, tuple[L, ...]]:
        """Groups items by the index of the part in which each starts, with that part's positions."""
        found: dict[int, tuple[L, ...]] = {}
        for start, reading in runs:
            least, most = reading.read(_extremes)
            first, last = self.index_at(start + least), self.index_at(start + most)
            starts = [line - start for line in self.starts[first : last + 1]]
            for index, own in reading.read(_divided, starts).items():
                found[first + index] = found.get(first + index, ()) + own
        return found

    @cached_property
    def threads(self) -> list[Thread]:
        """Forks, other tools' questions and comments, in the order of the document."""
        others: list[Thread] = [*self.work.questions, *self.comments]
        return sorted([*self.forks, *others], key=self.line_of) if others else [*self.forks]

    def comment_at(self, line: int) -> Comment | None:
        """The comment on `line`. An inline one counts only if it has the line to itself."""
        index = self.index_at(line)
        if line - self.starts[index] not in self.parts[index].section.comment_lines:
            return None
        return next((comment for comment in self.comments if comment.line <= line < comment.end), None)

    def piece_at(self, line: int) -> Piece | None:
        """The block that holds `line`, or else the nearest above it, in the document's positions."""
        for index in range(self.index_at(line), -1, -1):
            start, pieces = self.starts[index], pieces_of(self.parts[index].section)
            if above := bisect_right(pieces, line - start, key=lambda piece: piece.start):
                piece = pieces[above - 1]
                return piece._replace(start=start + piece.start, end=start + piece.end)
        return None

    def own_text(self, piece: Piece) -> str:
        """The block's text without its inline comments."""
        index = self.index_at(piece.start)
        return self.parts[index].section.own_text(piece.start - self.starts[index], piece.end - self.starts[index])

    @property
    def is_settled(self) -> bool:
        return all(thread.state == "settled" for thread in self.threads)

    def thread_at(self, line: int, column: int = 0) -> Thread | None:
        """Of several questions on one line, the one whose marker is at `column`, or else the first that is open."""
        if thread := self.comment_at(line) or self.fork_at(line):
            return thread
        here = [each for each in self.work.questions if each.line <= line < each.end or each.slot == line]
        here.sort(key=lambda each: not each.marker or not each.marker[:2] <= (line, column) <= each.marker[2:])
        return min(here, key=lambda question: question.is_answered, default=None)

    def fork_at(self, line: int) -> Fork | None:
        """The fork that holds `line`, from its heading to its rule."""
        index = self.index_at(line)
        fork = self.parts[index].fork
        return fork if fork and (fork.rule is None or line - self.starts[index] <= fork.rule) else None

    def is_swallowed(self, fork: Fork) -> bool:
        """Whether an open fence or comment starts inside the fork and hides what follows."""
        unclosed = self.parts[self.index_at(self.line_of(fork))].unclosed
        return unclosed is not None and unclosed.block.start < fork.end

    def is_whole(self, fork: Fork) -> bool:
        """Whether all of the fork can be read: nothing hides its end or cuts its answer short."""
        return not self.is_swallowed(fork) and self.heading_cutting(fork) is None

    def heading_cutting(self, fork: Fork) -> int | None:
        """The line of a heading that seems typed into the fork's answer, and that ends the answer early."""
        if fork.rule is not None or not fork.slots or fork.slots[-1].kind != "input":
            return None
        index = self.index_at(self.line_of(fork)) + 1
        if index == len(self.parts):
            return None
        section, next_fork = self.parts[index].section, self.parts[index].fork
        heading = section.headings[0]
        if is_ordinary_title(heading.title) or (next_fork and (heading.marker or next_fork.live_input)):
            return None
        rest_of_fork_follows = any(b.kind == "rule" for b in section.blocks) or any(h.slot for h in section.headings)
        groups_forks = heading.level < fork.heading.level and not "".join(section.lines[heading.end :]).strip()
        follows_answer_directly = bool(fork.section.lines[-1].strip()) and fork.answer.kind != "empty"
        out_of_place = heading.level in (1, fork.heading.level) or follows_answer_directly
        return self.starts[index] if rest_of_fork_follows or (out_of_place and not groups_forks) else None

    def edited(self, edit: TextEdit) -> "Plan":
        line, column, end_line, end_column = edit.span
        text = self.line(line)[:column] + edit.text + self.line(end_line)[end_column:]
        return self.spliced(line, min(end_line + 1, self.line_count), split_lines(text))

    def with_text(self, text: str) -> "Plan":
        """The plan for a whole new text, re-parsing only from the first line that differs to the last."""
        old, new = [line for part in self.parts for line in part.section.lines], split_lines(text)
        head = _common_length(old, new)
        tail = _common_length(old[head:][::-1], new[head:][::-1])
        return (
            self if head == len(old) == len(new) else self.spliced(head, len(old) - tail, new[head : len(new) - tail])
        )

    def spliced(self, start: int, end: int, lines: Sequence[str]) -> "Plan":
        """The plan with lines `start` up to `end` replaced. It equals a fresh parse of the new text."""
        above, below = self.line(start - 1), self.line(end)
        if above.endswith("\r") or (lines and lines[-1].endswith("\r")):
            # A lone carriage return joins a line feed that comes to follow it.
            lines = split_lines("".join([above, *lines, below]))
            start, end = start - bool(above), end + bool(below)
        top = self.parts[0].section
        # Front matter that lacks its end is closed by the next rule, however far down that is typed.
        open_ended = opens_front_matter(list(map(self.line, range(_FRONT_MATTER_LINES)))) and not top.front_matter_end
        first = 0 if open_ended else self._first_affected(start)
        reach = len(self.parts) if open_ended else 1
        while True:
            # `anchor` is an untouched part. If it still starts a section, so does every part after it.
            anchor = min(self.index_at(end) + reach, len(self.parts))
            is_last = anchor == len(self.parts)
            heading = () if is_last else _heading_lines(self.parts[anchor].section)
            window = [*(line for part in self.parts[first:anchor] for line in part.section.lines), *heading]
            window[start - self.starts[first] : end - self.starts[first]] = lines
            sections = read_sections(window, at_top=first == 0)
            if is_last:
                return self._with(first, len(self.parts), sections)
            unfinished = first == 0 and opens_front_matter(window) and not sections[0].front_matter_end
            if not unfinished and sections[-1].lines == heading and sections[-1].headings:
                return self._with(first, anchor, sections[:-1])
            reach *= 8

    def _first_affected(self, line: int) -> int:
        """The first part to re-parse. An edit below a heading spares the part above, unless it may be front matter."""
        index = self.index_at(line)
        is_below_heading = line - self.starts[index] >= len(_heading_lines(self.parts[index].section))
        return index if is_below_heading and line > _FRONT_MATTER_LINES else max(index - 1, 0)

    def _with(self, first: int, last: int, sections: list[Section]) -> "Plan":
        """Replaces parts `first` up to `last`. Unchanged sections keep their parts, and so their caches."""
        reusable = {part.section.lines: part for part in self.parts[first:last]}
        parts = []
        for section in sections:
            old = reusable.pop(section.lines, None)
            same = old and old.section.blocks == section.blocks and old.section.headings == section.headings
            parts.append(old if old and same else _part(section, self.dialect))
        after = Plan(self.parts[:first] + tuple(parts) + self.parts[last:], self.dialect)
        if len(parts) == last - first:
            vars(after).update(self._carried_over(first, parts))
        return after

    def _carried_over(self, first: int, parts: list[Part]) -> dict[str, object]:
        """Cached properties for the plan in which `parts` replace as many old ones, without visiting every part."""
        last = first + len(parts)
        own = list(accumulate([part.size for part in parts], initial=self.starts[first]))
        by = own[-1] - self.starts[last]
        places, new = self._fork_parts.copy(), {part.fork: at for at, part in enumerate(parts, first) if part.fork}
        low, high = (bisect_left(self.forks, index, key=places.__getitem__) for index in (first, last))
        for fork in self.forks[low:high]:
            del places[fork]
        places.update(new)
        forks, below = self.forks.copy(), self.starts[last + 1 :]
        forks[low:high] = new
        starts = self.starts[:first] + own + ([start + by for start in below] if by else below)
        return {"starts": starts, "forks": forks, "_fork_parts": places}


def _heading_lines(section: Section) -> tuple[str, ...]:
    return section.lines[: section.headings[0].end] if section.headings else ()


def _common_length(old: list[str], new: list[str]) -> int:
    return next((index for index, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))
