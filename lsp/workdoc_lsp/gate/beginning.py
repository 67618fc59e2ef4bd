"""Works out where a plan's work begins, and which files were already changed then."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from workdoc_grammar.markdown.paths import folders_above
from workdoc_grammar.markdown.text import digest
from workdoc_grammar.plan import Plan, parse
from workdoc_grammar.queries.approval import step_names
from workdoc_grammar.queries.terms import terms_of
from workdoc_grammar.work.globs import is_planned_as
from workdoc_grammar.work.start import GONE, FileStates, Start
from workdoc_grammar.work.step import Step
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.gate.protection import Protection
from workdoc_lsp.vcs import git
from workdoc_lsp.vcs.checkout import Checkout
from workdoc_lsp.vcs.ownership import on_earlier_trunks, our_latest_commits
from workdoc_lsp.vcs.snapshots import Files, differing

_MOST_NAMED_ONE_BY_ONE = 10
_MOST_COMMITS = 50
_DAY = 86400


def begun_steps(plan: Plan) -> list[Step]:
    return [step for step in plan.work.steps if step.state in ("in_progress", "done")]


def has_begun(plan: Plan) -> bool:
    return bool(begun_steps(plan))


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
            ending = [plan.work.next_step] if is_over and plan.work.next_step else []
            commit, unsure = unrecorded_start(path, plan, [*begun_steps(plan), *ending], checkout)
            return None if unsure else Start(commit)
        if checkout.head:
            return Start(checkout.head, changed=_already_changed(plan, checkout, checkout.head))
    return None


def unrecorded_start(path: Path, plan: Plan, begun: list[Step], checkout: Checkout) -> tuple[str | None, list[str]]:
    """Where the work began by git's history, and the protected files of which that cannot tell whether it changed them.

    The work may have been committed before its plan was, or without it.
    """
    commit, earliest = _commit_before_work(path, plan, checkout)
    if not commit or commit == earliest or not begun:
        return commit, []
    targets = [each for step in begun for each in step.targets]
    protection = Protection(terms_of(plan), checkout.root)
    changed, unsure = differing(checkout.at(commit), checkout.now.files), dict[str, str | None]()
    for parent, names in our_latest_commits(checkout, commit, earliest, _day_before_last_change(path)):
        unsure |= {name: checkout.at(parent).get(name) for name in filter(protection.forbids, names)}
        targets = [each for each in targets if not any(is_planned_as(each, name) for name in changed)]
        if any(is_planned_as(each, name) for each in targets for name in names):
            commit, changed, unsure = git.commit_named(checkout.root, parent), [*changed, *names], {}
    # A file is restored if it is as it was before all those commits.
    return commit, sorted(name for name, was in unsure.items() if was != checkout.now.files.get(name))


def _day_before_last_change(path: Path) -> int:
    with suppress(OSError):
        return max(int(path.stat().st_mtime) - _DAY, 0)
    return int(time.time()) - _DAY


def _commit_before_work(path: Path, plan: Plan, checkout: Checkout) -> tuple[str | None, str | None]:
    """The commit that last changed the plan with no step begun, or else the last to lack it.

    With it comes the earliest at which the work can have begun, where history shows one.
    """
    if not checkout.project.holds(path.parent):
        return checkout.head, None
    root, base, removal = checkout.root, checkout.head, None
    log = ("log", f"-{_MOST_COMMITS}", "--follow", "--format=%x00%h", "--name-only", "-z", str(checkout.head))
    entries = git.split(git.run(root, *log, "--", f":(literal){_committed_name(path, plan, checkout)}"))
    for commit, name in zip(entries[::2], entries[1::2], strict=False):
        if (text := git.git(root, "show", f"{commit}:{name.lstrip()}")) is None:
            removal = commit  # What had its name before may be this plan, or another.
        elif removal and not _is_version_of(plan, text):
            return base, removal
        elif has_begun(then := parse(text).in_dialect(plan.dialect)) or then.work.start:
            base = git.commit_named(root, f"{commit}^") or commit
        else:
            return commit, commit
    return base, None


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
    commit, _ = _commit_before_work(path, plan, checkout)
    has_the_work = start.commit in (git.git(checkout.root, "show", f"{commit}:./{name}") or "")
    return None if has_the_work else start._replace(commit=commit)


def files_at(start: Start, checkout: Checkout) -> Files | None:
    """None if this checkout lacks that commit or snapshot."""
    if start.snapshot:
        return checkout.kept(start.snapshot)
    is_here = checkout.is_repository and start.commit and git.commit_named(checkout.root, start.commit)
    return checkout.at(str(start.commit)) if is_here else None


def unlike_record(
    names: Sequence[str], record: FileStates, baseline: Mapping[str, str], checkout: Checkout
) -> list[str]:
    """Those of `names` that are not as the record has them, leaving aside what the trunk has brought in since."""
    states, now = dict(record), checkout.now.files
    folders = tuple(name for name, state in record if name.endswith("/") and state_of(name, now) == state)

    def is_as_recorded(name: str) -> bool:
        earlier = (digest(each) for each in on_earlier_trunks(checkout, name, baseline) if each)
        return name in states and (state_of(name, now) == states[name] or states[name] in earlier)

    return [name for name in names if not name.startswith(folders) and not is_as_recorded(name)]


def _already_changed(plan: Plan, checkout: Checkout, commit: str) -> FileStates:
    base, now = checkout.at(commit), checkout.now.files
    protection = Protection(terms_of(plan), checkout.root)
    names = [name for name in differing(base, now) if not checkout.is_plan(name)]
    if checkout.trunk and checkout.trunk.meeting and not has_begun(plan):
        # The branch's earlier commits go into the same pull request, so the person is told what they have touched.
        earlier = [name for name in differing(checkout.at(checkout.trunk.meeting), base) if name not in names]
        names += [name for name in earlier if protection.forbids(name) and not checkout.is_plan(name)]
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
