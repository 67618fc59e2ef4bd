"""Finds what changed in a plan since a verdict, a pass or a commit, for `workdoc changes`."""

from typing import NamedTuple

from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.changes import Asker, Difference
from workdoc_lsp.errors import RequestError
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.memory.history import History
from workdoc_lsp.memory.revisions import changes_between, revisions
from workdoc_lsp.store.files import real_path
from workdoc_lsp.store.state import identity
from workdoc_lsp.vcs.git import commit_named


class Changes(NamedTuple):
    """The differences from an earlier version, each with what it was made for."""

    since: str | None
    """Names the earlier version in words. None if there is none."""
    found: list[tuple[Difference, Asker | None]]


def find_changes(found: Found, since: str | None = None) -> Changes:
    """`since` is `verdict`, `pass` or a name that git knows. By default it is the verdict, or else the draft."""
    history = History(identity(found.path), found.plan, may_use_git=True)
    name, earlier = earlier_text(found, history, since)
    if not earlier:
        return Changes(None, [])
    askers, compare = history.askers(), revisions if since in (None, "verdict") else changes_between
    return Changes(name, [(each, askers.get(each.key)) for each in compare(earlier, found.plan)])


def describe_change(difference: Difference, asker: Asker | None) -> dict[str, object]:
    return {
        "kind": difference.kind,
        "line": difference.line + 1,
        "heading": difference.block.heading,
        "old": difference.old and difference.old.text,
        "new": difference.new and difference.new.text,
        "words": [words._asdict() for words in difference.words],
        "for": asker and asker._asdict(),
    }


def earlier_text(found: Found, history: History, since: str | None) -> tuple[str, Plan | None]:
    approvals = found.plan.work.approvals
    if since == "verdict" or (since is None and approvals):
        names = {"approved": "the approval", "changes": "the request for changes", "rejected": "the rejection"}
        return names[approvals[-1].verdict] if approvals else "", history.judged
    if since is None and (draft := history.draft):
        return "the draft", draft
    if since in (None, "pass"):
        if before := history.at("before-pass"):
            return "the start of the last pass", before
        return "the last commit", history.in_git("HEAD")
    assert since is not None
    if not commit_named(real_path(found.path).parent, since):
        raise RequestError(f"--since {since}: git knows no such commit. Give verdict, pass or a commit.")
    return since, history.in_git(since)
