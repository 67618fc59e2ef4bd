"""Picks the decisions of earlier plans that bear on a plan's files and subject, for a model to start from."""

from collections import Counter
from functools import partial
from pathlib import Path

from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.summary import summary_of
from workdoc_lsp.memory.indexing import with_memory
from workdoc_lsp.memory.recalling import Memory, Recalled
from workdoc_lsp.store.index import Index
from workdoc_lsp.store.project import Project
from workdoc_lsp.vcs import git

_MOST = 8
_MOST_FILES, _MOST_BY_WORDS, _OPENING_LINES = 60, 40, 12
# Beside these, a rare word that both have counts for about 300.
_SHAPED_A_FILE, _NAMES_A_FILE, _BY_A_PERSON = 300, 600, 200


def precedents(project: Project, plan: Plan, path: Path | None) -> list[Recalled]:
    """The weightiest first. As with any file, a model sees nothing of a plan that git ignores."""
    ranked = with_memory(project, partial(_ranked, project, plan, path))
    ignored = git.ignored(project.root, list({each.plan for each in ranked})) if ranked else set()
    return [each for each in ranked if each.plan not in ignored][:_MOST]


def precedents_quoted(project: Project, path: Path | None, quote: str, within: str | None) -> list[Recalled]:
    """The standing decisions of other plans that have those words. `within` is the name of one plan."""

    def find(index: Index) -> list[Recalled]:
        memory = Memory(index, project.root)
        candidates, own = memory.in_plan(within) if within else memory.about(quote), _own_work(memory, project, path)
        return [each for each in candidates if _stands(each, own) and each.holds(quote)]

    return with_memory(project, find)


def _ranked(project: Project, plan: Plan, path: Path | None, index: Index) -> list[Recalled]:
    memory, summary = Memory(index, project.root), summary_of(plan, "")
    opening = [row.full_text for row in plan.work.rows[:_OPENING_LINES] if row.kind != "heading"]
    subject = [plan.title, *(thread.title for thread in plan.threads if thread.kind != "comment"), *opening]
    by_words = dict(memory.scores_for(" ".join(subject)).most_common(_MOST_BY_WORDS))
    scores, decisions = Counter[str](), {}
    for each, score in zip(memory.by_id(list(by_words)), by_words.values(), strict=False):
        decisions[each.place], scores[each.place] = each, score
    for name in list(dict.fromkeys([*summary.scope, *summary.mentioned]))[:_MOST_FILES]:
        for each in memory.behind_file(name):
            decisions[each.place] = each
            scores[each.place] += _NAMES_A_FILE if each.bears_on(name) else _SHAPED_A_FILE
    own = _own_work(memory, project, path)
    standing = [each for each in decisions.values() if _stands(each, own)]
    return sorted(standing, key=lambda each: -scores[each.place] - _BY_A_PERSON * each.decided.is_persons)


def _own_work(memory: Memory, project: Project, path: Path | None) -> str | None:
    summary = memory.plans.get(project.name_of(path)) if path else None
    return summary and summary.work


def _stands(recalled: Recalled, own: str | None) -> bool:
    return not recalled.superseded_by and not recalled.decided.is_edited and recalled.summary.work != own
