"""Matches the files that a plan lists as unchanged against the project's files."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from workdoc_grammar.markdown.paths import folders_above, paths_in
from workdoc_grammar.markdown.text import shorten
from workdoc_grammar.work.file_entries import FileEntry
from workdoc_grammar.work.globs import matches, spellings
from workdoc_grammar.work.record import Work
from workdoc_lsp.store.project import Project
from workdoc_lsp.vcs import git


class Protection:
    def __init__(self, work: Work, project: Project) -> None:
        self._project = project
        entries = [_from_root(entry, project.root) for entry in work.file_entries]
        self.entries = [entry for entry in entries if entry.is_protected]
        self._mentions = [entry for entry in entries if entry.is_mention]
        changing = [entry for entry in entries if entry.changes]
        # A file that is listed to change is an exception to a folder that is listed to stay.
        self._exceptions = _spelled([entry for entry in changing if entry.is_outright]) - _spelled(self.entries)
        self._planned = {name for entry in changing if not entry.is_aside for name in entry.names}
        self._planned |= {
            named.name for step in work.unskipped_steps for named in paths_in(f"{step.text} {step.row.more}")
        }

    def expects(self, name: str) -> bool:
        """Whether a list or a step says that it will change."""
        return any(is_planned_as(planned, name) for planned in self._planned)

    def forbids(self, name: str) -> bool:
        return name not in self._exceptions and any(entry.covers(name) for entry in self.entries)

    def doubts(self, plan_path: Path, changed: Sequence[str], ignored: Sequence[str]) -> Iterator[str]:
        """Each entry for which git's silence does not show that the file is as it was."""
        if not self.entries:
            return
        tracked = git.tracked_files(self._project.root)
        known = [*tracked, *changed, *ignored, self._project.name_of(plan_path)]
        others = [name for name in changed if name not in self._exceptions and not self.forbids(name)]
        homes = folders_above(self._project.name_of(plan_path))
        for entry in self.entries:
            lead = f"“{shorten(entry.names[0], 80)}” (line {entry.line + 1}) is listed as unchanged, but"
            if not entry.is_aside and (missing := _unmatched(entry, known)) is not None:
                yield f"{lead} {self._why_unmatched(missing, known)}"
            elif nearby := next((name for name in others if _is_meant_from(homes, entry, name)), None):
                yield (
                    f"{lead} it may mean {nearby}, which has changed. Undo that, or have the human start the name "
                    "with / for the project's root."
                )
        for name in (name for name in others if not self.expects(name)):
            if mention := next((entry for entry in self._mentions if entry.covers(name)), None):
                yield (
                    f"{name} has changed, and line {mention.line + 1} names it beside the unchanged files. Undo that, "
                    "or have the human list it as a file to change."
                )
        for name, is_looked_at in tracked.items():
            if not is_looked_at and self.forbids(name):
                yield (
                    f"{name} is listed as unchanged, but git is told not to look at it. Run `git update-index` on it "
                    "with --no-assume-unchanged, and with --no-skip-worktree."
                )

    def _why_unmatched(self, name: str, known: Sequence[str]) -> str:
        if below := next((path for path in known if matches(f"*/{name}", path)), None):
            return (
                f"names count from the project's root, and it matches only {below}. Have the human give the full path."
            )
        if name and self._project.has_file(name):
            return f"git sees no file at {name}. Have the human correct it, or move it to the invariants."
        return (
            f"no file that git sees matches {shorten(name, 80)}. Have the human correct it, in a code span and from "
            "the project's root, or move it to the invariants."
        )


def is_planned_as(planned: str, name: str) -> bool:
    return matches(planned, name) or ("/" not in planned and name.endswith(f"/{planned}"))


def _from_root(entry: FileEntry, root: Path) -> FileEntry:
    """Agents often write a file's whole path."""
    top = root.as_posix()
    return entry._replace(names=tuple(name[len(top) :] if name.startswith(f"{top}/") else name for name in entry.names))


def _spelled(entries: Sequence[FileEntry]) -> set[str]:
    return {each for entry in entries for name in entry.names for each in spellings(name)}


def _unmatched(entry: FileEntry, known: Sequence[str]) -> str | None:
    """In `{a,b}.py`, each of the two must be there."""
    if not any(map(entry.covers, known)):
        return entry.names[0]
    plain = [each for each in spellings(entry.names[0]) if "{" in entry.names[0] and "*" not in entry.names[0]]
    return next((each for each in plain if not any(matches(each, path) for path in known)), None)


def _is_meant_from(folders: Sequence[str], entry: FileEntry, path: str) -> bool:
    if entry.is_aside or entry.names[0].startswith("/"):
        return False
    return any(path.startswith(folder) and entry.covers(path.removeprefix(folder)) for folder in folders)
