"""Defines `Verify`, one check of a step or of the whole plan, and reads the command that it may hold."""

import re
from typing import NamedTuple

from workdoc_grammar.layout.passages import Passage
from workdoc_grammar.layout.rows import Row
from workdoc_grammar.markdown.inline import CODE_SPAN
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import bare, digest, shorten

MUST_FAIL = pattern(r"[\W_]*fail(?:s|ure)?\b", re.I)
"""Matches what follows `Expected:`."""
_SHELL_FENCE = pattern(r"\s*[`~]+\s*(?:sh|bash|zsh|shell|console|terminal)?\s*$", re.I)
_INDENT = pattern(r"^[ \t]+", re.M)
_BEFORE_COMMAND = pattern(r"(?:[*_]{0,2}(?:run|execute):?[*_]{0,2}:? )?", re.I)
_AFTER_COMMAND = pattern(r"(?: (?:passes|succeeds))?\.?", re.I)


class Verify(NamedTuple):
    """One check: a command, or a description of what someone must look at."""

    text: str
    line: int
    command: str | None = None
    must_fail: bool = False
    """It is a test that is written first, and proves its step by failing."""

    @property
    def name(self) -> str:
        """One line that tells it from other checks. A run's record quotes it."""
        if not self.command or "\n" not in self.command:
            return self.command or self.text
        lines = self.command.splitlines()
        first = next((line for line in lines if not line.startswith("#")), lines[0])
        return f"{shorten(first.replace('`', ''), 60)} … ({len(lines)} lines, {digest(self.as_signed)})"

    @property
    def as_signed(self) -> str:
        """The command. markdownlint makes spaces of the tabs that indent it, which only a here-document minds."""
        command = self.command or ""
        return command if "<<" in command else _INDENT.sub(lambda found: " " * len(found[0]), command)

    def is_same_command(self, other: "Verify") -> bool:
        return (self.command, self.must_fail) == (other.command, other.must_fail)


def check_in(text: str, line: int) -> Verify:
    """It is a command only if no words beside the code say what else to look for."""
    lead = _BEFORE_COMMAND.match(text)
    span = CODE_SPAN.match(text, lead.end() if lead else 0)
    return Verify(
        text, line, (span[2].strip() or None) if span and _AFTER_COMMAND.fullmatch(text, span.end()) else None
    )


def check_in_fence(row: Row, rows: Passage) -> Verify | None:
    """A fence of shell is one command, since a line may rely on those above it. None for any other block."""
    opener, *lines = (bare(rows.source(line)) for line in range(row.line, row.end))
    if not row.code or not _SHELL_FENCE.match(opener):
        return None
    margin = len(opener) - len(opener.lstrip())
    lines = [line[margin:].rstrip() if line[:margin].isspace() else line.rstrip() for line in lines[:-1]]
    if any(line.startswith("$ ") for line in lines):  # The other lines are output.
        pairs = zip(lines, ["", *lines], strict=False)
        lines = [line.removeprefix("$ ") for line, above in pairs if line.startswith("$ ") or above.endswith("\\")]
    if all(line.lstrip()[:1] in ("", "#") for line in lines):
        return None
    return Verify(row.code, row.line, "\n".join(lines).strip())
