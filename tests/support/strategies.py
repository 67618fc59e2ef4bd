"""Documents for property tests: real forks, mixed with the fragments that trip parsers."""

from hypothesis import strategies as st

from support import fork
from workdoc_grammar.dialects.tools import GENERIC, TOOLS, WORKDOC

DIALECTS = [WORKDOC, GENERIC, *TOOLS]

FRAGMENTS = [
    *("", "", "", "---", "---", "===", "***", "...", "```", "```py", "~~~", "<!--", "-->", "<pre>", "<div>", "%%"),
    *("# Title", "## Forks", "## ", "### ❗ 1. Where?", "### ✅ 2. When?", "## ⚠️ Cache", "### 3. Plain", "❗ 4. Set?"),
    *("#### Input", "### Input", "Input", "**Input:** B", "#### Reply", "#### Resolution", "**Resolution:** x"),
    *("##### Deep", "#### Options", "- **A.** One", "- **B.** Two", "1. First", "  - nested", "-", "    code", "\tx"),
    *("**Recommendation:** A.", "**B.** Two", "A", "B", "I agree", "TODO", "given A in fork 1", "> quote", "key: 1"),
    *("[Answer]: C", "a | b", "é😀\u2028\x0c", "\ufeff", "Superseded by fork 2.", "<!-- workdoc-ignore: x -->"),
]
WORK = [
    *("## Steps", "## Steps\n- [ ] 1. Run the migration\n  - Verify: `make`", "- [x] 2. Edit `a/b.py`", "3. Three"),
    *("### Step 4: Four", "1. CREATE a/b.ts   verify: `tsc`", "  - Evidence: failed", "Step 5: Five", "[/] Six"),
    *("┌─ PLAN ──────────┐\n│ 1. Drop table a      │", "│ 2. Two │", "└──┘", "| 1 | Redis | assumed |", "RISKS:"),
    *("Approval gate: before step 2", "> APPROVAL GATE", "## Approval", "Approved by Ann (plan 12345678)", "Rejected"),
    *("## Decisions\n- Redis (assumed)", "## Files\n- `a/b.py`", "goal: Fast", "evidence_needed:\n- Load"),
]
QUESTIONS = [
    *("> Comment: why?", "  > ❗ **Comment:** Hm\n  >\n  > **Reply:** So.", "a {>> hm <<}", "> more"),
    *(
        "## Open questions",
        "### Open",
        "### Q1. Why?",
        "**Open questions:**",
        "- Why?",
        "  - **Answer:** So",
        "#### Sub",
    ),
    *(
        "## Question 1",
        "### Options",
        "A) One",
        "[Answer]:",
        ":::question",
        ":::",
        "- [ ] Step 1: Saw",
        "### Task 2: Go",
    ),
    *("- Q: why? → A: So", "- Term: [NEEDS CLARIFICATION: why?]", "## 1. One", "a\nb\n---", "### Step 2", "## Phase 1"),
]
WILD = [
    *("### Phase 2: Go (done)", "### Этап 1: Да\n### Этап 2: Нет", "**Status:** complete", "**Acceptance criteria:**"),
    *("| Task | Status |\n| - | - |\n| Saw | Done |", "## Risks and open questions", "### Verification", "[回答]: B"),
    *(
        "- [ ] T001 Saw\n- [x] T002 Glue\n- [ ] T003 Sand",
        "  - a\n  - b\n  - c",
        "* a\n* b",
        "- [?] 1.1.1 Odd",
        "- [ ]* 2 Spare",
    ),
    *("> [!NOTE]\n> - [ ] 7. Quoted", "> [!question] Why?", "- \\[ \\] 8\\. Escaped", "- ［x］ ９． 全角", "・ 項目"),
    *("## 未解决的问题\n- 为什么？", "## Offene Fragen", "## Tareas", "**答案：** 是", "## 手順"),
    *(
        "| # | Question | Answer |\n| - | - | - |\n| 1 | Why? | |",
        "| 2 | How? | So |",
        "Step | Task\n--- | ---\n1 | Saw",
    ),
    *("```markdown\n```sh\nmake\n```\n```", "````", "<<<<<<< HEAD", "=======", ">>>>>>> other"),
    *(":::question\nWhich?\n- [ ] One — cheap\n- [x] Two\n:::", "## Clarifications\n### Session 2026-01-02"),
    *("---\ntodos:\n  - id: a\n    content: Saw\n    status: pending\n---", "next_action: Saw", "facts:\n- One"),
]
FRAGMENTS += WORK

words = st.sampled_from(["", "", "A", "B", "I agree.", "B, if it is cheap", "given A in fork 1", "x\n\n```\n# y\n```"])
forks = st.builds(
    fork,
    st.integers(1, 4),
    words,
    marker=st.sampled_from(["❗", "❗", "✅", "⚠️"]),
    resolution=st.sampled_from(["", "", "**A.** The first way.", "Uses A in fork 2."]),
)
lines = st.sampled_from(FRAGMENTS).map(lambda line: line + "\n")
work = st.sampled_from(WORK).map(lambda line: line + "\n")


@st.composite
def documents(draw):
    text = "".join(draw(st.lists(st.one_of(lines, lines, lines, work, forks), max_size=25)))
    text = text.removesuffix(draw(st.sampled_from(["", "\n", "\n\n"])))
    return text.replace("\n", draw(st.sampled_from(["\n", "\n", "\r\n"])))


fragments = st.sampled_from(WORK + QUESTIONS + WILD).map(lambda text: text + "\n")
any_plans = st.one_of(
    documents(), st.lists(st.one_of(fragments, fragments, fragments, lines), max_size=20).map("".join)
)
typing = st.one_of(lines, st.sampled_from([*FRAGMENTS, "\n", "\r", "#", " ", "-"]), forks)
