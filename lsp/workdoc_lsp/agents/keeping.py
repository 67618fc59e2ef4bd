"""Moves a plan from an agent's own folder into its project, with its approval, its local state and its ties."""

import os
from collections.abc import Iterator
from pathlib import Path

from workdoc_grammar.errors import require
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import standing, was_ever_approved
from workdoc_grammar.queries.fingerprint import content_digest
from workdoc_grammar.queries.terms import terms_digest
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.handover.holder import is_presented
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.passes.new_plan import slug_of
from workdoc_lsp.store.files import (
    after_writing,
    create_file,
    is_there,
    read_bytes,
    read_plan,
    real_path,
    refuse_existing,
    refuse_read_only,
    replace_bytes,
)
from workdoc_lsp.store.project import Project, is_in_agents_folder, kept_note, project_note
from workdoc_lsp.store.state import copy_state, identity, try_lock
from workdoc_lsp.vcs.git import git

_LOCK_WAIT_SECONDS = 10
_MOST_NAMESAKES = 100


def keep_in_project(found: Found, destination: Path | None = None) -> Path:
    """Returns its new path. Whatever still names the old one is led there."""
    path, project = found.path.absolute(), found.workplace.require_valid()
    require(is_in_agents_folder(path), "it is not in an agent's own folder; move it as any other file")
    require(not is_presented(path), "the agent waits for your verdict on it; give that first")
    require(was_ever_approved(found.plan), "it is not approved, and the agent may still rewrite it; approve it first")
    refuse_read_only(path)
    if not (lock := try_lock(identity(path), "write", _LOCK_WAIT_SECONDS)):
        raise WorkspaceError(f"{path}: another workdoc command is writing it; try again")
    try:
        file = read_plan(path)
        plan = file.plan.in_dialect(found.plan.dialect)
        new = _checked(destination, plan, project) if destination else _place_for(plan, path.stem, project)
        create_file(new, file.raw.decode())
        if read_bytes(path) != file.raw:
            new.unlink()
            raise WorkspaceError(f"{path}: it was saved meanwhile; try again")
        with after_writing(new, f"{path} is still the plan"):
            replace_bytes(kept_note(path), os.fsencode(new))
            copy_state(identity(path), identity(new))
        path.unlink()
        project_note(path).unlink(missing_ok=True)
    except OSError as error:
        raise WorkspaceError(f"{error.filename}: {error.strerror}") from error
    finally:
        lock.release()
    return new


def is_ignored(path: Path, project: Project) -> bool:
    return bool(git(project.root, "check-ignore", "--", str(path)))


def _checked(destination: Path, plan: Plan, project: Project) -> Path:
    new = real_path(destination)
    require(project.holds(new), f"{destination} is outside the plan's project, {project.root}")
    refuse_existing(new)
    require(_reads_alike(plan, new, project), f"as {destination} it would not have the same terms; give no name")
    return new


def _place_for(plan: Plan, stem: str, project: Project) -> Path:
    """A file's place decides its dialect, and so how its terms are read. One that git ignores comes last."""
    places = [path for path in _places(plan, slug_of(plan.title or stem), project) if _reads_alike(plan, path, project)]
    require(places, "the project's settings leave no place where it would have the same terms; name one")
    return next((path for path in places if not is_ignored(path, project)), places[0])


def _places(plan: Plan, slug: str, project: Project) -> Iterator[Path]:
    plans = "docs/plans" if (project.root / "docs/plans").is_dir() else "plans"
    patterns = [] if plan.dialect.is_foreign else [project.new_name]
    patterns += [f"{folder}/{{slug}}.md" for folder in (plans, plan.dialect.home_folder) if folder]
    slugs = [slug, *(f"{slug}-{number}" for number in range(2, _MOST_NAMESAKES))]
    for pattern in patterns:
        paths = (real_path(project.root / pattern.replace("{slug}", each)) for each in slugs)
        if (path := next((each for each in paths if not is_there(each)), None)) and project.holds(path):
            yield path


def _reads_alike(plan: Plan, path: Path, project: Project) -> bool:
    def as_read(each: Plan) -> object:
        return standing(each), content_digest(each), terms_digest(each, each.work.start)

    there = project.recogniser(path)(plan)
    return path.suffix.lower() == ".md" and there is not None and as_read(there) == as_read(plan)
