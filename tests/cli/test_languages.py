"""Plans in other languages, through the command."""

from support.plan_file import PlanFile


def test_a_clarification_with_a_full_width_colon_is_answered_in_place(tmp_path):
    text = "# 功能规格：标签\n\n- **FR-001**：每条笔记最多有 [NEEDS CLARIFICATION：上限是多少？] 个标签。\n"
    plan = PlanFile(tmp_path, "specs/001-tags/spec.md", text)
    assert plan.steps == ""
    assert plan.questions == ["open 上限是多少？"]
    plan.run("answer", plan.status[0]["forks"][0]["ref"], "20")
    assert "每条笔记最多有 20 个标签。" in plan.text()


def test_answer_tags_with_full_width_signs_are_read(tmp_path):
    text = (
        "# 質問\n\n## Q1：保存先\n\nA) テーブル\nB) ファイル\n\n[Answer]：\n\n## Q2：編集\n\nA) 所有者\nB) 全員\n\n"
        "[Answer]: Ｂ\n"
    )
    plan = PlanFile(tmp_path, "aidlc-docs/inception/requirements/questions.md", text)
    assert plan.steps == ""
    assert plan.questions == ["open 保存先", "settled 編集 B"]
    assert plan.gate() == "ask"


def test_a_full_width_question_mark_makes_a_question(tmp_path):
    text = "# 設計\n\n## Open Questions\n\nタグは入れ子にしますか？\n"
    plan = PlanFile(tmp_path, "openspec/changes/add-tags/design.md", text)
    assert plan.steps == ""
    assert plan.questions == ["open タグは入れ子にしますか？"]
    assert plan.gate() == "ask"


def test_answer_labels_with_full_width_colons_settle_their_questions(tmp_path):
    text = (
        "# 设计\n\n## Open Questions\n\n- 标签可以嵌套吗？\n  **Answer：** 不可以。\n- 上限是多少？\n"
        "  - **Decision**：二十\n"
    )
    plan = PlanFile(tmp_path, "openspec/changes/add-tags/design.md", text)
    assert plan.steps == ""
    assert plan.questions == ["settled 标签可以嵌套吗？", "settled 上限是多少？"]


def test_a_letter_with_a_chinese_full_stop_is_a_plain_answer(tmp_path):
    text = (
        "# 计划\n\n### ❗ 1. 标签存在哪里？\n\n- **A.** 数据库表。\n- **B.** 文件。\n\n**Recommendation:** A\n\n"
        "#### Input\n\nB。\n\n---\n"
    )
    plan = PlanFile(tmp_path, "a.workdoc.md", text)
    assert plan.steps == ""
    assert plan.questions == ["answered 标签存在哪里？ B"]
    assert plan.run("pass", "--backend", "rules").returncode == 0
    assert plan.gate() == "continue"
    assert "### ✅ 1." in plan.text()


def test_a_german_table_of_questions_is_answered_in_german(tmp_path):
    text = "# Plan\n\n## Offene Fragen\n\n| # | Frage | Status |\n|---|---|---|\n| O1 | Wo liegen die Tags? | offen |\n"
    plan = PlanFile(tmp_path, "PLAN.md", text)
    assert plan.steps == ""
    assert plan.questions == ["open Wo liegen die Tags?"]
    assert plan.gate() == "ask"
    plan.run("answer", plan.status[0]["forks"][0]["ref"], "20")
    assert "Tags? **Answer:** 20 | Geklärt |" in plan.text()


def test_spanish_headings_tell_steps_from_questions(tmp_path):
    text = "# Plan\n\n## Tareas\n\n- [x] Crear la tabla\n\n## Preguntas abiertas\n\n- [ ] ¿Se anidan las etiquetas?\n"
    plan = PlanFile(tmp_path, "plans/etiquetas.md", text)
    assert plan.steps == "None done"
    assert plan.questions == ["open ¿Se anidan las etiquetas?"]
    assert plan.gate() == "ask"


def test_a_chinese_heading_holds_open_questions(tmp_path):
    text = "# 功能规格：标签\n\n## 待确认问题\n\n- 标签可以嵌套吗？\n"
    plan = PlanFile(tmp_path, "specs/001-tags/spec.md", text)
    assert plan.steps == ""
    assert plan.questions == ["open 标签可以嵌套吗？"]
    assert plan.gate() == "ask"


def test_none_in_chinese_is_no_question(tmp_path):
    text = "# 设计\n\n## Open Questions\n\n- 无。\n"
    plan = PlanFile(tmp_path, "openspec/changes/add-tags/design.md", text)
    assert plan.steps == ""
    assert plan.questions == []
    assert plan.gate() == "continue"
    assert plan.findings() == []


def test_none_in_german_is_no_question(tmp_path):
    text = "# Entwurf\n\n## Open Questions\n\n- Keine.\n"
    plan = PlanFile(tmp_path, "openspec/changes/add-tags/design.md", text)
    assert plan.steps == ""
    assert plan.questions == []
    assert plan.gate() == "continue"
    assert plan.findings() == []
