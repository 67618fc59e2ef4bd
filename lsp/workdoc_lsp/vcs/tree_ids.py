"""Works out the id that git would give the tree of some files, without writing an object for each folder."""

import hashlib
import os
from collections import defaultdict

from workdoc_grammar.markdown.paths import folders_above
from workdoc_lsp.store.index import Index, fact, note_fact
from workdoc_lsp.vcs.snapshots import Files

_SHA256_DIGITS = 64


def remembered_tree_id(files: Files, index: Index) -> str:
    """The index keeps the last, since the code is more often asked about than changed."""
    key = hashlib.sha256(os.fsencode("\0".join([*files, *files.values()]))).hexdigest()
    known, _, tree = (fact(index, "tree") or "").partition(" ")
    if known != key:
        with index:
            note_fact(index, "tree", f"{key} {(tree := tree_id(files))}")
    return tree


def tree_id(files: Files) -> str:
    kind = "sha256" if len(next(iter(files.values()), "").partition(" ")[2]) == _SHA256_DIGITS else "sha1"
    # Each folder's entries, after the name by which git sorts them. That of a folder ends in a slash.
    folders: dict[bytes, list[tuple[bytes, bytes]]] = defaultdict(list, {b"": []})
    for name, state in zip(os.fsencode("\0".join(files)).split(b"\0"), files.values(), strict=False):
        folder, _, own = name.rpartition(b"/")
        folders[folder].append((own, b"%b%b\0%b" % (state[:7].encode(), own, bytes.fromhex(state[7:]))))
    for above in {above for each in folders for above in folders_above(os.fsdecode(each))}:
        folders.setdefault(os.fsencode(above[:-1]), [])
    for folder in sorted(folders, key=len, reverse=True):
        body = b"".join([entry for _, entry in sorted(folders[folder])])
        tree = hashlib.new(kind, b"tree %d\0%b" % (len(body), body), usedforsecurity=False)
        parent, _, own = folder.rpartition(b"/")
        folders[parent].append((own + b"/", b"40000 %b\0%b" % (own, tree.digest())))
    return tree.hexdigest()
