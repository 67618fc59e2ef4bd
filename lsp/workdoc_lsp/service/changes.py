"""What differs from the plan that the person last judged."""

from typing import NamedTuple

from workdoc_grammar.markdown.wording import wording
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.changes import Asker, Difference, differences
from workdoc_lsp.errors import RequestError
from workdoc_lsp.service.plans import Found
from workdoc_lsp.workspace.files import real_path
from workdoc_lsp.workspace.git import commit_named
from workdoc_lsp.workspace.history import History
from workdoc_lsp.workspace.state import identity


class Changes(NamedTuple):
    since: str | None
    """In words. None where there is no earlier text."""
    found: list[tuple[Difference, Asker | None]]


def find_changes(found: Found, since: str | None = None) -> Changes:
    """`since` is `verdict`, `pass` or a name that git knows. The default is the first of those two that there is."""
    history = History(identity(found.path), found.plan, may_use_git=True)
    name, earlier = earlier_text(found, history, since)
    if not earlier:
        return Changes(None, [])
    askers = history.askers()
    return Changes(name, [(each, askers.get(each.key)) for each in changes_between(earlier, found.plan)])


def changes_between(earlier: Plan, plan: Plan) -> list[Difference]:
    return [each for each in differences(earlier, plan) if not _became_comment(each, plan)]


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


def _became_comment(difference: Difference, plan: Plan) -> bool:
    """A remark that was moved into a thread has not gone."""
    said = {wording(words) for comment in plan.comments for words in comment.words}
    changed = [words for words in difference.words if words.kind != "same"]
    return bool(changed) and all(words.kind == "removed" and wording(words.text) in said for words in changed)


def earlier_text(found: Found, history: History, since: str | None) -> tuple[str, Plan | None]:
    approvals = found.plan.work.approvals
    if since == "verdict" or (since is None and approvals):
        names = {"approved": "the approval", "changes": "the request for changes", "rejected": "the rejection"}
        return names[approvals[-1].verdict] if approvals else "", history.judged
    if since in (None, "pass"):
        if before := history.at("before-pass"):
            return "the start of the last pass", before
        return "the last commit", history.in_git("HEAD")
    assert since is not None
    if not commit_named(real_path(found.path).parent, since):
        raise RequestError(f"--since {since}: git knows no such commit. Give verdict, pass or a commit.")
    return since, history.in_git(since)
