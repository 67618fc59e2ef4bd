"""Records the person's verdict on a plan: approved, changes requested or rejected."""

import asyncio

from workdoc_grammar.edits.approvals import record_verdict
from workdoc_grammar.errors import require
from workdoc_grammar.plan import Plan
from workdoc_grammar.work.approvals import VERDICT_WORDS, Verdict
from workdoc_lsp.gate.ignored_files import record_ignored
from workdoc_lsp.memory.history import History
from workdoc_lsp.store.project import Project
from workdoc_lsp.store.target import Target
from workdoc_lsp.vcs.git import signature


async def give_verdict(
    target: Target,
    project: Project,
    verdict: Verdict,
    why: str = "",
    seen: Plan | None = None,
    *,
    as_it_is: bool = False,
) -> Plan:
    """`seen` is the text that the person had before them, where that is known. No other text is signed."""
    signed = await asyncio.to_thread(signature, project.root)

    def sign(plan: Plan) -> Plan:
        require(not seen or plan.text == seen.text, "the plan changed meanwhile; read it and try again")
        return record_verdict(plan, verdict, signed, why, as_it_is=as_it_is)

    before, after = await target.commit(sign, VERDICT_WORDS[verdict])
    if verdict == "approved":  # Also where the plan needs no new entry: an ignored file may have changed.
        await asyncio.to_thread(record_ignored, target.key, after, project)
    if after is not before:
        history = History(target.key, after)
        await asyncio.to_thread(history.keep, "judged", after)
        if verdict == "approved":  # The person is content with the text, so no edit in it is still waiting to be read.
            await asyncio.to_thread(history.keep, "after-pass", after)
    return after
