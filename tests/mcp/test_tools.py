"""`workdoc mcp`, through the official client."""

import json
import os
import shutil

from mcp import Client, StdioServerParameters
from support import WORKDOC, fork, workdoc
from support.repository import PLAN, STEPS, make_repository


async def test_a_plan_is_carried_through_its_tools_and_none_leaves_the_project(tmp_path):
    root = tmp_path / "project"
    (root / ".git").mkdir(parents=True)
    for folder in (root, tmp_path):
        (folder / "a.workdoc.md").write_text(
            f"# Plan\n\n## Steps\n\n- [ ] 1. Saw\n\n## Forks\n\n{fork(1)}{fork(2)}", "utf-8"
        )
    (root / "link.workdoc.md").symlink_to(tmp_path / "a.workdoc.md")
    server = StdioServerParameters(command=WORKDOC, args=["mcp"], cwd=root, env=dict(os.environ))
    async with Client(server) as client:

        async def call(name, *, fails=False, **arguments):
            result = await client.call_tool(name, {"file": "a.workdoc.md", **arguments})
            assert result.is_error == fails, result
            return result.structured_content or result.content[0].text

        names = {tool.name for tool in (await client.list_tools()).tools}
        assert names == {"status", "prompt", "apply", "answer", "next", "step", "gate", "changes", "why", "wait"}
        assert [plan["path"] for plan in (await call("status", file=None))["plans"]] == ["a.workdoc.md"]
        assert (await call("gate"))["verdict"] == "ask"
        assert await call("answer", fork=1, text="slowly") == "Fork 1 is answered."
        assert (await call("wait", timeout=0))["news"] == []
        workdoc("answer", root / "a.workdoc.md", 2, "B")
        assert [each["number"] for each in (await call("wait"))["news"]] == [2]
        assert "slowly" in await call("prompt")
        applied = await call(
            "apply", operations=[{"op": "settle", "fork": 1, "resolution": "Slowly."}, {"op": "approve"}]
        )
        assert "Settled 1" in applied["summary"] and len(applied["refusals"]) == 1
        assert "Slowly." in json.dumps(await call("changes", since="pass"))
        assert "not approved" in await call("step", step=1, state="in_progress")
        workdoc("approve", root / "a.workdoc.md")
        assert "no passing evidence" in await call("step", step=1, state="done")
        assert "`passed`" in await call("step", step=1, state="done", evidence="It is sawn", fails=True)
        assert (await call("gate", done=True))["verdict"] == (await call("status"))["plans"][0]["gate"]["verdict"]
        assert (await call("gate", done=True))["verdict"] == "ask"
        assert await call("step", step=1, state="done", evidence="It is sawn", passed=True) == "Step 1 is done."
        assert (await call("gate", done=True))["verdict"] == "continue"
        assert "no step 9" in await call("step", step=9, state="done", fails=True)
        for file in ("../a.workdoc.md", str(tmp_path / "a.workdoc.md"), "link.workdoc.md"):
            assert "outside the project" in await call("prompt", file=file, fails=True)


async def test_next_runs_only_commands_that_this_user_approved_and_a_wait_reports_progress(tmp_path, home):
    root = make_repository(tmp_path / "project")
    (root / PLAN).write_text(STEPS, "utf-8")
    workdoc("approve", PLAN, cwd=root)
    async with Client(StdioServerParameters(command=WORKDOC, args=["mcp"], cwd=root, env=dict(os.environ))) as client:

        async def go():
            result = await client.call_tool("next", {"file": PLAN})
            return result.content[0].text if result.is_error else result.structured_content

        assert "say one" in (await go())["started"]
        failed = await go()
        assert (failed["verdict"], failed["runs"][0]["result"]) == ("ask", "failed with status 1")
        (root / "a.txt").write_text("one")
        assert (await go())["finished"] == "step 1"

        shutil.rmtree(home / ".cache")  # As in a clone on another machine.
        assert "was not shown" in await go()

        reports = []

        async def on_progress(*report):
            reports.append(report)

        await client.call_tool("wait", {"file": PLAN, "timeout": 0})
        await client.call_tool("wait", {"file": PLAN, "timeout": 1}, progress_callback=on_progress)
        assert reports
