"""Asks git who last changed the lines of a file, and in which commit."""

import os
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from workdoc_lsp.vcs.git import git, shallow_edges

_ENTRY = re.compile(
    r"^(\w{40,64}) \d+ (\d+).*\nauthor (.*)\nauthor-mail .*\nauthor-time (-?\d+)\nauthor-tz ([+-])(\d\d)(\d\d)$", re.M
)


class Blame(NamedTuple):
    """The last change of one line. It has no author or date if it lies beyond a shallow clone's history."""

    commit: str
    author: str
    date: str


def blame(path: Path, line: int | None = None, text: str | None = None) -> dict[int, Blame]:
    """By line, from 0, for the committed lines of the file, or of a newer `text` of it. Spacing makes no change."""
    options = ["--line-porcelain", "-w", "--no-textconv", *([] if line is None else [f"-L{line + 1},+1"])]
    options += [] if text is None else ["--contents", "-"]
    options += ["--ignore-revs-file=", *_ignored_revisions(path)]
    output = git(path.parent, "blame", *options, "--", path.name, stdin=(text or "").encode(errors="replace"))
    found, edges = {}, shallow_edges(path.parent) if output and "\nboundary\n" in output else []
    for commit, number, author, seconds, sign, hours, minutes in _ENTRY.findall(output or ""):
        if commit in edges:
            found[int(number) - 1] = Blame(commit, "", "")
        elif commit.strip("0"):
            time = datetime.fromtimestamp(int(seconds), UTC) + timedelta(
                hours=int(sign + hours), minutes=int(sign + minutes)
            )
            found[int(number) - 1] = Blame(commit, author, time.date().isoformat())
    return found


def _ignored_revisions(path: Path) -> list[str]:
    """The usual file that lists reformatting commits. Git fails if a setting names one that is missing."""
    files = (
        folder / ".git-blame-ignore-revs" for folder in path.absolute().parents if os.path.lexists(folder / ".git")
    )
    return [f"--ignore-revs-file={file}" for file in list(files)[:1] if file.is_file()]
