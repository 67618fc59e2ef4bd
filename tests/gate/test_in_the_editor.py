"""Steps, gates and verdicts in the editor."""

import sys

import pytest
from lsprotocol import types

from support import EXAMPLES, fork
from support.editor import until

PLAN = (EXAMPLES / "rate-limit.plan.md").read_text()
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")


def outline(symbols, depth=0):
    """As indented lines, once each range is seen to hold its children's."""
    lines = []
    for symbol in symbols:
        children = symbol.children or ()
        for inner in [symbol.selection_range, *(child.range for child in children)]:
            assert symbol.range.start <= inner.start <= inner.end <= symbol.range.end, symbol.name
        lines += ["  " * depth + symbol.name + f" [{symbol.detail}]" * bool(symbol.detail)]
        lines += outline(children, depth + 1)
    return lines


async def lenses(buffer, needle):
    """The commands of the lenses on the line of `needle`, by title."""
    found = await buffer.editor.client.text_document_code_lens_async(types.CodeLensParams(buffer.id))
    return {lens.command.title: lens.command for lens in found if lens.range.start.line == buffer.at(needle).line}


async def click(buffer, needle, title):
    command = (await lenses(buffer, needle))[title]
    return await buffer.editor.command(command.command, *command.arguments)


async def test_headings_show_progress(editor):
    buffer = editor.open("a.plan.md", PLAN)
    buffer.replace("[ ] 1.", "[x] 1.")
    lines = outline(await buffer.symbols())
    assert lines[lines.index("  Steps [1 of 2 steps done]") + 1 :] == [
        "    ✓ 1. Create src/limiter.py: a token bucket per client [done]",
        "    ○ 2. Edit src/app.py: mount the limiter on the login route [pending]",
        "    Approval gate: before step 2 [needs approval]",
        "  Risks",
        "    Clients behind one proxy share a bucket.",
        "  Evidence needed [0 of 1 met]",
        "    The sixth try returns 429. [not met]",
    ]


async def test_steps_and_gates_that_are_headings(editor):
    buffer = editor.open("a.plan.md", "## Steps\n\n### 1. One ✅\n\n### 2. Two\n\n## Approval gate\n\nBefore step 2\n")
    assert outline(await buffer.symbols()) == [
        *("Steps [1 of 2 steps done]", "  1. One ✅ [done]", "  2. Two [pending]"),
        "Approval gate [needs approval]",
    ]


PASTED = {
    "card": ["PLAN [0 of 2 steps done]", "  ○ 2. Edit src/ui/Layout.tsx [pending]"],
    "state": ["invariants", "  Ranking must not change", "evidence_needed [0 of 1 met]"],
    "steps": ["PLAN — cache the price list [0 of 3 steps done]", "  ○ 3. RUN npm test [pending]", "RISKS"],
}


async def test_pasted_plans_have_an_outline(start_editor):
    nested, flat = await start_editor(), await start_editor(nested=False)
    for name, expected in PASTED.items():
        text = (EXAMPLES / f"pasted-{name}.md").read_text(encoding="utf-8")
        lines = outline(await nested.open(f"{name}.md", text).symbols())
        assert set(expected) <= set(lines), lines
        assert any("Approval gate: before step 2" in line for line in lines) == (name == "steps")
        assert len(await flat.open(f"{name}.md").symbols()) == len(lines)


async def test_ranges_nest_wherever_a_paste_lands(editor):
    pastes = [(EXAMPLES / f"pasted-{name}.md").read_text(encoding="utf-8") for name in PASTED]
    pieces = [*pastes, PLAN, fork(1), "---\ngoal: x\nunknowns: [a, b]\n---\n", "### Step 1: A\nRisks:\n- b\n", "Goal:"]
    buffer = editor.open("a.plan.md", "")
    for first in pieces:
        for second in pieces:
            buffer.reload(first + second.rstrip())
            outline(await buffer.symbols())


async def test_lenses_lead_through_the_gate(editor):
    buffer = editor.open("a.plan.md", PLAN)
    assert list(await lenses(buffer, "# Rate")) == ["0 of 2 steps done", "Run pass"]
    assert list(await lenses(buffer, "Approval gate")) == ["Approve", "Request changes", "Reject"]
    await click(buffer, "1. Create", "Start")
    await click(buffer, "[/] 1.", "Mark done")
    assert list(await lenses(buffer, "2. Edit")) == ["Verify"]
    assert await click(buffer, "Approval gate", "Approve") == {"ok": True}
    assert "\n## Approval\n\nApproved by " in buffer.text
    assert not await lenses(buffer, "Approval gate")
    assert list(await lenses(buffer, "2. Edit")) == ["Start", "Verify"]
    buffer.replace("five", "ten")
    assert "stale-approval" in [finding.code for finding in await buffer.diagnostics()]
    assert "Approve" in await lenses(buffer, "Approval gate")


async def test_verdicts(editor):
    buffer = editor.open("a.plan.md", PLAN + "\n" + fork(1))
    assert {"Approve", "Request changes", "Reject"} & set(await buffer.actions("Risks")) == {
        "Request changes",
        "Reject",
    }
    assert await buffer.command("workdoc.act", action="approve") == {"ok": False}
    assert "fork 1 is not settled" in await editor.message()
    await buffer.command("workdoc.act", action="changes", why="skip step 2")
    assert buffer.text.endswith("): skip step 2\n")
    await click(buffer, "Approval gate", "Reject")
    [shown] = await until(lambda: editor.client.shown_documents)
    assert buffer.text[: buffer.offset(shown.selection.start)].rsplit("\n", 1)[1].startswith("Rejected by ")
    assert not buffer.text[buffer.offset(shown.selection.start) :].strip()


async def test_step_and_decision_actions(editor):
    buffer = editor.open("a.plan.md", PLAN + "\n## Decisions\n\n- Use Redis (assumed)\n- Use UTC (assumed)\n")
    for title, mark in {
        "Start step 1": "/",
        "Mark step 1 done": "x",
        "Skip step 1": "-",
        "Mark step 1 pen": " ",
    }.items():
        await buffer.act("test -f", title)
        assert f"- [{mark}] 1. Create" in buffer.text
    await buffer.act("The sixth", "Mark as met")
    await click(buffer, "Use Redis", "Confirm")
    await click(buffer, "Use UTC", "Push back")
    for text in ("[x] The sixth", "Confirmed.", "Superseded by fork 1.", "❗ 1. Does this hold: Use UTC?"):
        assert text in buffer.text


@posix
async def test_only_the_verify_lens_runs_a_command_and_it_asks_first(editor, tmp_path):
    buffer = editor.open("a.plan.md", PLAN.replace("test -f src/limiter.py", "touch ran") + "\n" + fork(1, "B"))
    await buffer.diagnostics()
    buffer.save()
    await editor.message()
    assert not editor.questions
    for editor.reply in (None, "Cancel"):
        assert await click(buffer, "1. Create", "Verify") == {"ok": False}
    assert editor.questions[0].message.endswith("$ touch ran")
    assert not (tmp_path / "ran").exists()
    editor.reply = "Run"
    await click(buffer, "1. Create", "Verify")
    assert await editor.message() == "Step 1 passed."
    assert (tmp_path / "ran").exists()
    assert "  - Evidence: passed, `touch ran`, " in buffer.text


@posix
async def test_a_failure_shows_its_output_and_no_link_hides_part_of_a_command(editor):
    buffer = editor.open("a.plan.md", PLAN.replace("test -f src/limiter.py", "echo bad; exit 2 # [a](file:b)"))
    editor.reply = "Run"
    await click(buffer, "1. Create", "Verify")
    assert editor.questions[0].message.endswith("[a] (file:b)")
    assert await editor.message() == "Step 1 failed with status 2.\nbad"
    assert "Evidence: failed" in buffer.text
