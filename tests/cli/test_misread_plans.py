"""Small plans shaped after public bug reports, through the real command. `misread-plans.json` says what is right."""

import json
from pathlib import Path

import pytest

from support import workdoc

CASES = json.loads(Path(__file__).with_name("misread-plans.json").read_text("utf-8"))
# For each case in turn: its steps and questions before its commands, and what must hold after them.
RIGHT = [
    {"steps": "1 done, 2 pending, 3 pending", "done": "ask"},
    {"steps": "1.1 done", "findings": ["unclosed-block"], "done": "stop"},
    {"steps": "1.1 done, 1.2 pending, 1.3 pending", "done": "ask"},
    {"questions": ["open Nesting: May a tag hold other tags?", "open Limit: How many per note?"], "gate": "ask"},
    {"steps": "None done, None pending", "done": "ask"},
    {"questions": ["open Where are tags kept?"], "gate": "ask"},
    {"steps": "1 pending, 1.1 done optional, 1.2 pending optional", "holds": "- [x]\\* 1.2 Test"},
    {"steps": "1 done, 1.1 done, 1.2 pending optional", "holds": "- [x]\\* 1.2 Probar", "done": "continue"},
    {"questions": ["open 上限是多少？"], "answered": "每条笔记最多有 20 个标签。"},
    {"questions": ["open 保存先", "settled 編集 B"], "gate": "ask"},
    {"questions": ["open タグは入れ子にしますか？"], "gate": "ask"},
    {"questions": ["settled 标签可以嵌套吗？", "settled 上限是多少？"]},
    {"questions": ["answered 标签存在哪里？ B"], "holds": "### ✅ 1.", "gate": "continue"},
    {"questions": ["open Wo liegen die Tags?"], "gate": "ask", "answered": "Tags? **Answer:** 20 | Geklärt |"},
    {"steps": "None done", "questions": ["open ¿Se anidan las etiquetas?"], "gate": "ask"},
    {"questions": ["open 标签可以嵌套吗？"], "gate": "ask"},
    {"gate": "continue", "findings": []},
    {"gate": "continue", "findings": []},
    {"steps": "1.1 pending, 1.1.1 pending, 1.2 pending, 1.2 pending", "holds": "[ ] 1.1 Tag table\n  - [x] 1.1.1"},
    {
        "steps": "T001 pending, T002 pending, T002 pending, T003 pending",
        "findings": ["duplicate-number"],
        "holds": "[x] T001",
    },
    {"steps": "S01 done, S02 pending", "done": "ask"},
    {"steps": "T01 pending, T02 pending", "done": "ask"},
    {"done": "ask"},
    {"steps": "1.1 done, 1.2 pending, 1.3 pending", "done": "ask"},
    {"steps": "1 done, 2 pending, 3 pending", "holds": "- 3. [x] Tag page"},
    {"questions": ["settled 태그 개수 확인 A"], "gate": "continue"},
    {"gate": "continue", "findings": []},
    {"questions": ["open ¿Dónde se guardan las etiquetas?"], "gate": "ask"},
    {"questions": ["open How many?"], "holds": "| How many? | Twenty | Backend |"},
    {
        "questions": ["settled タグは入れ子にするか", "open いくつまで付けられるか"],
        "holds": "| いくつまで付けられるか **Answer:** 20個 | Resolved | T-002 |",
        "gate": "continue",
    },
    {"questions": ["open Where are tags kept?"], "holds": "kept? **Answer:** A table | Resolved |"},
    {"steps": "1.1 done, 1.2 pending, 1.3 pending, 1.4 pending", "holds": "2) [x] 1.3 Tag page"},
    {"steps": "1 done, 1.1 done, 1.2 pending optional", "done": "continue"},
    {"steps": "1 done, 2 pending optional, 3 pending", "says": "Go on with step 3"},
    {"questions": ["open Where are tags kept?"], "gate": "ask"},
    {"questions": ["settled Do tags nest?"], "gate": "continue"},
    {"steps": "1 pending, 2 pending"},
    {"questions": ["open How long are logs kept?"], "holds": "A (was: TBD - legal says never more than 90 days)"},
    {"is_plan": False},
]


def in_words(*parts):
    return " ".join(str(part) for part in parts if part)


@pytest.mark.parametrize(("case", "right"), list(zip(CASES, RIGHT, strict=True)), ids=[case["kind"] for case in CASES])
def test_it_is_read_rightly(case, right, tmp_path):
    path = tmp_path / case["path"]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(case["text"], "utf-8")
    (tmp_path / ".workdoc.toml").touch()

    def run(*arguments):
        return workdoc(*arguments, cwd=tmp_path).stdout

    plans = json.loads(run("status", "--format", "json"))
    assert bool(plans) == right.get("is_plan", True)
    if not plans:
        return
    steps = [
        in_words(str(step["number"]), step["state"], step["optional"] and "optional") for step in plans[0]["steps"]
    ]
    assert ", ".join(steps) == right.get("steps", "")
    questions = plans[0]["forks"]
    assert [in_words(each["state"], each["title"], each["choice"]) for each in questions] == right.get("questions", [])

    for words in (command.split(maxsplit=3) for command in case["commands"]):
        if words[0] in ("step", "answer", "pass"):
            assert workdoc(*words, cwd=tmp_path).returncode == 0
    for key, flags in (("gate", []), ("done", ["--done"])):
        assert key not in right or run("gate", path, *flags).split()[0] == right[key]
    assert "says" not in right or right["says"] in run("gate", path)
    if "findings" in right:
        assert [each["code"] for each in json.loads(run("check", path, "--format", "json"))] == right["findings"]
    if "answered" in right:
        run("answer", path, questions[0]["ref"], "20")
    assert right.get("holds", right.get("answered", "")) in path.read_text("utf-8")
