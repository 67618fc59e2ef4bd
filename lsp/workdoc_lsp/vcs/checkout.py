"""`Checkout`: one look at a project's files and history, in which each answer is worked out once."""

from contextlib import suppress
from functools import cached_property, lru_cache, partial
from pathlib import Path

from workdoc_grammar.queries.detection import Place
from workdoc_grammar.queries.screening import plan_in
from workdoc_grammar.work.evidence import TREE_DIGITS
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.store.files import decode, read_text
from workdoc_lsp.store.index import with_index
from workdoc_lsp.store.markdown_files import MarkdownFiles
from workdoc_lsp.store.project import STATE_FOLDER, Project
from workdoc_lsp.store.state import Store
from workdoc_lsp.store.walk import MARKDOWN_SUFFIXES
from workdoc_lsp.vcs import git, snapshots
from workdoc_lsp.vcs.snapshots import Files, Snapshot
from workdoc_lsp.vcs.tree_ids import remembered_tree_id
from workdoc_lsp.vcs.trunk import Trunk, find_trunk, trunk_at

RECENT_DAYS = 14
_OBJECTS = "objects"


class Checkout:
    """A project as it is now. Make a new one to see later changes. Anything here may raise WorkspaceError."""

    def __init__(self, project: Project, *, runs_filters: bool = True) -> None:
        self.project, self.root, self.runs_filters = project, project.root, runs_filters
        self._at: dict[str, Files] = {}

    @cached_property
    def is_repository(self) -> bool:
        """False also for a project that the repository around it ignores."""
        if not any(map(git.is_checkout, (self.root, *self.root.parents))):
            return False
        is_below_top = git.run(self.root, "rev-parse", "--show-prefix").strip()
        return not is_below_top or git.git(self.root, "check-ignore", "--quiet", ".") is None

    @cached_property
    def head(self) -> str | None:
        return git.commit_named(self.root) if self.is_repository else None

    @cached_property
    def now(self) -> Snapshot:
        if self.is_repository:
            return snapshots.take_snapshot(self.root, self.head, runs_filters=self.runs_filters)
        return snapshots.take_loose_snapshot(self.root)

    @cached_property
    def trunk(self) -> Trunk | None:
        return find_trunk(self.root, self.head) if self.head else None

    @cached_property
    def recently_changed(self) -> set[str]:
        """By the commits of the last two weeks, under this name or an earlier one. A new name alone is no change."""
        options = ["--first-parent", "--diff-merges=first-parent", "-M100%", "--diff-filter=AMR", "--relative", "-z"]
        # A shallow clone's oldest commit only seems to add every file.
        options += ["--min-parents=1"] if git.is_shallow(self.root) else []
        log = ["log", f"--since={RECENT_DAYS}.days", "--reverse", "--format=", "--name-status"]
        fields, changed = iter(git.split(git.run(self.root, *log, *options, str(self.head), "--"))), set[str]()
        for status in fields:
            name = next(fields)
            renamed = next(fields) if status.lstrip().startswith("R") else None
            if not renamed or name in changed:
                changed.add(renamed or name)
        return changed

    @property
    def repositories(self) -> list[str]:
        """What leads from the root to the names of its own files, and to those of each submodule."""
        return ["", *(f"{name}/" for name in self.now.submodules)] if self.is_repository else []

    @cached_property
    def _at_head(self) -> tuple[str, Files]:
        """Every other commit is read by how it differs from this one."""
        head, known = str(self.head), self.now.at_head
        return head, snapshots.entries_at(self.root, head) if known is None else known

    def at(self, commit: str) -> Files:
        if not self.head:  # On a branch that has no commit yet.
            return snapshots.with_submodules(self.root, snapshots.entries_at(self.root, commit))
        if commit not in self._at:
            head, at_head = self._at_head
            entries = at_head if commit == head else snapshots.entries_beside(self.root, commit, head, at_head)
            self._at[commit] = snapshots.with_submodules(self.root, entries)
        return self._at[commit]

    @cached_property
    def plans(self) -> list[str]:
        names = [name for name in self.now.files if name.lower().endswith(MARKDOWN_SUFFIXES)]
        return with_index(self.root, lambda index: list(MarkdownFiles(index, self.project).plans_among(names)))

    @cached_property
    def code(self) -> Files:
        """All files but plans, which change whenever something is recorded."""
        files = dict(self.now.files)
        for name in self.plans:
            del files[name]
        return files

    @cached_property
    def tree(self) -> str:
        """Names the code in a run's record. Committing or cloning the same files does not change it."""
        return with_index(self.root, partial(remembered_tree_id, self.code))[:TREE_DIGITS]

    def is_plan(self, name: str) -> bool:
        path = self.root / name
        if not name.lower().endswith(MARKDOWN_SUFFIXES) or not self.project.holds(path):
            return False
        return _is_plan(path, self.project.place_of(path), self.now.files.get(name))

    def text_of(self, name: str) -> str:
        return read_text(self.root / name)

    @property
    def objects(self) -> Path:
        """Our own folder of git objects, which may not be there."""
        return self.root / STATE_FOLDER / _OBJECTS

    def writable_objects(self) -> Path:
        return Store(self.root / STATE_FOLDER, "").subfolder(_OBJECTS)

    def keep(self) -> str:
        """Stores the snapshot in `.workdoc/`, and gives the id of its tree."""
        return snapshots.write_tree(self.now.files, self.writable_objects())

    def kept(self, tree: str) -> Files | None:
        return snapshots.read_tree(tree, self.objects)


class CommittedCheckout(Checkout):
    """A project as one commit has it, on a branch that is to be merged into `base`."""

    def __init__(self, project: Project, commit: str, base: str) -> None:
        super().__init__(project)
        self.is_repository, self.head, self.trunk = True, commit, trunk_at(project.root, commit, base)
        self._at_head = commit, snapshots.entries_at(project.root, commit)
        self.now = Snapshot(self.at(commit), self.at(commit), [])
        self._on_disk = Checkout(project)

    def text_of(self, name: str) -> str:
        return decode(self.root / name, git.run(self.root, "cat-file", "blob", self.now.files[name].partition(" ")[2]))

    @cached_property
    def plans(self) -> list[str]:
        return list(filter(self.is_plan, self.now.files))

    def is_plan(self, name: str) -> bool:
        if not name.lower().endswith(MARKDOWN_SUFFIXES) or name not in self.now.files:
            return False
        if self._on_disk.now.files.get(name) == self.now.files[name]:  # Much quicker to read.
            return self._on_disk.is_plan(name)
        with suppress(WorkspaceError):
            return plan_in(self.text_of(name), self.project.place_of(self.root / name)) is not None
        return False


@lru_cache(maxsize=8192)
def _is_plan(path: Path, place: Place, _content: str | None) -> bool:
    try:
        return plan_in(read_text(path), place) is not None
    except WorkspaceError:
        return False
