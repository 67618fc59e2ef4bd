"""Plans as people and formatters really write them. `tests/cli/test_misread_plans.py` has a case of each kind too."""

import pytest

from support import fork
from workdoc_grammar.edits.places import make_room
from workdoc_grammar.edits.questions import answer_question, choose_option, recommended_option, reply_to_question
from workdoc_grammar.edits.steps import add_evidence, set_state
from workdoc_grammar.edits.writing import replace_columns
from workdoc_grammar.markdown.text import today
from workdoc_grammar.plan import parse
from workdoc_grammar.queries.approval import plan_digest
from workdoc_grammar.queries.detection import place_of, recognised
from workdoc_grammar.queries.fingerprint import content_digest
from workdoc_grammar.queries.unread import unread_in

OPEN = "# Loans\n\n## Open questions\n\n"
SPACE = "aidlc/spaces/default/intents/a/aidlc-state.md"
# Steps; a step; open questions; none; answer; a question's column; status; open; resolved; agreement; B; unsure.
LANGUAGES = [
    "Tasks|Step 1: a|Open questions|None.|Answer|Question|Status|open|answered|I agree|go with B|not sure",
    "二、实施步骤|第一步：a|待确认问题清单|暂无。|回答|问题|状态|待定|已解决|同意。|选Ｂ吧|不确定",
    "実装手順|ステップ１：a|未解決の質問|特になし|回答|質問|状態|未定|確定|推奨どおりで|Bでお願いします|わかりません",
    "구현 단계|1단계: a|미해결 질문|없음|답변|질문|상태|미정|해결됨|동의합니다|B로 하겠습니다|잘 모르겠어요",
    "Pasos|Paso 1: a|Dudas pendientes|Ninguna por ahora.|"
    "Respuesta|Pregunta|Estado|abierta|resuelta|De acuerdo|la B|no sé",
    "Tarefas|Etapa 1: a|Questões em aberto|Nenhuma.|"
    "Resposta|Pergunta|Situação|pendente|resolvida|Concordo|opção B|não sei",
    "Aufgaben|Schritt 1: a|Offene Punkte|Keine.|Antwort|Frage|Stand|offen|geklärt|Einverstanden|B bitte|weiß nicht",
    "Étapes|Étape 1 : a|Questions ouvertes|Aucune.|"
    "Réponse|Question|Statut|ouverte|résolue|D’accord|oui, B|je ne sais pas",
]


def read(text, path="plans/a.md"):
    return recognised(parse(text), place_of(path))


def states(text, path="plans/a.md"):
    return [question.state for question in read(text, path).work.questions]


def steps(text, path="plans/a.md"):
    return [(step.number, step.title, step.state) for step in read(text, path).work.steps]


@pytest.mark.parametrize("words", LANGUAGES)
def test_each_language(words):
    work, step, asking, none, answer, question, status, is_open, resolved, agree, second, unsure = words.split("|")
    assert steps(f"## {work}\n\n1. Saw\n") == [("1", "Saw", "pending")]
    assert [title for _, title, _ in steps(f"### {step}\n")] == ["a"]
    assert states(f"## {asking}\n\n- {none}\n") == []
    assert states(f"## {asking}\n\n- One?\n- Two?\n  {answer}: 2\n- Three?\n  {answer}: {is_open}\n") == [
        "open",
        "settled",
        "open",
    ]
    table = f"| {status} | {question} |\n|-|-|\n| {is_open} | One |\n| {resolved} | Two |\n"
    assert states(table) == ["open", "settled"]
    plan = read(table)
    assert (
        states(answer_question(plan, plan.work.questions[0], "1").text.replace("**Answer:** 1", "")) == ["settled"] * 2
    )
    assert [parse(fork(1, said)).forks[0].choice.letter for said in (agree, second)] == ["A", "B"]
    assert states(f"{OPEN}- One?\n  **Answer:** {unsure}\n") == ["answered"]


@pytest.mark.parametrize(
    "said", ["不同意", "不选B", "A还是B？", "Bはやめて", "nicht B", "no, la B", "pas d'accord", "B 말고"]
)
def test_a_no_in_any_language_is_free_text(said):
    assert parse(fork(1, said)).forks[0].answer.kind == "free"


@pytest.mark.parametrize("item", ["Keine Migration nötig, klären", "无法确定上限", "Ninguna API cubre esto"])
def test_a_doubt_that_starts_like_none_is_a_question(item):
    assert states(f"{OPEN}- {item}\n") == ["open"]


def test_a_fork_with_full_width_signs():
    [found] = parse("### ❗ １．存哪里？\n\nＡ、表\nＢ、文件\n\n**推荐：** Ｂ\n\n#### Input：同意\n").forks
    assert (found.number, found.title, found.choice.letter, found.choice.text) == (1, "存哪里？", "B", "文件")


@pytest.mark.parametrize(
    ("path", "box", "state"),
    [
        *((SPACE, f"[{mark}]", "in_progress") for mark in "-?R"),
        (SPACE, "[S]", "skipped"),
        ("specs/001-a/tasks.md", "[-]", "pending"),
        ("openspec/changes/a/tasks.md", "[1]", "pending"),
        ("plans/a.md", "[!]", "pending"),
        ("plans/a.md", "[ x]", "done"),
        ("plans/a.md", "\\[ \\]", "pending"),
        ("plans/a.md", "［ｘ］", "done"),
    ],
)
def test_a_box_is_read_and_ticked_where_it_stands(path, box, state):
    plan = read(f"- {box} Saw\n", path)
    assert steps(plan.text, path) == [(None, "Saw", state)]
    after = set_state(plan, plan.work.steps[0], "pending" if state == "done" else "done")
    assert after.text.startswith(f"- {box[0]}") and after.text.endswith(f"{box[-1]} Saw\n")
    assert content_digest(after) == content_digest(plan)


@pytest.mark.parametrize("item", ["[1] A paper", "[a](b.md)", "[x][docs]"])
def test_a_citation_or_a_link_is_no_box(item):
    assert not steps(f"- {item}\n")


def test_an_id_is_kept_and_a_name_is_not_taken_for_one():
    text = "- [ ] TASK-007 Saw\n- [ ] S2: Glue\n- [ ] S3 bucket\n- [ ] 步骤 4：Paint\n"
    assert [step[:2] for step in steps(text)] == [
        ("TASK-007", "Saw"),
        ("S2", "Glue"),
        (None, "S3 bucket"),
        ("4", "Paint"),
    ]


def test_numbers_that_start_over_get_their_task_and_ids_do_not():
    text = "## Task 1\n\n- [ ] Step 1: a\n- [ ] 7.1 b\n\n## Task 2\n\n- [ ] Step 1: c\n- [ ] Step 2: d\n"
    assert [number for number, *_ in steps(text)] == ["1.1", "7.1", "2.1", "2.2"]


def test_work_in_a_callout_is_edited_inside_it():
    plan = read(f"{OPEN}> [!question] How long?\n\n## Steps\n\n> [!todo]\n> - [ ] Saw\n> - [ ] Glue\n")
    approved = content_digest(plan)
    plan = set_state(plan, plan.work.steps[0], "done")
    plan = add_evidence(plan, plan.work.steps[0], "sawn")
    assert content_digest(plan) == approved
    plan = answer_question(plan, plan.work.questions[0], "A week")
    assert plan.text == (
        f"{OPEN}> [!question] How long?\n>\n> **Answer:** A week\n\n## Steps\n\n"
        "> [!todo]\n> - [x] Saw\n>   - Evidence: sawn\n> - [ ] Glue\n"
    )


def test_a_note_among_the_steps_is_none_of_them():
    assert len(steps("## Steps\n\n1. Saw\n\n> [!NOTE]\n> 1. Is it dry?\n> 2. Mind the dust.\n")) == 1


def test_a_fence_that_runs_on_over_a_box_is_reported():
    text = "- [x] Saw\n\n```python\nnever closed\n\n- [ ] Glue\n\n```sh\nmake\n```\n"
    assert [(each.line, each.shape) for each in unread_in(read(text))] == [(5, "fenced")]
    assert not unread_in(read(text.replace("```python", "```markdown") + "```\n"))


def test_a_format_1_approval_does_not_cover_what_that_release_could_not_read():
    text = "## Steps\n\n- [ ] 1. Saw\n"
    assert plan_digest(parse(f"## Ziel\n\nEin Regal.\n\n{text}\n> - [ ] Glue\n")) == plan_digest(parse(text))


@pytest.mark.parametrize(
    ("header", "row", "after"),
    [
        ("Question|Answer|Status", "How long? | TBD | 🔴 Open", "How long? | 9 | Resolved"),
        ("Question|Answer", "How long? | TBD, ask Ann", "How long? | 9 (was: TBD, ask Ann)"),
        ("#|Decision|Options", "1 | Term | a week, or a day", "1 | Term **Answer:** 9 | a week, or a day"),
        (
            "Owner|Topic|Status",
            "Ann | How long? | with legal",
            "Ann | How long? **Answer:** 9 | Resolved (was: with legal)",
        ),
    ],
)
def test_a_table_is_answered_by_its_columns(header, row, after):
    top = f"{OPEN}|{header}|\n|-|-|\n"
    plan = read(f"{top}| {row} |\n")
    assert answer_question(plan, plan.work.questions[0], "9").text == f"{top}| {after} |\n"
    ready, (line, column, _) = make_room(plan, plan.work.questions[0])
    assert [each.answer.text for each in replace_columns(ready, line, (column, column), "9").work.questions] == ["9"]


def test_plannotator_is_answered_by_a_tick():
    text = ":::question\nWhere?\n\n- Local only — cheap\n- Local - and a server\n\nRecommended: Local\n:::\n"
    plan = read(text)
    [question] = plan.work.questions
    assert [option.text for option in question.options] == ["Local only", "Local"]
    after = choose_option(plan, question, recommended_option(question))
    assert after.text == text.replace("- Local only", "- [ ] Local only").replace("- Local -", "- [x] Local -")

    plan = answer_question(plan, question, "What does it cost?")
    plan = reply_to_question(plan, plan.work.questions[0], "Little.")
    assert answer_question(plan, plan.work.questions[0], "Neither").text.endswith("Little.\n\n- [x] Neither\n:::\n")


def test_spec_kit_answers_go_under_a_heading_for_the_day():
    text = (
        "---\n\ndescription: a\n---\n# Loans\n\n## Clarifications\n\n### Session 2020-01-01\n\n- Q: who? → A: Ann\n\n"
        "## Rules\n\n- [NEEDS CLARIFICATION: when?] for \\[NEEDS CLARIFICATION: how long?]\n"
    )
    plan = read(text, "specs/001-loans/spec.md")
    for answer in ("Now", "a week"):
        plan = answer_question(plan, plan.work.open_questions[0], answer)
    assert plan.title == "Loans"
    assert plan.text.endswith(
        f"A: Ann\n\n### Session {today()}\n\n- Q: when? → A: Now\n- Q: how long? → A: a week\n\n"
        "## Rules\n\n- Now for a week\n"
    )


def test_a_superpowers_design_is_a_plan_and_a_spaces_memory_is_not():
    assert read("# Design\n", "docs/superpowers/specs/2026-01-01-a-design.md").dialect.name == "superpowers"
    assert read("# Team\n", "aidlc/spaces/default/memory/org.md") is None


@pytest.mark.parametrize(
    "body",
    [
        "| Question | Resolved? |\n|-|-|\n| One? | No |\n| Two? | |",
        "| Question | Answer | Status |\n|-|-|-|\n| One? | Leaning to 9 | Open |\n| Two? | | |",
        "Question | Answer\n--- | ---\nOne? |\nTwo? | TBD",
        "・どれにしますか？\n・いつですか？",
        "> - One?\n> - Two?",
        "None.\n\n- One?\n- Two?",
        "### Not yet resolved\n\n- One?\n\n### Partially resolved\n\n- Two?",
        "- ~~Which store?~~ Which cache?\n- ~~When?~~ Reopened: what now?",
        "N/A\n\nOne?\n\nTwo?",
        "No open questions.\n\n| Question | Answer |\n|-|-|\n| One? | |\n| Two? | |",
        "- ~~Redis~~ Postgres or SQLite?\n- [ ] ~~Monday~~ Tuesday?",
        "- One?\n  - Answer: waiting on legal\n- Two?\n  - 回答：田中さんに確認中",
    ],
)
def test_two_open_questions_are_answered_one_at_a_time(body):
    plan = read(f"{OPEN}{body}\n")
    assert states(plan.text) == ["open", "open"]
    assert states(answer_question(plan, plan.work.questions[0], "9").text) == ["settled", "open"]


@pytest.mark.parametrize(
    "text",
    [
        "```sh\nls\n\n## Open questions\n\n- Why?\n\n```sh\npwd\n```",
        "> [!question] Shall we?",
        "- [WIP] Glue",
        "\n\\- [ ] Glue",
    ],
)
def test_what_is_not_read_is_reported(text):
    assert len(unread_in(read(f"- [x] Saw\n\n{text}\n"))) == 1


@pytest.mark.parametrize(
    "text", ["2.Edit `a.py`", "- 2.Edit `a.py`", "- [x] 2. Glue - [ ] 3. Sand", "\n## Remaining steps\n\n2. Glue"]
)
def test_a_step_that_was_added_carelessly_is_reported(text):
    assert len(unread_in(read(f"## Steps\n\n- [x] 1. Saw\n{text}\n"))) == 1


@pytest.mark.parametrize("heading", ["Verbleibende Schritte", "Étapes restantes", "剩余步骤", "残りのタスク"])
def test_further_steps_are_reported_in_any_language(heading):
    assert len(unread_in(read(f"## Steps\n\n- [x] 1. Saw\n\n## {heading}\n\n2. Glue\n"))) == 1


@pytest.mark.parametrize(
    "line", ["Offene Frage: Welche DB?", "**Question ouverte :** quelle base ?", "待解决问题：用哪个数据库？"]
)
def test_a_labelled_question_is_reported_in_any_language(line):
    assert unread_in(read(f"# Plan\n\n{line}\n")) == [(2, "question")]


@pytest.mark.parametrize(
    "todo", ["{id: b, content: Glue, status: pending}", "Glue", "[ ] Glue", "title: Glue\n    status: completed"]
)
def test_a_todo_in_another_form_is_reported_and_leaves_the_one_above_alone(todo):
    first = "  - id: a\n    content: Saw\n    status: pending\n    dependencies:\n      - z\n"
    plan = read(f"---\ntodos:\n{first}  - {todo}\n---\n", ".cursor/plans/a.plan.md")
    assert ([step.state for step in plan.work.steps], unread_in(plan)) == (["pending"], [(7, "named")])


@pytest.mark.parametrize(
    ("status", "lines"), [("pending", [2]), ("in_progress", [2]), ("completed", []), ("cancelled", [])]
)
def test_an_unfinished_todo_is_reported_in_a_plan_of_our_own(status, lines):
    text = f"---\ntodos:\n  - id: a\n    content: Saw\n    status: {status}\n---\n## Steps\n\n- [x] 1. Glue\n"
    assert [each.line for each in unread_in(read(text, "a.workdoc.md"))] == lines


def test_a_task_with_no_box_is_reported_wherever_it_stands_unless_it_is_only_mentioned():
    text = "## Phase 1\n\n- [X] T001 Saw\n\n## Phase 2\n\n- T002 Glue\n\n## Order\n\n- T001 First\n"
    assert unread_in(read(text, "specs/001-a/tasks.md")) == [(6, "named")]


@pytest.mark.parametrize("space", [" ", "\xa0", "\u202f"])
def test_a_space_may_stand_before_the_colon_of_a_check(space):
    (step,) = read(f"## Étapes\n\n- [x] 1. Scier\n  - Verify{space}: `make`\n").work.steps
    assert [verify.text for verify in step.verifies] == ["`make`"]


def test_a_box_at_the_end_of_a_heading():
    plan = read("### Step 1: Saw [x]\n\n### Step 2: Glue [ ]\n")
    assert set_state(plan, plan.work.next_step, "done").text == plan.text.replace("[ ]", "[x]")


def test_a_choices_label_outranks_its_place():
    plan = read(":::question\nWhich language?\n\n- [ ] C\n- [ ] Go\n- [ ] Rust\n:::\n")
    assert "- [x] C\n" in answer_question(plan, plan.work.questions[0], "C").text


@pytest.mark.parametrize(
    "body",
    [
        "None.\n\n- We chose Redis.",
        "None. These were resolved in review.\n\n- Which store?",
        "- ~~Which store?~~ Redis.",
        "- ~~Which store~~? Redis",
        "- ~~The store~~ Redis",
    ],
)
def test_what_is_struck_out_or_only_remarked_on_stays_settled(body):
    assert states(f"{OPEN}{body}\n") == ["settled"]


@pytest.mark.parametrize("words", ["haven't decided", "will decide later", "I need to ask legal", "maybe the first"])
def test_an_answer_that_puts_the_decision_off_waits_for_a_pass(words):
    assert states(f"{OPEN}- Which?\n  - Answer: {words}\n") == ["answered"]


@pytest.mark.parametrize(
    ("below", "shapes"),
    [
        ("  Verify:\n  - `make`", ["bare"]),
        ("  - Verify:\n  - `make`", ["bare"]),
        ("  - **Verify:**", ["bare"]),
        ("  - Verify:\n    - `make`", []),
        ("  - Verify:\n    `make`", []),
        ("  - Verify:\n\n    ```sh\n    make\n    ```", []),
        ("\n**Open question:** Oil or wax?", ["question"]),
        ("\nFinish it [Needs clarification: with what?]", ["question"]),
        ("\nOpen questions: none.", []),
        ("\nOil or wax? [NEEDS CLARIFICATION]", ["question"]),
        ("\nDry it for [NEEDS CLARIFICATION] days", ["question"]),
        ("\nNo [NEEDS CLARIFICATION] markers remain", []),
        ("- 1b. Sand", ["named"]),
        ("\n1b) Sand", ["named"]),
        ("  - 1a. Measure first", []),
        ("\nFacts:\n- It is oak\n\n- [ ] 2. Glue\n  - Verify: `make`", ["box", "check"]),
        ("\nFacts:\n- It is oak\n\n- [ ] Glue\n  - Verify: `make`", ["check"]),
        ("\nDecisions:\n- Use oak\n\n2. [ ] Glue", ["box"]),
        ("\nUnknowns:\n- [ ] 1. Which wood\n- [ ] 2. Which glue", []),
        ("\nFacts:\n- It is oak\n\n- [ ] 2. Glue", ["box"]),
        ("\n## Checks\n\nVerification: `make`", ["check"]),
    ],
)
def test_what_gives_no_check_step_or_question_is_reported(below, shapes):
    plan = parse(f"## Steps\n\n- [x] 1. Saw\n{below}\n")
    assert [each.shape for each in unread_in(plan)] == shapes
