"""Opens a plan and runs a pass on it, for the tests of the Anthropic backend."""

import re
import tempfile
from pathlib import Path

from lsprotocol import types

from support import fork
from support.messages_api import KEY

PLAN = fork(1, "A, but log every attempt.") + fork(2) + fork(3)
SETTLE = {"op": "settle", "fork": 1, "choice": "A", "resolution": "The first way, with every attempt logged."}


async def configure(editor, **agent):
    editor.configure({"agent": agent})
    await editor.sync()


def open_plan(editor, plan=PLAN, beside=None):
    """In a project of its own, unless it is `beside` another."""
    if beside:
        return editor.open(beside.path.with_name("other.workdoc.md"), plan)
    root = Path(tempfile.mkdtemp(dir=editor.root))
    (root / ".git").mkdir()
    return editor.open(root / "a.workdoc.md", plan)


async def run(buffer):
    await buffer.command("workdoc.agentPass")
    return await buffer.editor.message()


async def fails(editor, expected):
    buffer = open_plan(editor)
    result = await buffer.command("workdoc.agentPass")
    said = await editor.message()
    assert re.search(expected, said)
    assert "\n" not in said
    assert editor.client.messages[-1].type in (types.MessageType.Error, types.MessageType.Warning)
    assert (result["ok"], result["changed"], editor.edits) == (False, False, [])
    assert KEY not in result["message"]
    assert buffer.text == buffer.path.read_text("utf-8") == PLAN
