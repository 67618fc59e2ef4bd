"""Brings the index up to the plans under a folder, and reads only those that have changed."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from workdoc_grammar.dialects.tools import GENERIC, TOOLS
from workdoc_grammar.plan import Plan, parse
from workdoc_grammar.queries.decided import Decided, decided
from workdoc_grammar.queries.screening import plan_in
from workdoc_grammar.queries.summary import Stage, Summary, stage_of, summary_of
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.store.files import read_text
from workdoc_lsp.store.index import Index, is_storable, note_fact
from workdoc_lsp.store.markdown_files import MarkdownFiles, OnProgress
from workdoc_lsp.store.project import Project
from workdoc_lsp.store.walk import MARKDOWN_SUFFIXES, Folder, Ignores, lead_of

_NOTES = {tool.notes for tool in TOOLS if tool.notes}


class Listing(NamedTuple):
    """What a walk has found of one project. Names count from its root."""

    project: Project
    folders: list[Folder]
    markdown: list[str]
    inner_roots: list[Path]
    """The projects inside it, which were not entered."""
    is_whole: bool


class Catalog(NamedTuple):
    """The plans of a listing."""

    stages: dict[str, Stage]
    parsed: dict[str, Plan]
    """Those that had to be read."""
    unreadable: list[str]


def list_project(project: Project, top: Path, on_error: Callable[[WorkspaceError], None] = lambda _: None) -> Listing:
    ignores, skip = Ignores(project.root, on_error, spares_plans=True), len(lead_of(project.root))
    folders, inner_roots = [], []
    for folder in ignores.walk(top, enters_projects=False):
        if folder.is_root and folder.lead != lead_of(top):
            inner_roots.append(Path(folder.lead))
        else:
            folders.append(folder)
    names = [folder.lead[skip:] + name for folder in folders for name in ignores.names_in(folder, MARKDOWN_SUFFIXES)]
    return Listing(project, folders, names, inner_roots, top == project.root)


def update_catalog(index: Index, listing: Listing, on_progress: OnProgress = lambda *_: None) -> Catalog:
    files = MarkdownFiles(index, listing.project, on_progress)
    names = files.plans_among(listing.markdown)
    folders = {name.rpartition("/")[0] for name in names}
    notes = [name for name in files.contents.keys() - names if name.rpartition("/")[2] in _NOTES]
    notes = [name for name in notes if name.rpartition("/")[0] in folders]
    known = {name: (content, stage) for name, content, stage in index.execute("SELECT name, content, stage FROM plans")}
    due = [name for name in [*names, *notes] if known.get(name, [None])[0] != files.contents[name]]
    read = {}
    for count, name in enumerate(due):
        on_progress(count, len(due))
        if plan := files.parsed.get(name) or _read(listing.project, name, is_note=name in notes):
            summary = summary_of(plan, name)
            summary = summary._replace(work=name.rpartition("/")[0] + "/") if name in notes else summary
            read[name] = stage_of(plan), summary, decided(plan, name)
            files.parsed[name] = plan
    gone = known.keys() - {*names, *notes} if listing.is_whole else set()
    if read or gone:
        with index:
            for name in filter(is_storable, [*gone, *read]):
                if name not in read or not _says_the_same(index, name, *read[name][1:]):
                    note_fact(index, "shaped", None)
                _forget(index, name)
                if name in read:
                    _add(index, name, files.contents[name], *read[name])
    stages = {
        name: read[name][0] if name in read else known[name][1] for name in names if name in read or name not in due
    }
    return Catalog(stages, files.parsed, files.unreadable)


def _read(project: Project, name: str, *, is_note: bool) -> Plan | None:
    with suppress(WorkspaceError):
        text = read_text(project.root / name)
        return parse(text).in_dialect(GENERIC) if is_note else plan_in(text, project.place_of(project.root / name))
    return None


def _says_the_same(index: Index, name: str, summary: Summary, decisions: list[Decided]) -> bool:
    """As it does after each step of its work."""
    query = "SELECT summary FROM plans WHERE name = ?1 UNION ALL SELECT decision FROM decisions WHERE plan = ?1"
    return [text for (text,) in index.execute(query, (name,))] == list(map(json.dumps, [summary, *decisions]))


def _forget(index: Index, name: str) -> None:
    index.execute("DELETE FROM words WHERE rowid IN (SELECT id FROM decisions WHERE plan = ?)", (name,))
    index.execute("DELETE FROM decisions WHERE plan = ?", (name,))
    index.execute("DELETE FROM plans WHERE name = ?", (name,))


def _add(index: Index, name: str, content: str, stage: Stage, summary: Summary, decisions: list[Decided]) -> None:
    index.execute("INSERT INTO plans VALUES (?, ?, ?, ?, NULL)", (name, content, stage, json.dumps(summary)))
    for each in decisions if summary.authority != "rejected" else ():
        row = index.execute("INSERT INTO decisions VALUES (NULL, ?, ?)", (name, json.dumps(each))).lastrowid
        words = (row, f"{each.text} {each.words}", " ".join([summary.title, *each.turned_down]))
        index.execute("INSERT INTO words (rowid, own, around) VALUES (?, ?, ?)", words)


def summaries(index: Index) -> dict[str, Summary]:
    return {name: Summary(*json.loads(summary)) for name, summary in index.execute("SELECT name, summary FROM plans")}


def decisions_where(index: Index, condition: str, *values: object) -> dict[int, tuple[str, Decided]]:
    """By id, each with its plan's name."""
    rows = index.execute(f"SELECT id, plan, decision FROM decisions WHERE {condition}", values)
    return {row: (plan, Decided(*json.loads(decision))) for row, plan, decision in rows}


def descriptions(makers: Mapping[str, Callable[[], Any]], index: Index) -> list[Any]:
    """For each plan, a JSON value that depends on its text alone, and is kept for as long as that stays."""
    rows = {row[0]: row for row in index.execute("SELECT name, content, description FROM plans")}
    made = {name: json.dumps(make()) for name, make in makers.items() if name not in rows or not rows[name][2]}
    with index:
        changes = [(text, name, rows[name][1]) for name, text in made.items() if name in rows]
        index.executemany("UPDATE plans SET description = ? WHERE name = ? AND content = ?", changes)
    return [json.loads(made.get(name) or rows[name][2]) for name in makers]
