"""A pass that ends while a letter typed ahead still stands in the fork that it settles."""

from support import fork
from workdoc_grammar.plan import parse
from workdoc_lsp.passes.backends.rules import RulesBackend
from workdoc_lsp.passes.request import Request
from workdoc_lsp.passes.run import run_pass
from workdoc_lsp.store.project import Project
from workdoc_lsp.store.target import MemoryTarget

SAVED = fork(1, "B") + fork(2)


class Typed(MemoryTarget):
    """Each try at an edit is followed by the next of `texts`."""

    def __init__(self, key, first, *texts):
        super().__init__(parse(first), key)
        self.texts = list(texts)

    async def commit(self, change, label):
        committed = await super().commit(change, label)
        if self.texts:
            await super().commit(lambda plan: plan.with_text(self.texts.pop(0)), "Typing")
        return committed


async def states_after_a_pass(root, *texts):
    target = Typed(str(root / "a.md"), *texts)
    await run_pass(target, RulesBackend(), Request(parse(SAVED), "a.md", Project(root)))
    return [(each.state, each.answer.text) for each in (await target.read()).forks]


async def test_its_result_is_kept_once_the_letter_has_moved_on(project):
    texts = fork(1, "Bk") + fork(2), fork(1, "Bk") + fork(2, "eep"), fork(1, "B") + fork(2, "keep")
    assert await states_after_a_pass(project, *texts) == [("settled", "B"), ("answered", "keep")]


async def test_words_that_stay_keep_the_fork_from_being_settled(project):
    texts = fork(1, "B,") + fork(2), fork(1, "B, but no") + fork(2)
    assert await states_after_a_pass(project, *texts) == [("answered", "B, but no"), ("open", "")]
