"""Lists the plans under some folders through the index, so that one which is over is not read again."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.summary import Stage
from workdoc_lsp.memory.catalog import Catalog, Listing, descriptions, list_project, update_catalog
from workdoc_lsp.memory.finding_plans import STDIN, Finder, Found, is_folder, plan_at
from workdoc_lsp.memory.indexing import NotIndexedError, update_history
from workdoc_lsp.store.files import real_path
from workdoc_lsp.store.index import Index, with_index
from workdoc_lsp.store.markdown_files import OnProgress
from workdoc_lsp.store.project import Project, is_in_agents_folder
from workdoc_lsp.store.walk import lead_of


class Surveyed:
    """A plan that is read only if more is asked of it than its stage."""

    def __init__(self, path: Path, project: Project, stage: Stage, load: Callable[[], Found], name: str = "") -> None:
        self.path, self.project, self.stage, self._load = path, project, stage, load
        self.name = name
        """Its name in the index, if it has one."""

    @cached_property
    def found(self) -> Found:
        return self._load()

    @property
    def plan(self) -> Plan:
        return self.found.plan


def survey(
    finder: Finder, paths: Sequence[Path], read_stdin: Callable[[], str], on_progress: OnProgress
) -> list[Surveyed]:
    """Like `Finder.plans`."""
    plans: list[Surveyed] = []
    for path in paths or [Path()]:
        is_indexed = path != STDIN and is_folder(path)
        plans += _under(finder, path, on_progress) if is_indexed else map(_as_read, finder.plans([path], read_stdin))
    return list({each.path: each for each in plans}.values())


def _as_read(found: Found) -> Surveyed:
    return Surveyed(found.path, found.project, found.stage, lambda: found)


def _under(finder: Finder, folder: Path, on_progress: OnProgress) -> Iterator[Surveyed]:
    project, top = finder.announced(finder.projects.at(folder)), real_path(folder)
    if (
        not top.is_relative_to(project.root)
        or Path.home().is_relative_to(project.root)
        or is_in_agents_folder(top / "a")
    ):
        yield from map(_as_read, finder.plans([folder], str))  # Its plans may be of any project.
        return
    listing, skip = list_project(project, top, finder.fail), len(lead_of(top)) - len(lead_of(project.root))
    catalog = with_index(project.root, partial(_update, listing, on_progress))

    def load(name: str, path: Path) -> Found:
        found = Found(path, catalog.parsed[name], project) if name in catalog.parsed else plan_at(path, project)
        return finder.taken_up(found)

    for name, stage in catalog.stages.items():
        yield Surveyed(path := folder / name[skip:], project, stage, partial(load, name, path), name)
    for name in catalog.unreadable:  # To say why.
        yield from map(_as_read, finder.plans([folder / name[skip:]], str))
    for root in listing.inner_roots:
        yield from _under(finder, folder / root.relative_to(top), on_progress)


def _update(listing: Listing, on_progress: OnProgress, index: Index) -> Catalog:
    catalog = update_catalog(index, listing, on_progress)
    if listing.is_whole:
        with suppress(NotIndexedError):  # The list needs no history. The hooks do.
            update_history(index, listing, on_progress)
    return catalog


def described(plans: Sequence[Surveyed], describe: Callable[[Surveyed], Any]) -> dict[Surveyed, Any]:
    """What `describe` makes of each plan's text, as JSON. The index keeps it."""
    results = {each: describe(each) for each in plans if not each.name}
    for root in {each.project.root for each in plans if each.name}:
        own = {each.name: each for each in plans if each.name and each.project.root == root}
        makers = {name: partial(describe, each) for name, each in own.items()}
        results |= zip(own.values(), with_index(root, partial(descriptions, makers)), strict=True)
    return results
