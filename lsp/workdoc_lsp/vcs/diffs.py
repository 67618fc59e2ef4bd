"""Has git compare two states of some files. Their contents come from the repository, and from copies that we keep."""

import os
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import groupby
from pathlib import Path
from typing import Literal, NamedTuple

from workdoc_lsp.vcs import git, snapshots
from workdoc_lsp.vcs.checkout import Checkout
from workdoc_lsp.vcs.snapshots import Files

MOST_BYTES = 1_000_000
STATE = re.compile(r"\d{6} [0-9a-f]{40,64}")
"""A file's mode and the id of its contents."""
Status = Literal["added", "changed", "deleted", "renamed"]
_STATUSES: dict[str, Status] = {"A": "added", "D": "deleted", "R": "renamed"}
_HUNK = re.compile(r"@@ -(\d+)\S* \+(\d+)")


class DiffLine(NamedTuple):
    """A line of a hunk, with its number on each side. Where it is not on one, that is the next line's."""

    sign: str
    """`+`, `-`, a space, or `@` for the start of a hunk."""
    old: int
    new: int
    text: str


class FileDiff(NamedTuple):
    """How one file differs."""

    path: str
    status: Status
    old_path: str | None = None
    """Where it was, if it is renamed."""
    patch: str = ""
    """Its hunks, from the first `@@`."""
    note: str = ""
    """Why there are no hunks."""
    before: str | None = None
    """Its `STATE` on each side. None where it is not there."""
    after: str | None = None

    def count(self, sign: Literal["+", "-"]) -> int:
        return self.patch.count(f"\n{sign}")

    def lines(self) -> Iterator[DiffLine]:
        old = new = 0
        for line in (each.removesuffix("\r") for each in self.patch.split("\n")[:-1]):
            if hunk := _HUNK.match(line):
                old, new = (max(int(number), 1) for number in hunk.groups())
                yield DiffLine("@", old, new, line)
            elif (sign := line[:1] or " ") != "\\":
                yield DiffLine(sign, old, new, line[1:])
                old, new = old + (sign != "+"), new + (sign != "-")


def keep_contents(checkout: Checkout, names: Collection[str], objects: Path) -> None:
    """Copies those files as they are now, unless they are gone or too large to show."""
    left = {
        name for name in names if name in checkout.now.files and (checkout.root / name).lstat().st_size <= MOST_BYTES
    }
    for lead in sorted(checkout.repositories, reverse=True):  # A submodule comes before the repository around it.
        if inside := {name for name in left if name.startswith(lead)}:
            own = (name.removeprefix(lead) for name in inside)
            snapshots.copy_contents(checkout.root / lead, own, objects, runs_filters=checkout.runs_filters)
            left -= inside


def compare(checkout: Checkout, before: Files, after: Files) -> list[FileDiff]:
    """Nothing is written to the project."""
    if not (known := _compared(checkout.root, frozenset(before.items()), frozenset(after.items()))):
        files = _compare(checkout, before, after)
        known[:] = [
            each._replace(before=before.get(each.old_path or each.path), after=after.get(each.path)) for each in files
        ]
    return list(known)


@lru_cache(maxsize=128)
def _compared(*_: object) -> list[FileDiff]:
    """Room for one result. A view asks every few seconds, and most steps are as they were."""
    return []


def _compare(checkout: Checkout, before: Files, after: Files) -> list[FileDiff]:
    if not (names := snapshots.differing(before, after)):
        return []
    states = [(name, files[name]) for files in (before, after) for name in names if name in files]
    with _contents(checkout, states) as (private, objects, readable):
        shown = {name for name in names if all(each[name] in readable for each in (before, after) if name in each)}
        sides = ({name: state for name, state in files.items() if name in shown} for files in (before, after))
        trees = [snapshots.write_tree(files, objects, _id(states[0][1])) for files in sides]
        listing, patches = (private("diff-tree", "-r", "-M", form, *trees) for form in ("-z", "-p"))
    unread = [_unread(checkout, name, before, after) for name in names if name not in shown]
    return sorted([*_diffs(git.split(listing), patches.decode(errors="replace")), *unread])


def texts_of(checkout: Checkout, states: Sequence[tuple[str, str]]) -> list[str | None]:
    """For each file's name and `STATE`. None if that text is too large, or no longer to be had."""
    texts = [_text(checkout.root, state) for _, state in states]
    if not all(texts):
        with _contents(checkout, states) as (private, _, readable):
            for (_, state), text in zip(states, texts, strict=True):
                if state in readable:
                    text[:] = [private("cat-file", "blob", _id(state)).decode("utf-8-sig", "replace")]
    return [text[0] if text else None for text in texts]


@lru_cache(maxsize=256)
def _text(*_: object) -> list[str]:
    """Room for one text. The person may comment on what they were shown after the file has moved on."""
    return []


@contextmanager
def _contents(
    checkout: Checkout, states: Sequence[tuple[str, str]]
) -> Iterator[tuple[Callable[..., bytes], Path, set[str]]]:
    """Git in a scratch repository that has these files; its folder of objects; and the states that it can show."""
    with git.empty_repository() as scratch:
        objects = scratch / "objects"
        keep_contents(checkout, [name for name, state in states if checkout.now.files.get(name) == state], objects)
        others = {"GIT_ALTERNATE_OBJECT_DIRECTORIES": os.pathsep.join(_object_folders(checkout))}
        private = partial(snapshots.in_scratch(scratch, None, _id(states[0][1])), variables=others)
        ids = "\n".join(_id(state) for _, state in states).encode()
        sizes = private("cat-file", "--batch-check=%(objectsize)", stdin=ids).splitlines()
        sized = zip(states, sizes, strict=True)
        yield private, objects, {state for (_, state), size in sized if size.isdigit() and int(size) <= MOST_BYTES}


def _id(state: str) -> str:
    return state.partition(" ")[2]


def _object_folders(checkout: Checkout) -> Iterator[str]:
    """Each in quotes, since a path may hold the separator."""
    folders = [checkout.objects] if checkout.objects.is_dir() and not checkout.objects.is_symlink() else []
    for root in (checkout.root / lead for lead in checkout.repositories):
        folders.append(root / os.fsdecode(git.run(root, "rev-parse", "--git-path", "objects")).rstrip("\n"))
    return ('"' + re.sub(r'["\\]', r"\\\g<0>", str(folder)) + '"' for folder in folders)


def _diffs(listing: list[str], patches: str) -> Iterator[FileDiff]:
    """A file that becomes a link has two patches, under one header."""
    pieces = re.split(r"^(?=diff --git )", patches, flags=re.M)[1:]
    fields = iter(listing)
    for facts, (_, own) in zip(fields, groupby(pieces, lambda piece: piece.partition("\n")[0]), strict=True):
        status = _STATUSES.get(facts.split()[-1][0], "changed")
        old_path, path, texts = next(fields) if status == "renamed" else None, next(fields), list(own)
        patch = "".join("".join(text.partition("\n@@")[1:])[1:] for text in texts)
        notes = {"\nBinary files ": "binary", "\nnew mode ": "only its mode changed"}
        note = "" if patch else next((note for sign, note in notes.items() if sign in texts[0]), "")
        yield FileDiff(path, status, old_path, patch, note)


def _unread(checkout: Checkout, name: str, before: Files, after: Files) -> FileDiff:
    status: Status = "added" if name not in before else "changed" if name in after else "deleted"
    return FileDiff(
        name, status, note="too large to show" if checkout.is_repository else "not in git, so it has no diff"
    )
