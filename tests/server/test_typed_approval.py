"""A typed `Approved` is signed only by what saw the person save it: the server, `watch` or `wait`."""

import asyncio
import subprocess
import sys
from contextlib import contextmanager

import pytest
from lsprotocol import types

from support import WORKDOC, fork, sh, workdoc
from support.editor import until
from workdoc_grammar.plan import parse
from workdoc_grammar.queries.approval import standing
from workdoc_lsp.gate.typed_approvals import TypedApproval
from workdoc_lsp.handover.holder import holder_of

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")

PLAN = "# Plan\n\n## Steps\n\n- [ ] 1. Saw\n\n"
YES = "## Approval\n\nApproved\n"


@pytest.fixture
def plan(tmp_path):
    """The branch `theirs` has it with a typed approval."""
    path = tmp_path / "a.workdoc.md"
    path.write_text(f"{PLAN}{YES}\n")
    sh(tmp_path, "git init -q; git add .; git commit -qm Yes; git branch theirs")
    path.write_text(PLAN)
    sh(tmp_path, "git commit -qam Draft")
    return path


def stands(plan):
    return standing(parse(plan.read_text("utf-8")))


def check_out(plan):
    sh(plan.parent, "git checkout -q theirs")


async def test_the_server_signs_on_an_explicit_save_and_not_on_an_autosave(start_editor, plan):
    editor = (await start_editor(options={"notifications": True})).heed_notifications()
    buffer = editor.open(plan)
    await buffer.diagnostics()
    buffer.type(YES, after="Saw\n\n")
    buffer.autosave()
    assert await editor.stays_quiet() and stands(plan) == "stale"
    buffer.save()
    assert (await editor.message()).startswith("Signed your approval. No file is protected.")
    assert stands(plan) == "approved" and buffer.text == plan.read_text("utf-8")


async def test_the_server_signs_a_save_that_is_written_before_its_keys_are_read(editor, plan):
    buffer = editor.open(plan)
    await buffer.diagnostics()
    plan.write_text(PLAN + YES)
    buffer.type(YES, after="Saw\n\n")
    editor.client.text_document_will_save(
        types.WillSaveTextDocumentParams(buffer.id, types.TextDocumentSaveReason.Manual)
    )
    buffer.report_save_again()
    assert "Signed your approval" in await editor.message()


async def test_the_server_signs_no_word_that_another_program_wrote(editor, plan):
    buffer = editor.open(plan)
    await buffer.diagnostics()
    plan.write_text(PLAN + YES)
    buffer.reload(PLAN + YES)
    await buffer.diagnostics()
    buffer.save()
    await buffer.command("workdoc.agentPass")
    assert standing(parse(buffer.text)) == "stale"


async def test_the_server_signs_no_plan_that_changed_after_the_word_was_saved(editor, plan):
    buffer = editor.open(plan)
    await buffer.diagnostics()
    buffer.type(YES, after="Saw\n\n")
    buffer.autosave()
    await editor.sync()
    buffer.replace("Saw", "Burn")
    buffer.save()
    assert "not signed: the plan has changed" in await editor.message()
    assert standing(parse(buffer.text)) == "stale"


@pytest.mark.parametrize("is_there_before", [True, False], ids=["there before", "checked out"])
async def test_the_server_signs_no_word_that_was_not_typed_in_it(editor, plan, is_there_before):
    if is_there_before:
        plan.write_text(PLAN + YES)
    buffer = editor.open(plan)
    await buffer.diagnostics()
    if not is_there_before:
        check_out(plan)
        buffer.reload(plan.read_text())
    buffer.save()
    await buffer.command("workdoc.agentPass")
    assert standing(parse(buffer.text)) == stands(plan) == "stale"


@contextmanager
def running(plan, *arguments):
    """Gives a function that reads its output so far."""
    log = plan.parent / ".git" / "log"
    with (
        log.open("w") as out,
        subprocess.Popen(
            [WORKDOC, *arguments], 0, cwd=plan.parent, stdin=subprocess.PIPE, stdout=out, stderr=out
        ) as process,
    ):
        try:
            yield lambda: log.read_text("utf-8")
        finally:
            process.kill()


async def test_watch_signs_what_is_typed_and_not_what_was_there_or_git_brings(plan):
    old, typed, last = (plan.with_name(f"{name}.workdoc.md") for name in ("old", "typed", "last"))
    old.write_text(PLAN + YES)
    typed.write_text(PLAN)
    with running(plan, "watch", "--quiet-period", "0.1", "--backend", "rules") as output:
        await until(lambda: "Watching" in output())
        check_out(plan)
        old.write_text(f"{PLAN}\n{YES}")
        typed.write_text(PLAN + YES)
        await until(lambda: "Signed your approval" in output())
        last.write_text(fork(1, "A"), "utf-8")
        await until(lambda: "Settled 1" in output())
    assert list(map(stands, (typed, old, plan))) == ["approved", "stale", "stale"]


async def told_to_a_waiter(plan, change, quiet):
    with running(plan, "wait", plan.name, "--quiet-period", str(quiet)) as output:
        await until(lambda: holder_of(plan))
        await change()
        await until(lambda: "[workdoc]" in output())
        return output()


async def test_wait_signs_what_is_typed(plan):
    told = await told_to_a_waiter(plan, lambda: asyncio.to_thread(plan.write_text, PLAN + YES), 0.1)
    assert "Signed your approval" in told and "approves nothing" not in told
    assert workdoc("gate", plan).stdout.startswith("continue")


async def test_wait_signs_nothing_that_git_brings(plan):
    told = await told_to_a_waiter(plan, lambda: asyncio.to_thread(check_out, plan), 0.1)
    assert "approves nothing" in told and stands(plan) == "stale"


def test_wait_signs_nothing_that_was_there_before(plan):
    plan.write_text(PLAN + YES)
    assert workdoc("wait", plan, "--timeout", 0, "--quiet-period", 0).returncode < 2
    assert stands(plan) == "stale"


async def test_wait_signs_no_plan_that_changed_after_the_word_was_saved(plan):
    async def type_and_change():
        plan.write_text(PLAN + YES)
        await asyncio.sleep(2)  # The waiter looks ten times a second.
        plan.write_text(PLAN.replace("Saw", "Burn") + YES)

    assert "not signed: the plan has changed" in await told_to_a_waiter(plan, type_and_change, 4)
    assert stands(plan) == "stale"


def test_a_tick_after_a_checkout_does_not_make_gits_word_the_persons(plan):
    typed = TypedApproval()
    check_out(plan)
    theirs = parse(plan.read_text())
    typed.saw(parse(PLAN), theirs, found_in=plan)
    plan.write_text(theirs.text.replace("[ ]", "[/]"))
    typed.saw(theirs, parse(plan.read_text()), found_in=plan)
    assert not typed.is_waiting
