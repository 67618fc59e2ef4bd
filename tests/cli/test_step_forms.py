"""Steps as people and other tools write them: listed, ticked and gated by the command."""

from support.plan_file import PlanFile


def test_a_fence_inside_a_markdown_fence_hides_no_step(tmp_path):
    text = (
        "# Tags Plan\n\n> **For agentic workers:** follow each task.\n\n### Task 1: Docs\n\n"
        "- [x] **Step 1: Write the page**\n\n```markdown\nList them with:\n\n```bash\ntags list\n```\n\n"
        "That is all.\n```\n\n- [ ] **Step 2: Proofread**\n\n- [ ] **Step 3: Commit**\n\n```bash\ngit commit\n```\n"
    )
    plan = PlanFile(tmp_path, "docs/superpowers/plans/2026-01-01-tags.md", text)
    assert plan.steps == "1 done, 2 pending, 3 pending"
    assert plan.questions == []
    assert plan.gate("--done") == "ask"


def test_a_fence_closed_with_the_wrong_sign_stops_the_gate(tmp_path):
    text = "## 1. Store\n\n- [x] 1.1 Tag table\n\n~~~sh\nmake tags\n```\n\n## 2. Page\n\n- [ ] 2.1 Tag page\n"
    plan = PlanFile(tmp_path, "openspec/changes/add-tags/tasks.md", text)
    assert plan.steps == "1.1 done"
    assert plan.questions == []
    assert plan.gate("--done") == "stop"
    assert plan.findings() == ["unclosed-block"]


def test_an_openspec_box_with_an_unknown_mark_is_pending(tmp_path):
    text = "## 1. Store\n- [x] 1.1 Tag table\n- [~] 1.2 Tag route, put off\n- [?] 1.3 Tag page\n"
    plan = PlanFile(tmp_path, "openspec/changes/add-tags/tasks.md", text)
    assert plan.steps == "1.1 done, 1.2 pending, 1.3 pending"
    assert plan.questions == []
    assert plan.gate("--done") == "ask"


def test_a_box_in_a_callout_is_a_step(tmp_path):
    text = "# Tags\n\n## Tasks\n\n- [x] Tag table\n\n> [!todo] Before release\n> - [ ] Tag route\n"
    plan = PlanFile(tmp_path, "plans/tags.md", text)
    assert plan.steps == "None done, None pending"
    assert plan.questions == []
    assert plan.gate("--done") == "ask"


def test_an_optional_step_with_an_escaped_star_is_read_and_ticked(tmp_path):
    text = "# Implementation Plan\n\n- [ ] 1. Tags\n  - [x]\\* 1.1 Test the table\n  - [ ]\\* 1.2 Test the route\n"
    plan = PlanFile(tmp_path, ".kiro/specs/tags/tasks.md", text)
    assert plan.steps == "1 pending, 1.1 done optional, 1.2 pending optional"
    assert plan.questions == []
    assert [plan.run("step", name, "done", "--passed").returncode for name in ("1", "1.1", "1.2")] == [0, 0, 0]
    assert plan.gate("--done") == "continue"
    assert "- [x]\\* 1.2 Test" in plan.text()


def test_an_unticked_optional_step_with_an_escaped_star_keeps_it_when_ticked(tmp_path):
    text = (
        "# Plan de implementación\n\n- [x] 1. Etiquetas\n  - [x] 1.1 Crear la tabla\n  - [ ]\\* 1.2 Probar la tabla\n"
    )
    plan = PlanFile(tmp_path, ".kiro/specs/tags/tasks.md", text)
    assert plan.steps == "1 done, 1.1 done, 1.2 pending optional"
    assert plan.questions == []
    assert plan.run("step", "1.2", "done").returncode == 0
    assert "- [x]\\* 1.2 Probar" in plan.text()


def test_an_id_of_three_parts_is_ticked_though_another_id_is_repeated(tmp_path):
    text = "## 1. Store\n- [ ] 1.1 Tag table\n  - [ ] 1.1.1 Index on name\n- [ ] 1.2 Tag route\n- [ ] 1.2 Tag page\n"
    plan = PlanFile(tmp_path, "openspec/changes/add-tags/tasks.md", text)
    assert plan.steps == "1.1 pending, 1.1.1 pending, 1.2 pending, 1.2 pending"
    assert plan.questions == []
    assert plan.run("step", "1.1.1", "done").returncode == 0
    assert "[ ] 1.1 Tag table\n  - [x] 1.1.1" in plan.text()


def test_a_repeated_id_is_reported_and_the_others_can_be_ticked(tmp_path):
    text = (
        "# Tasks: Tags\n\n## Phase 1: Setup\n\n- [ ] T001 Tag table\n- [ ] T002 Tag route\n\n## Phase 2: Core\n\n"
        "- [ ] T002 Tag page\n- [ ] T003 Tag docs\n"
    )
    plan = PlanFile(tmp_path, "specs/001-tags/tasks.md", text)
    assert plan.steps == "T001 pending, T002 pending, T002 pending, T003 pending"
    assert plan.questions == []
    assert plan.run("step", "T001", "done").returncode == 0
    assert plan.findings() == ["duplicate-number"]
    assert "[x] T001" in plan.text()


def test_headings_that_start_with_a_box_are_steps(tmp_path):
    text = "# Tags\n\n## Tasks\n\n### [x] S01 — Tag table\n\nText.\n\n### [ ] S02 — Tag route\n\nText.\n"
    plan = PlanFile(tmp_path, "plans/tags.md", text)
    assert plan.steps == "S01 done, S02 pending"
    assert plan.questions == []
    assert plan.gate("--done") == "ask"


def test_headings_that_start_with_a_task_id_are_steps(tmp_path):
    text = "# Tags\n\n## Tasks\n\n### T01 -- Tag table\n\nText.\n\n### T02: Tag route\n\nText.\n"
    plan = PlanFile(tmp_path, "plans/tags.md", text)
    assert plan.steps == "T01 pending, T02 pending"
    assert plan.questions == []
    assert plan.gate("--done") == "ask"


def test_tasks_with_no_boxes_are_not_done(tmp_path):
    text = "## 1. Store\n- 1.1 Tag table\n- 1.2 Tag route\n"
    plan = PlanFile(tmp_path, "openspec/changes/add-tags/tasks.md", text)
    assert plan.steps == ""
    assert plan.questions == []
    assert plan.gate("--done") == "ask"


def test_a_box_that_lacks_a_space_is_pending(tmp_path):
    text = "## 1. Store\n- [x] 1.1 Tag table\n-[ ] 1.2 Tag route\n- [] 1.3 Tag page\n"
    plan = PlanFile(tmp_path, "openspec/changes/add-tags/tasks.md", text)
    assert plan.steps == "1.1 done, 1.2 pending, 1.3 pending"
    assert plan.questions == []
    assert plan.gate("--done") == "ask"


def test_boxes_after_list_numbers_are_read_and_ticked(tmp_path):
    text = "# Implementation Plan\n\n1. [x] Tag table\n2. [ ] Tag route\n- 3. [ ] Tag page\n"
    plan = PlanFile(tmp_path, ".kiro/specs/tags/tasks.md", text)
    assert plan.steps == "1 done, 2 pending, 3 pending"
    assert plan.questions == []
    assert plan.run("step", "3", "done").returncode == 0
    assert "- 3. [x] Tag page" in plan.text()


def test_a_tasks_id_outranks_its_list_number(tmp_path):
    text = "## 1. Store\n- [x] 1.1 Tag table\n1. [ ] 1.2 Tag route\n2) [ ] 1.3 Tag page\n+ [ ] 1.4 Tag docs\n"
    plan = PlanFile(tmp_path, "openspec/changes/add-tags/tasks.md", text)
    assert plan.steps == "1.1 done, 1.2 pending, 1.3 pending, 1.4 pending"
    assert plan.questions == []
    assert plan.run("step", "1.3", "done").returncode == 0
    assert "2) [x] 1.3 Tag page" in plan.text()


def test_an_optional_step_need_not_be_done(tmp_path):
    text = "# Plan\n\n- [x] 1. Tags\n  - [x] 1.1 Tag table\n  - [ ]* 1.2 Test the table\n"
    plan = PlanFile(tmp_path, ".kiro/specs/tags/tasks.md", text)
    assert plan.steps == "1 done, 1.1 done, 1.2 pending optional"
    assert plan.questions == []
    assert plan.gate("--done") == "ask"
    for name in ("1", "1.1"):
        plan.run("step", name, "done", "--passed")
    assert plan.gate("--done") == "continue"


def test_the_gate_passes_over_an_optional_step(tmp_path):
    text = "# Implementation Plan\n\n- [x] 1. Tag table\n- [ ]* 2. Test the table\n- [ ] 3. Tag route\n"
    plan = PlanFile(tmp_path, ".kiro/specs/tags/tasks.md", text)
    assert plan.steps == "1 done, 2 pending optional, 3 pending"
    assert plan.questions == []
    assert "Go on with step 3" in plan.run("gate").stdout


def test_a_list_under_a_step_by_step_heading_is_the_steps(tmp_path):
    text = "# Tags\n\n## Step-by-step implementation (in order)\n\n1. Add the table.\n2. Add the route.\n"
    plan = PlanFile(tmp_path, ".claude/plans/tags.md", text)
    assert plan.steps == "1 pending, 2 pending"
    assert plan.questions == []
