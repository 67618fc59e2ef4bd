"""Works out where a plan's work begins, and which files were already changed then."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from workdoc_grammar.markdown.paths import folders_above
from workdoc_grammar.markdown.text import digest
from workdoc_grammar.plan import Plan, parse
from workdoc_grammar.queries.approval import step_names
from workdoc_grammar.queries.terms import terms_of
from workdoc_grammar.work.start import GONE, Start
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.gate.protection import Protection
from workdoc_lsp.vcs import git
from workdoc_lsp.vcs.checkout import Checkout
from workdoc_lsp.vcs.snapshots import Files, differing

_MOST_NAMED_ONE_BY_ONE = 10
_MOST_COMMITS = 50


def has_begun(plan: Plan) -> bool:
    return any(step.state in ("in_progress", "done") for step in plan.work.steps)


def is_about_files(plan: Plan) -> bool:
    terms = terms_of(plan)
    return bool(terms.protected or terms.scope)


def start_to_sign(plan: Plan, path: Path | None, checkout: Checkout) -> Start | None:
    """The plan's own record, for as long as that can be used. So approving again forgives nothing."""
    kept = plan.work.start
    with suppress(WorkspaceError):  # The gate will ask, and say why.
        if kept and (usable_start(kept, plan, path, checkout) or git.is_shallow(checkout.root)):
            return kept
        done = tuple(name for name, step in step_names(plan).items() if step.state == "done")
        if checkout.head:
            return Start(checkout.head, None, done, _already_changed(plan, checkout, checkout.head))
        return Start(None, checkout.keep(), done) if is_about_files(plan) else None
    return kept


def start_of_first_step(plan: Plan, path: Path, checkout: Checkout, *, is_over: bool) -> Start | None:
    """`plan` is as it was before that step moved. If the step `is_over`, any change so far may be its work."""
    with suppress(WorkspaceError):
        if checkout.head and (is_over or has_begun(plan)):
            return Start(commit_before_work(path, plan, checkout))
        if checkout.head:
            return Start(checkout.head, changed=_already_changed(plan, checkout, checkout.head))
    return None


def commit_before_work(path: Path, plan: Plan, checkout: Checkout) -> str | None:
    """For a plan with no record of it: the commit that last changed the plan with no step begun, or lacks it."""
    if not checkout.project.holds(path.parent):
        return checkout.head
    root, base, was_away = checkout.root, checkout.head, False
    log = ("log", f"-{_MOST_COMMITS}", "--follow", "--format=%x00%h", "--name-only", "-z", str(checkout.head))
    entries = git.split(git.run(root, *log, "--", f":(literal){_committed_name(path, plan, checkout)}"))
    for commit, name in zip(entries[::2], entries[1::2], strict=False):
        if (text := git.git(root, "show", f"{commit}:{name.lstrip()}")) is None:
            was_away = True  # What had its name before may be this plan, or another.
        elif was_away and not _is_version_of(plan, text):
            break
        elif has_begun(then := parse(text).in_dialect(plan.dialect)) or then.work.start:
            base = git.commit_named(root, f"{commit}^") or commit
        else:
            return commit
    return base


def _committed_name(path: Path, plan: Plan, checkout: Checkout) -> str:
    """Git follows a rename only once it is committed. Until then, the plan is a file that is gone."""
    own, committed = checkout.project.name_of(path), checkout.at(checkout.head) if checkout.head else {}
    for name in () if own in committed else sorted(committed.keys() - checkout.now.files.keys()):
        if name.endswith(path.suffix) and _is_version_of(plan, git.git(checkout.root, "show", f"HEAD:./{name}") or ""):
            return name
    return own


def _is_version_of(plan: Plan, text: str) -> bool:
    other = parse(text).in_dialect(plan.dialect)
    shared = {step.text for step in other.work.steps} & {step.text for step in plan.work.steps}
    return other.title == plan.title and bool(shared)


def usable_start(start: Start, plan: Plan, path: Path | None, checkout: Checkout) -> Start | None:
    """A clone lacks a commit that was rebased or squashed away. History then says where the work began, if it can."""
    if files_at(start, checkout) is not None:
        return start
    if not start.commit or not (trunk := checkout.trunk) or git.is_shallow(checkout.root):
        return None
    if not trunk.is_current:
        return start._replace(commit=trunk.meeting) if trunk.meeting else None
    if not path or (name := checkout.project.name_of(path)) not in checkout.at(str(checkout.head)):
        return None
    commit = commit_before_work(path, plan, checkout)
    has_the_work = start.commit in (git.git(checkout.root, "show", f"{commit}:./{name}") or "")
    return None if has_the_work else start._replace(commit=commit)


def files_at(start: Start, checkout: Checkout) -> Files | None:
    """None if this checkout lacks that commit or snapshot."""
    if start.snapshot:
        return checkout.kept(start.snapshot)
    is_here = checkout.is_repository and start.commit and git.commit_named(checkout.root, start.commit)
    return checkout.at(str(start.commit)) if is_here else None


def without_earlier_changes(changed: Sequence[str], start: Start, files: Files) -> list[str]:
    """Less the files that were already changed when the work began, and are still as they were then."""
    same = tuple(name for name, state in start.changed if state_of(name, files) == state)
    folders = tuple(name for name in same if name.endswith("/"))
    return [name for name in changed if name not in same and not name.startswith(folders)]


def _already_changed(plan: Plan, checkout: Checkout, commit: str) -> tuple[tuple[str, str], ...]:
    base, now = checkout.at(commit), checkout.now.files
    protection = Protection(terms_of(plan), checkout.root)
    names = [name for name in differing(base, now) if not checkout.is_plan(name)]
    if has_begun(plan):  # Then the work may have changed whatever the terms speak of.
        names = [name for name in protection.outside_scope(names) if not protection.forbids(name)]
    if len(names) > _MOST_NAMED_ONE_BY_ONE:
        # A folder in which all is new is named as a whole.
        mixed = {folder for name in {*base, *now} - (set(names) - base.keys()) for folder in folders_above(name)}
        names = [next((each for each in folders_above(name) if each not in mixed), name) for name in names]
    return tuple((name, state_of(name, now)) for name in dict.fromkeys(names))


def state_of(name: str, files: Files) -> str:
    """The digest of a file or a folder, as a record has it."""
    if name.endswith("/"):
        return digest(ascii(sorted(each for each in files.items() if each[0].startswith(name))))
    return digest(files[name]) if name in files else GONE
