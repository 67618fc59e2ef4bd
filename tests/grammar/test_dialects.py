import pytest

from workdoc_grammar.edits.questions import add_answer_slot, answer_question, choose_option, promote
from workdoc_grammar.edits.steps import set_state
from workdoc_grammar.errors import RefusedError
from workdoc_grammar.markdown.text import today
from workdoc_grammar.plan import parse
from workdoc_grammar.queries.detection import place_of, recognised
from workdoc_grammar.queries.fingerprint import content_digest

CLAUDE = ".claude/plans/calm-otter.md"
SPEC = "specs/001-loans/spec.md"
KIRO = ".kiro/specs/loans/tasks.md"
OPENSPEC = "openspec/changes/loans/tasks.md"
CURSOR = ".cursor/plans/loans.plan.md"
AI_DLC = "aidlc-docs/questions.md"

OPEN = "# Loans\n\n## Open questions\n\n"
TODOS = "---\ntodos:\n  - id: shelf\n    content: Add a shelf\n    status: pending\n---\n# Loans\n"
EXECPLAN = "# Loans\n\n## Progress\n\n- [x] (2025-01-02) Add a shelf\n\n## Decision Log\n"
ANTIGRAVITY = "# Loans\n\n## Proposed Changes\n\n#### [NEW] [a.py](file:///p/a.py)\n\n## Verification Plan\n"
TAGGED = "## Question 1\nHow long?\n\nA) A week\nB) A month\n\n[Answer]:\n"
DIRECTIVE = ":::question\nHow long?\n\n- [ ] A week\n- [ ] A month\n\nRecommended: A week\n:::\n"
TABLE = "| Question | Owner |\n| --- | --- |\n| How long? | Ann |\n"

either_line_end = pytest.mark.parametrize("newline", ["\n", "\r\n"])


def read(text, path=CLAUDE):
    return recognised(parse(text), place_of(path))


@pytest.mark.parametrize(
    ("path", "text", "dialect"),
    [
        (CLAUDE, "# Loans\n", "claude-code"),
        (SPEC, "# Loans\n", "spec-kit"),
        ("a.md", "# Feature Specification: Loans\n", "spec-kit"),
        (KIRO, "# Loans\n", "kiro"),
        (OPENSPEC, "# Loans\n", "openspec"),
        (CURSOR, "# Loans\n", "cursor"),
        ("a.md", TODOS, "cursor"),
        ("a.md", EXECPLAN, "execplan"),
        ("a.md", "# Loans\n\n> **For agentic workers:** go in order.\n", "superpowers"),
        (AI_DLC, TAGGED, "ai-dlc"),
        ("a.md", DIRECTIVE, "plannotator"),
        ("rfcs/0001-loans.md", OPEN, "generic"),
        ("PLAN.md", OPEN, "generic"),
        ("_bmad-output/implementation-artifacts/1-2-loans.md", "# Loans\n", "bmad"),
        ("docs/stories/1.2.md", "# Story 1.2: Loans\n\n- [ ] Saw\n", "bmad"),
        ("docs/stories/ann.md", "# Story 1.2: Ann borrows a book\n\nShe likes it.\n", None),
        ("backlog/tasks/task-3 - Loans.md", "## Description\n", "backlog"),
        ("backlog/tasks/readme.md", "## Description\n", None),
        ("implementation_plan.md", ANTIGRAVITY, "antigravity"),
        ("guide.md", ANTIGRAVITY, None),
        ("work/task_plan.md", "# Loans\n", "planning-with-files"),
        ("skills/planning/templates/task_plan.md", "# Loans\n", None),
        ("plans/plan-loans.prompt.md", "## Plan: Loans\n", "copilot"),
        (".github/prompts/plan-a-feature.prompt.md", "## Steps\n\n1. Ask\n", None),
        *((path, "- [ ] Saw\n", "generic") for path in ("docs/plan/a.md", "LOAN_PLAN.md", "loan-plan.md", "plan-a.md")),
        ("docs/pricing-plan.md", "# Prices\n\n## Tier 1\n\n## Tier 2\n", None),
        ("docs/plan/capacity.md", "# Capacity\n\nTen a second.\n", None),
        (".claude/commands/create-plan.md", "- [ ] Saw\n", None),
        ("guide.md", OPEN + "- How long?\n\n" + TAGGED, None),
        ("guide.md", f"# Guide\n\n```\n{EXECPLAN}{DIRECTIVE}```\n", None),
        ("a.md", "# Feature Specification: [FEATURE NAME]\n", None),
        ("templates/a.md", EXECPLAN, None),
        (".claude/commands/plan.md", EXECPLAN, None),
        ("rfcs/0000-template.md", OPEN, None),
        ("plans/README.md", OPEN, None),
    ],
)
def test_detection(path, text, dialect):
    plan = read(text, path)
    assert (plan and plan.dialect.name) == dialect


@pytest.mark.parametrize(
    ("body", "states"),
    [
        ("- How long?\n  - A week\n  - A month\n- Who pays?", "oo"),
        ("1. How long?\n2. ~~Who pays?~~", "os"),
        ("- [ ] How long?\n- [x] Who pays?", "os"),
        ("How long?\n\nWho pays?", "oo"),
        ("### 1. Length\n\n- A week\n- A month\n\n### 2. Fees\n\n**Decision: none**", "os"),
        ("### Length\n\n**Question**: How long?\n\n- A week\n- A month", "o"),
        ("### Length\n\n- How long?\n- Renewable?\n\n### Resolved\n\n- Who pays?", "oos"),
        ("### Resolved during planning\n\n- Fees\n\n### To be resolved before launch\n\n- Length", "so"),
        (TABLE, "o"),
        ("| Question | Answer |\n| --- | --- |\n| How long? | TBD |\n| Who pays? | Nobody |", "os"),
        ("None.", ""),
        ("N/A", ""),
        ("- _None_", ""),
        ("- None at this time.\n- Later ones go in the tracker.", ""),
        ("- How long?\n  - A: A week", "s"),
        ("- How long? — RESOLVED", "s"),
        ("- How long? (partly resolved)", "o"),
        ("- How long?\n  - **Decision:** pending", "o"),
        ("- Which doors?\n  - **Answer:** Open them all", "s"),
        ("- How long?\n  - **Decision:**\n    - A week", "s"),
        ("- **Renewable?** No, one term.\n- **Fees?** Probably not.", "so"),
        ("- What parts of the design do you expect to change?\n  - Length\n  - Fees", "oo"),
        ("<!--\n- How long?\n-->\n\n```\n- Who pays?\n```", ""),
    ],
)
def test_listed_questions(body, states):
    work = read(f"{OPEN}{body}\n").work
    assert "".join(question.state[0] for question in work.questions) == states
    assert not work.steps


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("- Lend for [NEEDS CLARIFICATION: how long?]", [0]),
        ("- Lend for [NEEDS CLARIFICATION: a week\n  or a month?]", [0]),
        ("**Storage**: NEEDS CLARIFICATION", [0]),
        ("- Write [NEEDS CLARIFICATION: specific question] if unsure", []),
        ("- [ ] No [NEEDS CLARIFICATION] is left", []),
        ("- [NEEDS CLARIFICATION: none so far]", []),
        ("Write `[NEEDS CLARIFICATION: how long?]`", []),
        (TAGGED, [0]),
        (TAGGED.replace("]:", "]: B"), []),
        (TAGGED.replace("]:", "]:\nA fortnight"), []),
        (TAGGED.replace("[Answer]:", "**[Answer]**: _your answer_"), [0]),
        ("Type after each [Answer]: tag.", []),
        ("## Loans\n\n**Q1.** How long?\n\n- [Answer]:\n\n**Q2.** Who pays?\n\n- [Answer]:", [2, 6]),
        (DIRECTIVE, [0]),
        (DIRECTIVE.replace("[ ]", "[x]", 1), []),
    ],
)
def test_marked_questions(text, lines):
    assert [question.line for question in read(text + "\n").work.open_questions] == lines


@pytest.mark.parametrize(
    ("path", "text", "states"),
    [
        (CLAUDE, "# Loans\n\n## 1. Shelf\n\n## 2. Desk\n", ["pending"] * 2),
        (CLAUDE, "# Loans\n\n## 1. Shelf\n\n- [x] Saw\n\n## 2. Desk\n\n```\n- [ ] Example\n```\n", ["done"]),
        (CLAUDE, DIRECTIVE, []),
        (SPEC, "- [X] T001 [P] Saw\n- [ ] T002 Glue\n", ["done", "pending"]),
        (KIRO, "- [-] 1. Shelf\n  - [~] 1.1 Saw\n  - [ ]* 1.2 Paint\n", ["in_progress", "pending", "pending"]),
        (OPENSPEC, "- [x] 1.1 Saw\n- [-] 1.2 Glue\n", ["done", "pending"]),
        (CURSOR, TODOS + "\n## 1. Shelf\n\n## 2. Desk\n", ["pending"]),
        ("a.md", EXECPLAN, ["done"]),
    ],
)
def test_steps(path, text, states):
    assert [step.state for step in read(text, path).work.steps] == states


@either_line_end
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (OPEN + "1. How long?\n2. Who pays?\n", OPEN + "1. How long?\n   - **Answer:** Ten days\n2. Who pays?\n"),
        (OPEN + "### How long?\n", OPEN + "### How long?\n\n**Answer:** Ten days\n"),
        (OPEN + TABLE, OPEN + TABLE.replace("long?", "long? **Answer:** Ten days")),
        (TAGGED, TAGGED.replace("]:", "]: Ten days")),
        (TAGGED.replace("]:", "]: TBD"), TAGGED.replace("]:", "]: Ten days")),
        (DIRECTIVE, DIRECTIVE.replace("A month\n", "A month\n- [x] Ten days\n")),
        (
            "# Loans\n\n## Rules\n\n- Term: [NEEDS CLARIFICATION: how\n  long?].\n",
            f"# Loans\n\n## Clarifications\n\n### Session {today()}\n\n- Q: how long? → A: Ten days\n\n"
            "## Rules\n\n- Term: Ten days.\n",
        ),
    ],
)
def test_answering(before, after, newline):
    plan = read(before.replace("\n", newline))
    question = plan.work.questions[0]
    assert answer_question(plan, question, "Ten days").text == after.replace("\n", newline)
    if question.slot is None:
        waiting = add_answer_slot(plan, question)
        answered = answer_question(waiting, waiting.work.open_questions[0], "Ten days")
        assert answered.text.split() == after.split()


def test_an_answer_closes_what_was_partly_resolved():
    plan = read(OPEN + "### How long? (partly resolved)\n\n**Decision:** At least a day.\n")
    assert not answer_question(plan, plan.work.open_questions[0], "Ten days").work.open_questions


@pytest.mark.parametrize(("text", "old", "new"), [(TAGGED, "]:", "]: B"), (DIRECTIVE, "[ ] A month", "[x] A month")])
def test_choosing(text, old, new):
    plan = read(text)
    [question] = plan.work.questions
    assert choose_option(plan, question, question.options[1]).text == text.replace(old, new)


@either_line_end
@pytest.mark.parametrize(
    ("path", "state", "mark"),
    [
        (CLAUDE, "in_progress", "/"),
        (CLAUDE, "skipped", "-"),
        (KIRO, "in_progress", "-"),
        (KIRO, "skipped", None),
        (SPEC, "done", "x"),
        (SPEC, "skipped", None),
        (OPENSPEC, "done", "x"),
        (OPENSPEC, "in_progress", None),
    ],
)
def test_ticking_writes_only_the_tools_own_marks(path, state, mark, newline):
    plan = read(f"- [ ] Saw{newline}", path)
    if mark:
        assert set_state(plan, plan.work.steps[0], state).text == f"- [{mark}] Saw{newline}"
    else:
        with pytest.raises(RefusedError, match="has no mark"):
            set_state(plan, plan.work.steps[0], state)


@pytest.mark.parametrize(("state", "status"), [("done", "completed"), ("skipped", "cancelled")])
def test_ticking_a_todo(state, status):
    plan = read(TODOS, CURSOR)
    assert set_state(plan, plan.work.steps[0], state).text == TODOS.replace("pending", status)


@pytest.mark.parametrize("text", [OPEN + "- How long?\n", "# Open questions\n\n## Q3. How long?\n", TAGGED, DIRECTIVE])
def test_promoting_keeps_the_plan_its_tools(text):
    plan = read(text + "\n# Steps\n\n1. Saw\n")
    [question] = plan.work.questions
    after = read(promote(plan, question).text)
    [fork] = after.forks
    assert (fork.state, len(fork.options)) == ("open", len(question.options))
    assert (after.dialect.name, len(after.work.steps), after.work.open_questions) == ("claude-code", 1, [])


def test_an_option_named_a_is_no_answer():
    plan = parse("## Open questions\n\n- Which TTL?\n  - A: 5 minutes\n  - B: 1 hour\n")
    assert [question.state for question in plan.work.questions] == ["open"]


def test_a_superpowers_design_is_a_plan_and_a_spaces_memory_is_not():
    assert read("# Design\n", "docs/superpowers/specs/2026-01-01-a-design.md").dialect.name == "superpowers"
    assert read("# Team\n", "aidlc/spaces/default/memory/org.md") is None


def test_antigravity_lists_files_as_headings_and_keeps_its_boxes_beside_the_plan():
    assert [(each.name, each.changes) for each in read(ANTIGRAVITY, "implementation_plan.md").work.files] == [
        ("a.py", True)
    ]
    assert place_of("a/task.md", has_beside="implementation_plan.md".__eq__).tool.name == "antigravity"
    assert place_of("a/task.md", has_beside=lambda name: False).tool is None


def test_a_backlog_task_has_its_title_in_front_matter_and_its_criteria_as_checks():
    text = (
        "---\nid: TASK-3\ntitle: 'Loans: renew'\nstatus: To Do\nassignee: []\n---\n\n"
        "## Acceptance Criteria\n- [ ] #1 It renews\n\n## Implementation Plan\n\n1. Saw\n2. Glue\n"
    )
    path = "backlog/tasks/task-3 - Loans.md"
    plan = read(text, path)
    assert (plan.title, len(plan.work.steps), len(plan.work.checks)) == ("Loans: renew", 2, 1)
    begun = text.replace("To Do", "In Progress").replace(" []", "\n  - ann") + "\n## Implementation Notes\n\nSawn.\n"
    assert content_digest(read(begun, path)) == content_digest(plan)
    assert content_digest(read(text.replace("renew'", "end'"), path)) != content_digest(plan)


def test_a_bmad_storys_steps_are_its_tasks_and_its_status_is_progress():
    text = "# Story 1.2: Loans\n\nStatus: draft\n\n## Tasks / Subtasks\n- [ ] Shelf\n  - [ ] Saw\n## QA\n- [ ] Look\n"
    plan = read(text, "a.md")
    assert [(step.title, len(step.verifies)) for step in plan.work.steps] == [("Shelf", 1)]
    assert content_digest(read(text.replace("draft", "review"), "a.md")) == content_digest(plan)
