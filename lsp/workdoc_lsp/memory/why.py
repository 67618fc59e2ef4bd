"""Answers "why?" for a file, a line or some words, with who decided and when."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from workdoc_grammar.markdown.text import split_lines
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.decided import decided
from workdoc_lsp.errors import RequestError
from workdoc_lsp.memory.indexing import with_memory
from workdoc_lsp.memory.recalling import Memory, Recalled
from workdoc_lsp.store.files import is_there, read_bytes, real_path
from workdoc_lsp.store.index import Index
from workdoc_lsp.store.markdown_files import OnProgress
from workdoc_lsp.store.project import PLAN_SUFFIXES, Project, Projects
from workdoc_lsp.vcs.blame import Blame, blame
from workdoc_lsp.vcs.git import configured_name
from workdoc_lsp.vcs.log import staged_renames

AGENT = "the agent"
_MOST_POINTERS = 3
_PLACE = re.compile(r"(?s)(?P<path>.+?)(?::(?P<line>\d{1,9})(?:[:-]\d+)?)?")
_LIKE_A_PATH = re.compile(r"\S*[/\\]\S*|\S+\.[A-Za-z]\w*")


class Question(NamedTuple):
    """What is asked about: a file of the project, perhaps with a line from 1, or else words."""

    project: Project
    subject: str
    is_file: bool
    line: int | None = None


class Answer(NamedTuple):
    """The decisions, the likeliest first."""

    question: Question
    decisions: list[Recalled]
    remark: str = ""
    """Why there are none, or where else to look."""

    def as_json(self, here: Path) -> list[dict[str, Any]]:
        """With paths from `here`, and lines from 1."""
        return [_as_json(each, self.question.project.root, here) for each in self.decisions]


def read_question(words: list[str], projects: Projects) -> Question:
    """One word is a file if there is such a file, or if it looks like a path."""
    if not (text := " ".join(words).strip()) or "\0" in text:
        raise RequestError("Give a file, a file and a line such as src/api.py:40, or some words.")
    place = _PLACE.fullmatch(text)
    assert place
    name, line = (text, None) if os.path.lexists(projects.working / text) else (place["path"], place["line"])
    path = Path(os.path.normpath(projects.working / name))
    if len(words) > 1 and all(os.path.isfile(projects.working / each) for each in words):  # noqa: PTH113 - It never raises.
        raise RequestError("Ask about one file at a time.")
    if os.path.isfile(path) or _LIKE_A_PATH.fullmatch(name):  # noqa: PTH113
        return about_file(path, int(line) if line else None, projects)
    return Question(projects.current.require_valid(), text, is_file=False)


def about_file(path: Path, line: int | None, projects: Projects) -> Question:
    project = projects.at(path.parent).require_valid()
    project = project if project.holds(path.parent) and is_there(project.root) else projects.current.require_valid()
    if os.path.isdir(path):  # noqa: PTH112 - It never raises.
        raise RequestError(f"{path} is a folder. Name a file in it, or give words.")
    return Question(project, project.name_of(real_path(path) if project.holds(path) else path), True, line)


def answer(
    question: Question, on_progress: OnProgress = lambda *_: None, *, text: str | None = None, may_use_git: bool = True
) -> Answer:
    """`text` is the file's, where an editor has not saved it."""
    project, name, line = question.project, question.subject, question.line
    blamed = _blame_line(project.root / name, line, text) if line is not None and may_use_git else None

    def recall(index: Index) -> Answer:
        memory = Memory(index, project.root)
        if not question.is_file:
            return _for_words(memory, question)
        if name in memory.plans:
            return Answer(question, found := memory.in_plan(name), "" if found else f"{name} has decided nothing.")
        known_as = _name_in_index(memory, project.root, name, may_use_git=may_use_git)
        whole = _for_file(memory, question, known_as)
        if line is None or not may_use_git or not whole.decisions:
            return whole
        if own := memory.behind_commit(known_as, blamed and blamed.commit):
            return Answer(question, own)
        return Answer(
            question, [], f"No decision is behind line {line}. {_origin(blamed)}. Other parts of {name} have some."
        )

    found = with_memory(project, recall, on_progress, may_use_git=may_use_git)
    return found._replace(decisions=_with_authors(found.decisions, project.root)) if may_use_git else found


def _for_words(memory: Memory, question: Question) -> Answer:
    found = memory.about(question.subject)
    return Answer(question, found, "" if found else f"No decision is about “{question.subject}”.")


def _name_in_index(memory: Memory, root: Path, name: str, *, may_use_git: bool) -> str:
    """A file may be asked about by an earlier name, or by one that is not committed yet."""
    if memory.weights_for(name):
        return name
    if not is_there(root / name):
        return memory.name_now(name)
    moves = staged_renames(root) if may_use_git else []
    return next((each.old_name for each in moves if each.name == name and each.old_name), name)


def _for_file(memory: Memory, question: Question, known_as: str) -> Answer:
    found, weights, name = memory.behind_file(known_as), memory.weights_for(known_as), question.subject
    silent = sorted(weights.keys() - {each.plan for each in found}, key=lambda plan: (-weights[plan], plan))
    if silent or found:
        pointer = f"Plans that shaped it, but list no decisions: {', '.join(silent[:_MOST_POINTERS])}"
        return Answer(question, found, pointer if silent else "")
    if not is_there(question.project.root / name):  # It may be a word, as Node.js is.
        about = memory.about(name.rpartition("/")[2]) if "/" not in name else []
        return Answer(question, about, "" if about else f"No plan shaped {name}, and there is no such file.")
    is_plan = name.lower().endswith(PLAN_SUFFIXES)
    return Answer(
        question,
        [],
        f"{name} is ignored by git or excluded, so it is not read." if is_plan else f"No plan shaped {name}.",
    )


def _origin(blamed: Blame | None) -> str:
    if blamed and not blamed.author:
        return "It is older than this shallow clone's history, which `git fetch --unshallow` brings"
    return f"{blamed.author} changed it on {blamed.date}, in {blamed.commit[:7]}" if blamed else "It is not committed"


def superseding(project: Project, path: Path, plan: Plan, line: int) -> Recalled | None:
    """The fork of a later plan that overrules the decision at that line. It starts no git."""
    if not (here := next((each for each in decided(plan, path.name) if each.line <= line < each.end), None)):
        return None

    def find(index: Index) -> Recalled | None:
        memory, name = Memory(index, project.root), project.name_of(path)
        for each in memory.in_plan(name):
            if each.decided.text == here.text and each.superseded_by and each.superseded_by[0] != name:
                later, at = each.superseded_by
                return next((fork for fork in memory.in_plan(later) if fork.decided.line == at), None)
        return None

    return with_memory(project, find, may_use_git=False)


def _blame_line(path: Path, line: int, text: str | None) -> Blame | None:
    count = len(split_lines(read_bytes(path).decode(errors="replace") if text is None else text))
    if not 1 <= line <= count + (text is not None):
        raise RequestError(f"{path.name} has no line {line}; its last is {count}.")
    return blame(path, line - 1, text).get(line - 1)


def _with_authors(decisions: list[Recalled], root: Path) -> list[Recalled]:
    """Git says who wrote the answer and when, where the plan does not."""
    unsigned = list({each.plan for each in decisions if not (each.decided.by and each.decided.date)})
    with ThreadPoolExecutor() as pool:
        blames = dict(zip(unsigned, pool.map(lambda name: blame(root / name), unsigned), strict=True))
    user = configured_name(root) if unsigned else ""

    def signed(each: Recalled) -> Recalled:
        commit, decided = blames.get(each.plan, {}).get(each.decided.said_at), each.decided
        by, date = (commit.author or each.summary.signer, commit.date) if commit else (each.summary.signer or user, "")
        return each._replace(decided=decided._replace(by=decided.by or by, date=decided.date or date))

    return list(map(signed, decisions))


def decider_of(recalled: Recalled) -> str | None:
    return (recalled.decided.by or None) if recalled.decided.is_persons else AGENT


def _as_json(recalled: Recalled, root: Path, here: Path) -> dict[str, Any]:
    def path_of(name: str) -> str:
        return Path(os.path.relpath(root / name, here)).as_posix()

    decided, (later, later_line) = recalled.decided, recalled.superseded_by or (None, 0)
    return {
        "plan": path_of(recalled.plan),
        "line": decided.line + 1,
        "title": decided.title,
        "decision": decided.decision,
        "by": decider_of(recalled),
        "date": decided.date or None,
        "superseded_by": later and path_of(later),
        "superseded_line": later and later_line + 1,
        "superseded_approved": later and recalled.is_supersession_approved,
        "edited": decided.is_edited,
        "words": decided.words or None,
        "turned_down": decided.turned_down,
        "plan_title": recalled.summary.title,
        "approved": None if recalled.summary.authority == "not asked" else recalled.summary.authority == "approved",
    }
