"""Keeps the index up to the project's history: which files each commit changed, and how they were renamed."""

from collections.abc import Iterable
from pathlib import Path

from workdoc_lsp.store.index import Index, fact, is_storable, note_fact
from workdoc_lsp.store.markdown_files import OnProgress
from workdoc_lsp.store.walk import MARKDOWN_SUFFIXES
from workdoc_lsp.vcs.git import git, shallow_edges
from workdoc_lsp.vcs.log import Commit, commits_between, read_commits

MOST_COMMITS = 5000
MOST_FILES_OF_ONE_WORK = 150
"""A commit that changes more is an import, a reformatting or a move."""
_AT_ONCE = 100


def update_commits(index: Index, root: Path, on_progress: OnProgress) -> None:
    old, head = fact(index, "head"), git(root, "rev-parse", "--verify", "--quiet", "HEAD")
    is_as_deep = fact(index, "edges") == (edges := " ".join(shallow_edges(root)))
    if not head or (head == old and is_as_deep):
        return
    left = commits_between(root, head, old, MOST_COMMITS) if old and is_as_deep else None
    new, commits = commits_between(root, None if left is None else old, head, MOST_COMMITS) or [], list[Commit]()
    for start in range(0, len(new), _AT_ONCE):
        on_progress(start, len(new))
        commits += read_commits(root, new[start : start + _AT_ONCE])
    with index:
        note_fact(index, "shaped", None)  # First, since that takes the lock.
        if fact(index, "head") != old:
            return  # Another process was quicker.
        note_fact(index, "head", head)
        note_fact(index, "edges", edges)
        if left is None:
            index.execute("DELETE FROM commits")
        index.executemany("DELETE FROM commits WHERE id = ?", [(each,) for each in [*(left or []), *new]])
        index.execute("DELETE FROM changes WHERE place NOT IN (SELECT place FROM commits)")
        for commit in commits:
            _add(index, commit)


def _add(index: Index, commit: Commit) -> None:
    size = sum(each.status != "R" for each in commit.changes)
    place = index.execute("INSERT INTO commits VALUES (NULL, ?, ?, ?)", (commit.id, size, commit.is_root)).lastrowid
    kept = (
        (place, *each)
        for each in commit.changes
        if size <= MOST_FILES_OF_ONE_WORK or each.old_name or each.name.lower().endswith(MARKDOWN_SUFFIXES)
        if is_storable(f"{each.name}{each.old_name}")
    )
    index.executemany("INSERT INTO changes VALUES (?, ?, ?, ?)", kept)


class Renames:
    """Follows a file's name through the history. A *place* is a commit's position in it."""

    def __init__(self, index: Index) -> None:
        self._moves: dict[str, list[tuple[int, str]]] = {}
        query = "SELECT place, old_name, name FROM changes WHERE old_name IS NOT NULL ORDER BY place"
        for place, old_name, name in index.execute(query):
            self._moves.setdefault(old_name, []).append((place, name))

    def now(self, name: str, place: int) -> str:
        """What the file is called that had this name after the commit at `place`."""
        while move := next((each for each in self._moves.get(name, ()) if each[0] > place), None):
            place, name = move
        return name

    def names_of(self, names: Iterable[str]) -> set[str]:
        """With every name that may once have been theirs."""
        wanted = set(names)
        earlier = (old for old, moves in self._moves.items() if any(self.now(new, at) in wanted for at, new in moves))
        return {*wanted, *earlier}


def changes_of(index: Index, renames: Renames, names: Iterable[str]) -> dict[str, dict[int, str]]:
    """For each file, by its present name, the status that each commit gave it. Mere renames are left out."""
    found: dict[str, dict[int, str]] = {name: {} for name in names}
    for name in filter(is_storable, renames.names_of(found)):
        for place, status in index.execute("SELECT place, status FROM changes WHERE name = ?", (name,)):
            if status != "R" and (now := renames.now(name, place)) in found:
                found[now][place] = status
    return found
