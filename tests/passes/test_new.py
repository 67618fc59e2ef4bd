"""`workdoc new`, with a stand-in for a model and with none."""

import json
import sys

import pytest

from support import fork, workdoc
from support.programs import reply

pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are scripts with a #! line"),
    pytest.mark.usefixtures("programs"),
]

BEFORE = fork(1, "The second, if it is fast.") + fork(2)
ASK = {"op": "ask", "title": "Which format?", "options": ["CSV.", "JSON."]}


def test_new_writes_a_skeleton_without_a_model_and_says_so(project):
    (project / ".workdoc.toml").write_text('new-name = "plans/{slug}.workdoc.md"\n')
    result = workdoc("new", "--task", "Export ../reports as CSV", cwd=project)
    [path] = (project / "plans").iterdir()
    assert result.stdout == f"Wrote a skeleton to plans/{path.name}, because there is no model.\n"
    assert "ANTHROPIC_API_KEY" in result.stderr
    assert path.read_text("utf-8").startswith("# Export ../reports as CSV\n")
    findings = json.loads(workdoc("check", path, "--format", "json").stdout)
    assert [finding["code"] for finding in findings] == ["unanswered-fork"]


@pytest.mark.parametrize("task", ["natural_list takes or", "app.py is slow", "iOS sign-in"])
def test_new_leaves_a_name_from_code_as_it_is_written(project, task):
    workdoc("new", "a.workdoc.md", "--task", task, cwd=project)
    assert (project / "a.workdoc.md").read_text("utf-8").startswith(f"# {task}\n")


def test_new_has_a_model_draft_the_plan(programs, project):
    programs.install("model", reply({"op": "note", "key": "goal", "text": "Reports can be exported."}, ASK))
    result = workdoc("new", "plan.md", "--task", "Add export. Keep it small.", cwd=project)
    assert (result.returncode, result.stdout) == (0, "Drafted plan.md with 1 fork.\n")
    assert "Keep it small." in programs.call("model")["prompt"]
    assert "Reports can be exported." in (project / "plan.md").read_text("utf-8")
    [status] = json.loads(workdoc("status", "--format", "json", cwd=project).stdout)
    assert [(found["title"], found["state"]) for found in status["forks"]] == [("Which format?", "open")]


def test_new_never_overwrites(programs, project):
    plan = project / "a.workdoc.md"
    plan.write_text(BEFORE, "utf-8")
    programs.install("model", reply(ASK), then="open('late.md', 'w').write('Mine.')")
    assert workdoc("new", plan, "--task", "Add export").returncode == 2
    assert (programs.call("model"), plan.read_text("utf-8")) == (None, BEFORE)
    assert workdoc("new", plan.with_name("late.md"), "--task", "Add export").returncode == 2
    assert plan.with_name("late.md").read_text() == "Mine."


@pytest.mark.parametrize("behaviour", [{"status": 1}, {"output": reply()}, {"output": reply({"op": "dance"})}])
def test_new_writes_nothing_when_the_model_fails(programs, project, behaviour):
    programs.install("model", **behaviour)
    result = workdoc("new", "plans/a.md", "--task", "Add export", cwd=project)
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert [path.name for path in project.iterdir()] == [".git"]


@pytest.mark.parametrize(
    "arguments", [("--task", " ? "), ("--task", "Caf\udce9"), ("-", "--task", "Export")], ids=ascii
)
def test_new_refuses_bad_usage(project, arguments):
    assert workdoc("new", *arguments, cwd=project).returncode == 2
    assert [path.name for path in project.iterdir()] == [".git"]
