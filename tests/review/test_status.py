import json

from support import workdoc


def test_text_puts_what_waits_for_the_human_first(export):
    result = workdoc("status", cwd=export.parent)
    assert result.returncode == 0
    assert result.stdout.splitlines()[:4] == [
        "Move large exports to a background job  export.workdoc.md",
        "  1 of 5 forks settled",
        "  waits for you        3. How long does the old endpoint stay?",
        "  waits for a pass     2. Where do jobs wait?",
    ]


def test_json(export):
    [plan] = json.loads(workdoc("status", export, "--format", "json").stdout)
    assert set(plan) == {
        "path",
        "title",
        "dialect",
        "forks",
        "comments",
        "steps",
        "checks",
        "gate",
        "standing",
        "verdict",
        "progress",
        "waiting",
        "turn",
        "unread",
        "agent",
        "life",
    }
    assert set(plan["forks"][0]) == {"number", "ref", "title", "line", "state", "choice"}
    assert [(fork["number"], fork["line"], fork["state"], fork["choice"]) for fork in plan["forks"]] == [
        (1, 14, "settled", "A"),
        (2, 33, "answered", "A"),
        (3, 48, "open", None),
        (4, 64, "answered", None),
        (5, 79, "answered", "B"),
    ]


def test_no_plans(tmp_path):
    (tmp_path / "notes.md").write_text("# Notes\n")
    assert workdoc("status", cwd=tmp_path).stdout == "No plans found.\n"
    assert workdoc("status", "notes.md", "--format", "json", cwd=tmp_path).stdout == "[]\n"
