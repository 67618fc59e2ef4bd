"""Large and awkward plans, each made to about a given size."""

from support import fork

FORK = "### ❗ 1. Which?\n\n"
OPTIONS = f"{FORK}- A. One\n- B. Two\n\n"

# One long line takes the place of each `@`.
PLACES = {
    "text": "@\n\n> @\n\n- @\n\na\n@\n---\n\n```@\n",
    "heading": "# @\n\n## a@\n\n### ❗ 1. a@\n\n#### Input@\n\n#### Input: a@\n",
    "option": f"{FORK}Options@\n\n- A. a@\n  - @\n- B.@\n\nRecommendation@\n\nRecommendation: A@\n\n#### Input\n",
    "answer": f"{OPTIONS}#### Input\n\n@\n\n#### Reply\n\n@\n\n#### Input\n\nA@\n",
    "resolution": "### ✅ 1. Which?\n\n#### Resolution\n\nKeep 3 s@\n\n### ✅ 2. Which?\n\n#### Resolution\n\n@\n",
    "step": "## Steps\n\n1. Edit a/b.py@\n   Verify: @\n   Evidence: @\n2. @\n\n| 3 | @ |\n\n## Step 4@\n",
    "label": "Goal: @\n\nFiles: a.py@\n\nApproval gate@\n\nApproval gate: @\n\nEstimated credits: @\n\nApproved@\n",
    "list": "## Decisions\n\n- @\n\n| @ | b |\n\n## Invariants\n\n- Never use @\n\n## Approval\n\nApproved\n@\n",
    "question": "## Open questions\n\n- @\n- Why?@\n  - Answer: @\n- None@\n\n## Q1@\n\nA) @\n\n[Answer]: @\n",
    "yaml": "---\ngoal: @\ntodos:\n  - content: @\n@\n---\n\n```yaml\nfacts: [@]\n```\n",
}
FILLERS = [
    *(
        " ",
        "\t",
        "`",
        "` ",
        "[",
        "[a](",
        "(",
        "<",
        "<!--",
        "<!-- a -->",
        "%%",
        "1",
        "1.",
        "1,",
        "1 s ",
        "*",
        "*a ",
        "_",
    ),
    *("|", "-", "- ", "> ", "#", "\\", "a", "a ", "A ", "a/", "a.py ", ".", ":", "? No, ", "❗", "step 1, ", "<a "),
    *("[NEEDS CLARIFICATION: a]", "approval gate ", "not "),
]

# A beginning, and what is repeated below it with a new number for each `@`.
REPEATS = {
    "forks": ("", fork("@", "A")),
    "forks with one number": ("", fork(1, "See step @, and B in fork 1.") + "## Steps\n1. a\n2. b\n3. c\n"),
    "a fork with a long title": ("### ❗ 1. " + "why " * 5000 + "\n", "#### Input\n### ❗ 1. a\n"),
    "inputs": (OPTIONS, "#### Input\nA\n#### Reply\nB\n#### Resolution\nA\n"),
    "inputs below rules": (OPTIONS, "#### Input\n\n---\n"),
    "bold inputs": (OPTIONS, "**Input:** A\n\n**Reply:** B\n\n"),
    "options": (FORK, "- A. a\n- B. b\n"),
    "lists in a fork": (FORK, "- a\n\nb\n\n"),
    "recommendations": (OPTIONS, "Recommendation: none\n"),
    "parts of a fork": (FORK, "#### Options\n"),
    "parts above an input": ("## a\n", "### Options\n"),
    "underlined text": ("## a\n", "Options\n===\n\n"),
    "underlined text in a fork": (FORK, "a\n===\n"),
    "references": (f"{OPTIONS}#### Input\n", "step @ and option C in fork @\n"),
    "headings": ("", "# a\n## b\n### c\n"),
    "blank lines": (f"{OPTIONS}#### Reply\na\n", "\n"),
    "blank lines in a reply": (f"{OPTIONS}#### Reply\na\n", "-\n\n"),
    "one paragraph": ("", "a b\n"),
    "one item": ("-\n", "  a\n\n"),
    "lists and quotes": ("", "- a\n> b\n"),
    "nested lists": ("", "".join(f"{'  ' * depth}- a\n" for depth in range(200))),
    "link definitions": ("", "[a@]: b\n> [c@]: d\n"),
    "a ragged table": ("a | b\n--- | ---\n", "a | b | c\nd\n"),
    "fences": ("", "```\napproval gate\n```\n"),
    "indented code": ("", "    a\n\n"),
    "comments": ("", "<!-- a\n# b\n-->\n"),
    "steps": ("## Steps\n", "@. [x] Edit `a/@.py`\n   Verify: `a`\n"),
    "dismissed steps": ("## Steps\n", "@. [x] a <!-- workdoc-ignore: missing-evidence -->\n   Verify: `a`\n"),
    "step headings": ("", "## Step @: a\n- [ ] 1. b\n"),
    "evidence": ("## Steps\n1. a\n", "   - Evidence: failed\n"),
    "gates": ("## Steps\n", "@. [x] a\n\nApproval gate: before step @\n\n"),
    "approvals": ("", "## Steps\n@. a\n## Approval\nApproved by A (plan 0)\n"),
    "labels": ("", "Goal: a\nEstimated cost: @\nPLAN: b\n"),
    "nested labels": ("Steps:\n" * 2000, "a\n\n"),
    "files in one row": ("## Unchanged\n- a/\n## Files\n- ", "a/@.py\n"),
    "files": ("", "## Files\n- a/@.py\n## Unchanged\n- a/@.py\n"),
    "decisions": ("## Decisions\n", "Group @:\n\n- Assumed a@.\n\n"),
    "contradictions": ("## Invariants\n", "- The a@ b@ timeout is 3 s.\n- The a@ b@ timeout is 5 s.\n"),
    "raised contradictions": (
        "",
        "## Files\n- a/@.py\n## Unchanged\n- a/@.py\n### ❗ @. Which?\n"
        "> **The list of files to change:** a/@.py\n\n> **The list of files to leave:** a/@.py\n\n---\n",
    ),
    "questions": ("## Open questions\n", "- Why @?\n"),
    "answers to a question": ("## Open questions\n- Why?\n", "  - Answer:\n"),
    "a table of questions": ("## Open questions\n| a | Answer |\n| - | - |\n", "| Why? | b |\n"),
    "markers": ("", "a [NEEDS CLARIFICATION: why @?]\n"),
    "tags": ("", "## Q1\nA) a\n[Answer]: A\n"),
    "directives": ("", ":::question\nWhy?\n- [ ] a\n:::\n"),
    "todos": ("---\ntodos:\n", "  - id: a@\n    content: b\n"),
    "a wrapped todo": ("---\ntodos:\n  - content: a\n", "      b c\n"),
    "aliases": ("---\ngoal: a\n", "facts: [&a [x, x, x], &b [*a, *a, *a], &c [*b, *b, *b], [*c, *c, *c]]\n"),
}


def long_line(place, filler, size):
    return PLACES[place].replace("@", filler * (size // len(filler)) + "x")


def repeated(name, size):
    start, unit = REPEATS[name]
    body = "".join(unit.replace("@", str(number + 1)) for number in range(size // len(unit)))
    return f"{start}{body}x\n#### Input\n\n---\n"
