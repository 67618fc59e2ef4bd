"""Questions as people and other tools write them: listed, answered and gated by the command."""

from support.plan_file import PlanFile
from workdoc_grammar.plan import parse


def test_questions_in_a_callout_are_open(tmp_path):
    text = (
        "# Tags\n\n## Open Questions\n\n> [!NOTE]\n> 1. **Nesting:** May a tag hold other tags?\n"
        "> 2. **Limit:** How many per note?\n"
    )
    plan = PlanFile(tmp_path, ".claude/plans/tags.md", text)
    assert plan.steps == ""
    assert plan.questions == ["open Nesting: May a tag hold other tags?", "open Limit: How many per note?"]
    assert plan.gate() == "ask"


def test_an_escaped_answer_tag_is_an_open_question(tmp_path):
    text = "# Questions\n\n## Question 1\nWhere are tags kept?\n\nA) A table\n\nB) A file\n\n\\[Answer]:\n"
    plan = PlanFile(tmp_path, "aidlc-docs/inception/requirements/questions.md", text)
    assert plan.steps == ""
    assert plan.questions == ["open Where are tags kept?"]
    assert plan.gate() == "ask"


def test_lists_inside_a_follow_up_question_are_no_further_questions(tmp_path):
    text = (
        "# 계획\n\n## Follow-up Questions for Clarification\n\n### FQ1: 태그 개수 확인\n"
        "앞의 선택이 요구사항과 다릅니다.\n\n**요구사항**:\n- 노트당 스무 개\n- 사용자당 백 개\n\n"
        "**Q4 답변**: 열 개\n\n**질문**: 어느 쪽을 따를까요?\n\nA) 요구사항\nB) 앞의 선택\n\n[Answer]: A\n"
    )
    plan = PlanFile(tmp_path, "aidlc-docs/inception/requirements/questions.md", text)
    assert plan.steps == ""
    assert plan.questions == ["settled 태그 개수 확인 A"]
    assert plan.gate() == "continue"


def test_a_label_that_only_resembles_open_questions_asks_nothing(tmp_path):
    text = (
        "# Survey form\n\n## Pitfalls\n\n**Open-ended questions**\n- **Problem:** Free text is hard to tally\n"
        "- **Fix:** Offer three choices\n"
    )
    plan = PlanFile(tmp_path, ".claude/plans/tags.md", text)
    assert plan.steps == ""
    assert plan.questions == []
    assert plan.gate() == "continue"
    assert plan.findings() == []


def test_questions_in_an_ai_dlc_space_are_found(tmp_path):
    text = (
        "# Preguntas de diseño\n\n## Q1. ¿Dónde se guardan las etiquetas?\n\nA. En una tabla\nB. En un archivo\n"
        "X. Otro\n\n[Answer]:\n"
    )
    plan = PlanFile(
        tmp_path, "aidlc/spaces/default/intents/260101-tags/construction/u1/nfr-design/nfr-design-questions.md", text
    )
    assert plan.steps == ""
    assert plan.questions == ["open ¿Dónde se guardan las etiquetas?"]
    assert plan.gate() == "ask"


def test_an_answer_goes_in_the_empty_answer_cell_and_not_the_owners(tmp_path):
    text = "# Design\n\n## Open Questions\n\n| Question | Answer | Owner |\n|---|---|---|\n| How many? | | Backend |\n"
    plan = PlanFile(tmp_path, "openspec/changes/add-tags/design.md", text)
    assert plan.steps == ""
    assert plan.questions == ["open How many?"]
    assert plan.run("answer", "57e5bab5", "Twenty").returncode == 0
    assert "| How many? | Twenty | Backend |" in plan.text()


def test_an_answer_changes_the_status_cell_and_leaves_the_task_cell_alone(tmp_path):
    text = (
        "# 設計\n\n## Open Questions（未確定）\n\n| ID | 分類 | 問い | 状態 | 影響タスク |\n|---|---|---|---|---|\n"
        "| OQ-1 | 保存 | タグは入れ子にするか | Confirmed | T-001 |\n"
        "| OQ-2 | 上限 | いくつまで付けられるか | Open | T-002 |\n"
    )
    plan = PlanFile(tmp_path, "openspec/changes/add-tags/design.md", text)
    assert plan.steps == ""
    assert plan.questions == ["settled タグは入れ子にするか", "open いくつまで付けられるか"]
    assert plan.run("answer", parse(text).threads[1].ref, "20個").returncode == 0
    assert plan.gate() == "continue"
    assert "| いくつまで付けられるか **Answer:** 20個 | Resolved | T-002 |" in plan.text()


def test_an_answered_row_no_longer_says_open(tmp_path):
    text = (
        "# Plan\n\n## Open Questions\n\n| # | Question | Status |\n|---|---|---|\n"
        "| O1 | Where are tags kept? | open |\n"
    )
    plan = PlanFile(tmp_path, "PLAN.md", text)
    assert plan.steps == ""
    assert plan.questions == ["open Where are tags kept?"]
    assert plan.run("answer", "86eb7cb1", "A table").returncode == 0
    assert "kept? **Answer:** A table | Resolved |" in plan.text()


def test_a_question_under_a_numbered_heading_is_titled_by_its_words(tmp_path):
    text = "# Questions\n\n### Question 2-1\nWhere are tags kept?\n\nA) A table\nB) A file\n\n[Answer]:\n"
    plan = PlanFile(tmp_path, "aidlc-docs/inception/requirements/questions.md", text)
    assert plan.steps == ""
    assert plan.questions == ["open Where are tags kept?"]
    assert plan.gate() == "ask"


def test_an_open_questions_heading_is_no_fork(tmp_path):
    text = "# Tags\n\n## Open questions\n\n- Do tags nest?\n  **Answer:** No.\n"
    plan = PlanFile(tmp_path, "a.plan.md", text)
    assert plan.steps == ""
    assert plan.questions == ["settled Do tags nest?"]
    assert plan.gate() == "continue"


def test_an_answer_keeps_the_remark_that_stood_in_its_place(tmp_path):
    text = (
        "# Questions\n\n## Question 1\nHow long are logs kept?\n\nA) 30 days\nB) A year\n\n"
        "[Answer]: TBD - legal says never more than 90 days\n"
    )
    plan = PlanFile(tmp_path, "aidlc-docs/questions.md", text)
    assert plan.steps == ""
    assert plan.questions == ["open How long are logs kept?"]
    assert plan.run("answer", "1", "A").returncode == 0
    assert "A (was: TBD - legal says never more than 90 days)" in plan.text()
