"""Has git compare two states of some files. Their contents come from the repository, and from copies that we keep."""

import os
import re
from collections.abc import Collection, Iterator
from itertools import groupby
from pathlib import Path
from typing import Literal, NamedTuple

from workdoc_lsp.vcs import git, snapshots
from workdoc_lsp.vcs.checkout import Checkout
from workdoc_lsp.vcs.snapshots import Files

MOST_BYTES = 1_000_000
Status = Literal["added", "changed", "deleted", "renamed"]
_STATUSES: dict[str, Status] = {"A": "added", "D": "deleted", "R": "renamed"}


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

    def count(self, sign: Literal["+", "-"]) -> int:
        return self.patch.count(f"\n{sign}")


def keep_contents(checkout: Checkout, names: Collection[str], objects: Path) -> None:
    """Copies those files as they are now, unless they are gone or too large to show."""
    left = {
        name for name in names if name in checkout.now.files and (checkout.root / name).lstat().st_size <= MOST_BYTES
    }
    for lead in sorted(checkout.repositories, reverse=True):  # A submodule comes before the repository around it.
        if inside := {name for name in left if name.startswith(lead)}:
            snapshots.copy_contents(checkout.root / lead, (name.removeprefix(lead) for name in inside), objects)
            left -= inside


def compare(checkout: Checkout, before: Files, after: Files) -> list[FileDiff]:
    """Nothing is written to the project."""
    if not (names := snapshots.differing(before, after)):
        return []
    with git.empty_repository() as scratch:
        objects = scratch / "objects"
        keep_contents(checkout, [name for name in names if after.get(name) == checkout.now.files.get(name)], objects)
        ids = sorted({_id(files[name]) for files in (before, after) for name in names if name in files})
        private = snapshots.in_scratch(scratch, None, ids[0])
        others = {"GIT_ALTERNATE_OBJECT_DIRECTORIES": os.pathsep.join(_object_folders(checkout))}
        sizes = private("cat-file", "--batch-check=%(objectsize)", stdin="\n".join(ids).encode(), variables=others)
        readable = {
            each
            for each, size in zip(ids, sizes.splitlines(), strict=True)
            if size.isdigit() and int(size) <= MOST_BYTES
        }
        shown = {name for name in names if all(_id(each[name]) in readable for each in (before, after) if name in each)}
        sides = ({name: state for name, state in files.items() if name in shown} for files in (before, after))
        trees = [snapshots.write_tree(files, objects, ids[0]) for files in sides]
        listing, patches = (private("diff-tree", "-r", "-M", form, *trees, variables=others) for form in ("-z", "-p"))
    unread = [_unread(checkout, name, before, after) for name in names if name not in shown]
    return sorted([*_diffs(git.split(listing), patches.decode(errors="replace")), *unread])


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
